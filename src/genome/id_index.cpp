#include "genome/id_index.hpp"

namespace mediant {

IdIndex::IdIndex(const VariantTable& variants)
    : first_(0, ById{&variants}, ById{&variants}), repeated_(variants.size()) {
  constexpr VariantIndex look_ahead = 8;  // hides the cache misses of a genome-wide table
  first_.reserve(variants.size());
  for (VariantIndex i = 0; i < variants.size(); ++i) {
    if (variants.size() > 1'000'000 && i + look_ahead < variants.size())
      first_.prefetch(i + look_ahead);
    if (variants[i].id.empty() || variants[i].id == ".") {
      repeated_[i] = true;
      continue;
    }
    const auto [first, is_new] = first_.insert(i);
    if (is_new) continue;
    all_by_first_.try_emplace(*first, 1, *first).first->second.push_back(i);
    repeated_[*first] = repeated_[i] = true;
  }
}

std::span<const VariantIndex> IdIndex::find(std::string_view id) const {
  const auto first = first_.find(id);
  if (first == first_.end()) return {};
  if (repeated_[*first]) return all_by_first_.at(*first);
  return {&*first, 1};
}

}  // namespace mediant
