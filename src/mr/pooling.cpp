#include "mr/pooling.hpp"

#include <algorithm>
#include <numeric>

namespace mediant::mr {

std::vector<std::size_t> clump(std::span<const Signal> signals, std::int64_t distance) {
  std::vector<std::size_t> order(signals.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return signals[i].z; });
  std::vector<bool> discarded(signals.size());
  std::vector<std::size_t> leads;
  for (const std::size_t lead : order) {
    if (discarded[lead]) continue;
    leads.push_back(lead);
    const auto is_near = [&](std::size_t i) {
      return i < signals.size() && signals[i].locus.known() &&
             signals[i].locus.within(distance, signals[lead].locus);
    };
    for (std::size_t i = lead + 1; is_near(i); ++i) discarded[i] = true;
    for (std::size_t i = lead - 1; is_near(i); --i) discarded[i] = true;  // ends by wrapping round
  }
  std::ranges::sort(leads);
  return leads;
}

Effect pooled_proportion(std::span<const TotalAndDirect> pairs) {
  double total_squares = 0;
  double products = 0;
  double noise = 0;
  for (const auto& [total, direct] : pairs) {
    total_squares += total.beta * total.beta;
    products += total.beta * direct;
    noise += total.se * total.se;
  }
  if (pairs.size() < 2 || !(noise < total_squares)) return {};
  const double slope = products / total_squares;
  double residual_squares = 0;
  for (const auto& [total, direct] : pairs) {
    residual_squares += std::pow(direct - slope * total.beta, 2);
  }
  const double slope_se =
      std::sqrt(residual_squares / static_cast<double>(pairs.size() - 1) / total_squares);
  const double dilution = std::sqrt(1 - noise / total_squares);
  return {1 - slope / dilution, slope_se / dilution};
}

Effect difference(Effect a, Effect b) {
  return {a.beta - b.beta, std::hypot(a.se, b.se)};
}

}  // namespace mediant::mr
