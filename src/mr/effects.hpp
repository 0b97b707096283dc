#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <vector>

#include "genome/feature.hpp"
#include "genome/panel.hpp"
#include "numeric/search.hpp"
#include "numeric/tails.hpp"

namespace mediant::mr {

// An estimate with its standard error. Both are NaN if there is none.
struct Effect {
  double beta = missing;
  double se = missing;

  [[nodiscard]] bool known() const { return !std::isnan(se); }
  [[nodiscard]] double z() const { return std::abs(beta / se); }
  [[nodiscard]] PValue p() const { return two_sided_normal(beta / se); }
};

// One feature's effects at a list of variants.
using Column = std::vector<Effect>;

// One variant's effect on a trait, in 12 bytes. Single precision in beta would cost an estimate
// near zero its leading digits.
struct [[gnu::packed]] TraitCell {
  double beta = missing;
  float se = NAN;
};

// Of sorted variants, the first in `range` and the one after the last.
inline std::pair<std::uint32_t, std::uint32_t> rows_within(std::span<const VariantIndex> variants,
                                                           VariantRange range) {
  return {std::ranges::lower_bound(variants, range.begin) - variants.begin(),
          std::ranges::lower_bound(variants, range.end) - variants.begin()};
}

// The standardised effects of the panel's effect alleles on one feature or trait.
class Effects {
 public:
  // A feature's reported effects, sorted by panel variant.
  // `unusable` variants, also sorted, have a row that gives no effect.
  explicit Effects(std::vector<Association> reported, Variants unusable = {});
  // A cell for every panel variant, which the caller keeps alive.
  explicit Effects(std::span<const TraitCell> cells) : cells_(cells) {}

  // `variants` must be in ascending order.
  [[nodiscard]] Column at(std::span<const VariantIndex> variants) const;
  [[nodiscard]] Effect at(VariantIndex variant) const;

  // Calls visit(row, effect) for those of them with a known effect, and perhaps for some without.
  template <class Visit>
  void for_each_at(std::span<const VariantIndex> variants, Visit visit) const;

  // Calls visit(variant, effect) likewise, for the variants in `range`.
  template <class Visit>
  void for_each_in(VariantRange range, Visit visit) const {
    for (const auto& [variant, beta, se] : reported_in(range)) visit(variant, Effect{beta, se});
    const std::span<const TraitCell> cells = cells_;
    for (VariantIndex variant = range.begin; !cells.empty() && variant < range.end; ++variant)
      visit(variant, Effect{cells[variant].beta, cells[variant].se});
  }

  [[nodiscard]] bool is_unusable(VariantIndex variant) const {
    return std::ranges::binary_search(unusable_, variant);
  }

  // The variants in `range` whose |z| is at least `least_z`.
  [[nodiscard]] Variants significant(VariantRange range, double least_z) const;

  // The reported effect in `range` with the least |z| above 0. Missing for a trait.
  [[nodiscard]] Effect weakest(VariantRange range) const;

  // No effect lies outside this.
  [[nodiscard]] VariantRange extent() const;

 private:
  [[nodiscard]] std::span<const Association> reported_in(VariantRange range) const;

  std::vector<Association> reported_;
  Variants unusable_;
  // Where `reported_` is dense, the place in it of each variant from its first on, or `no_variant`.
  std::vector<VariantIndex> places_;
  std::span<const TraitCell> cells_;
};

template <class Visit>
void Effects::for_each_at(std::span<const VariantIndex> variants, Visit visit) const {
  const auto [first, last] = rows_within(variants, extent());
  const std::span<const Association> reported = reported_;
  if (const std::span<const TraitCell> cells = cells_; !cells.empty()) {
    for (std::uint32_t row = first; row < last; ++row)
      visit(row, Effect{cells[variants[row]].beta, cells[variants[row]].se});
  } else if (const std::span<const VariantIndex> places = places_; !places.empty()) {
    const VariantIndex start = reported[0].variant;
    for (std::uint32_t row = first; row < last; ++row) {
      const VariantIndex place = places[variants[row] - start];
      if (place != no_variant) visit(row, Effect{reported[place].beta, reported[place].se});
    }
  } else {  // either list may be far the longer, so each leaps to the other's next variant
    auto next = reported.begin();
    const auto end = variants.begin() + last;
    for (auto wanted = variants.begin() + first; wanted != end;) {
      next =
          gallop(next, reported.end(), [=](const Association& a) { return a.variant < *wanted; });
      if (next->variant == *wanted) {
        visit(static_cast<std::uint32_t>(wanted++ - variants.begin()),
              Effect{next->beta, next->se});
      } else {
        wanted = gallop(wanted, end, [=](VariantIndex v) { return v < next->variant; });
      }
    }
  }
}

// A feature or trait as the analysis sees it.
struct Phenotype {
  std::shared_ptr<const Effects> effects;
  std::span<const float> frequency;  // in its data set, by panel variant; NaN where none is given
  VariantRange window;               // where its instruments lie
  // A QTL study may report significant effects only. A GWAS reports all that it measured.
  bool unreported_is_null = true;
};

}  // namespace mediant::mr
