#include "mr/effects.hpp"

namespace mediant::mr {

Effects::Effects(std::vector<Association> reported, Variants unusable)
    : reported_(std::move(reported)), unusable_(std::move(unusable)) {
  if (reported_.empty()) return;
  const VariantIndex first = reported_[0].variant;
  const std::size_t span = reported_.back().variant - first + 1;
  if (span > 4 * reported_.size()) return;
  places_.resize(span, no_variant);
  for (VariantIndex place = 0; place < reported_.size(); ++place)
    places_[reported_[place].variant - first] = place;
}

Column Effects::at(std::span<const VariantIndex> variants) const {
  Column column(variants.size());
  for_each_at(variants, [&](std::uint32_t row, Effect effect) { column[row] = effect; });
  return column;
}

Effect Effects::at(VariantIndex variant) const {
  Effect found;
  for_each_at({&variant, 1}, [&](std::uint32_t /*row*/, Effect effect) { found = effect; });
  return found;
}

VariantRange Effects::extent() const {
  if (reported_.empty()) return {0, static_cast<VariantIndex>(cells_.size())};
  return {reported_.front().variant, reported_.back().variant + 1};
}

std::span<const Association> Effects::reported_in(VariantRange range) const {
  return {std::ranges::lower_bound(reported_, range.begin, {}, &Association::variant),
          std::ranges::lower_bound(reported_, range.end, {}, &Association::variant)};
}

Effect Effects::weakest(VariantRange range) const {
  Effect least;
  for (const auto& [variant, beta, se] : reported_in(range)) {
    if (beta != 0 && !(std::abs(beta) * least.se >= std::abs(least.beta) * se)) least = {beta, se};
  }
  return least;
}

Variants Effects::significant(VariantRange range, double least_z) const {
  const auto found = std::make_unique_for_overwrite<VariantIndex[]>(
      cells_.empty() ? reported_.size() : range.end - range.begin);
  std::size_t count = 0;
  // Without a branch, which the processor could not predict.
  for_each_in(range, [&](VariantIndex variant, Effect effect) {
    found[count] = variant;
    count += static_cast<std::size_t>(std::abs(effect.beta) >= least_z * effect.se);
  });
  return {found.get(), found.get() + count};
}

}  // namespace mediant::mr
