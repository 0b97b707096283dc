#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

namespace mediant {

// As std::partition_point, in time that grows with the distance of the answer from `first`:
// the right search when sorted keys are looked up one after another.
template <class Iterator, class Predicate>
Iterator gallop(Iterator first, Iterator last, Predicate is_before) {
  std::ptrdiff_t step = 1;
  while (step <= last - first && is_before(first[step - 1])) {
    first += step;
    step *= 2;
  }
  return std::partition_point(first, first + std::min(step - 1, last - first), is_before);
}

// Sorts by `less`, which must agree with an unsigned `key` wherever keys differ. One pass deals the
// values into even ranges of keys, a few times as many as they, which leaves few to compare.
template <class Value, class Key, class Less = std::less<>>
void bucket_sort(std::vector<Value>& values, Key key, Less less = {}) {
  if (values.empty()) return;
  std::uint64_t least = key(values[0]);
  std::uint64_t most = least;
  for (const Value& value : values) {
    least = std::min<std::uint64_t>(least, key(value));
    most = std::max<std::uint64_t>(most, key(value));
  }
  const auto shift = std::bit_width((most - least) / (4 * values.size()));
  const auto bucket = [&](const Value& value) { return (key(value) - least) >> shift; };
  std::vector<std::uint32_t> starts(((most - least) >> shift) + 2);
  for (const Value& value : values) ++starts[bucket(value) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Value> dealt(values.size());
  for (const Value& value : values) dealt[starts[bucket(value)]++] = value;
  // Each start has moved on to its bucket's end. Most buckets are in order already.
  for (auto next = dealt.begin();
       (next = std::is_sorted_until(next, dealt.end(), less)) != dealt.end();) {
    const std::size_t own = bucket(*next);
    next = dealt.begin() + starts[own];
    std::sort(dealt.begin() + (own == 0 ? 0 : starts[own - 1]), next, less);
  }
  values = std::move(dealt);
}

// The value below which `share` of the values lie, interpolated as R and NumPy do. Reorders them.
inline double quantile(std::span<double> values, double share) {
  const double rank = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  const double above = *std::min_element(below + 1, values.end());
  return *below + (rank - static_cast<double>(below - values.begin())) * (above - *below);
}

// The median of the values whose index passes a costly test, or NaN if none does. Where most values
// are equal, few are tested: once more of those have passed than lie on either side, they have won.
template <class Test>
double median_where(const std::vector<double>& values, Test passes) {
  // Any guess is safe, and the median of a few finds a value that prevails.
  std::vector<double> passed;
  for (std::size_t i = 0; i < values.size(); i += values.size() / 15 + 1)
    passed.push_back(values[i]);
  const double likely = values.empty() ? 0 : quantile(passed, 0.5);
  auto needed =
      std::max(std::ranges::count_if(values, [=](double value) { return value < likely; }),
               std::ranges::count_if(values, [=](double value) { return value > likely; }));
  passed.clear();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!passes(i)) continue;
    if (values[i] == likely && needed-- == 0) return likely;
    passed.push_back(values[i]);
  }
  return passed.empty() ? std::numeric_limits<double>::quiet_NaN() : quantile(passed, 0.5);
}

}  // namespace mediant
