#include "mr/effects.hpp"

#include "numeric/search.hpp"

namespace mediant::mr {

Column Effects::at(std::span<const VariantIndex> variants) const {
  Column column(variants.size());
  auto next = reported_.begin();
  for (std::size_t i = 0; i < variants.size(); ++i) {
    const VariantIndex variant = variants[i];
    if (!cells_.empty()) {
      column[i] = {cells_[variant].beta, cells_[variant].se};
      continue;
    }
    next = gallop(next, reported_.end(), [=](const Association& a) { return a.variant < variant; });
    if (next == reported_.end() || next->variant != variant) continue;
    column[i] = {next->beta, next->se};
    ++next;
  }
  return column;
}

Variants Effects::significant(VariantRange range, double least_z) const {
  Variants found;
  const auto consider = [&](VariantIndex variant, double beta, double se) {
    if (std::abs(beta) >= least_z * se) found.push_back(variant);
  };
  for (const auto& [variant, beta, se] : reported_) {
    if (range.contains(variant)) consider(variant, beta, se);
  }
  for (VariantIndex variant = range.begin; !cells_.empty() && variant < range.end; ++variant) {
    consider(variant, cells_[variant].beta, cells_[variant].se);
  }
  return found;
}

}  // namespace mediant::mr
