#include "genome/feature.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace mediant {

std::vector<Association> resolve_repeats(std::vector<Association>& associations) {
  std::vector<Association> conflicting;
  if (std::ranges::adjacent_find(associations, std::greater_equal(), &Association::variant) ==
      associations.end()) {
    return conflicting;
  }
  std::sort(associations.begin(), associations.end(), [](const auto& a, const auto& b) {
    return std::tie(a.variant, a.beta, a.se) < std::tie(b.variant, b.beta, b.se);
  });
  auto kept = associations.begin();
  for (auto first = kept, last = kept; first != associations.end(); first = last) {
    last = std::find_if(first, associations.end(),
                        [&](const auto& a) { return a.variant != first->variant; });
    if (std::all_of(first + 1, last, [&](const auto& a) { return are_copies(*first, a); })) {
      *kept++ = *first;
    } else {
      conflicting.insert(conflicting.end(), first, last);
    }
  }
  associations.erase(kept, associations.end());
  return conflicting;
}

}  // namespace mediant
