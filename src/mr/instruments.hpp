#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "genome/drop_reason.hpp"
#include "genome/ld.hpp"
#include "genome/pruner.hpp"
#include "mr/effects.hpp"
#include "numeric/intervals.hpp"

namespace mediant::mr {

// What makes an instrument. The defaults are the paper's.
struct InstrumentOptions {
  double p = 1e-6;
  double r2 = 0.05;
  double steiger = -2;
  double frequency_gap = 0.05;
  double maf = 0;
  double p_of_mediators = missing;  // where it is not `p`
  bool ignore_ld = false;           // in the estimators; pruning always uses it
};

// Positions within a list of variants, ascending unless said otherwise.
using Rows = std::vector<std::uint32_t>;

template <class Value>
std::vector<Value> pick(const std::vector<Value>& values, std::span<const std::uint32_t> rows) {
  std::vector<Value> picked(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) picked[i] = values[rows[i]];
  return picked;
}

// The rows from the least key to the greatest, and from the largest |z| to the smallest. Ties go to
// the lower row.
Rows ordered_by(std::vector<std::pair<double, std::uint32_t>> keyed_rows);
Rows strongest_first(const Column& effects, const Rows& rows);
Rows strongest_first(const Column& effects);

// The rules for instruments, applied with one panel.
class InstrumentRules {
 public:
  InstrumentRules(const Panel& panel, const InstrumentOptions& options);

  // The same rules, and the same shrinkage of LD, with some of the panel's samples.
  InstrumentRules(const InstrumentRules& whole, const Panel& part);

  // A copy for one thread's many fits at one locus, which share their LD.
  [[nodiscard]] InstrumentRules for_one_locus() const;

  [[nodiscard]] const Panel& panel() const { return panel_; }
  [[nodiscard]] double least_z() const { return least_z_; }
  [[nodiscard]] double least_mediator_z() const { return least_mediator_z_; }

  // Why the panel cannot serve for this variant, if it cannot.
  [[nodiscard]] Drop panel_fault(VariantIndex variant) const {
    if (!panel_.is_polymorphic(variant)) return Drop::monomorphic;
    const bool rare =
        options_.maf > 0 && 0.5 - std::abs(panel_.frequency(variant) - 0.5) < options_.maf - 1e-12;
    return rare ? Drop::below_maf : Drop::none;
  }

  // The least and the greatest frequency of a variant, in the panel and in these data sets.
  [[nodiscard, gnu::always_inline]] Interval frequencies(
      VariantIndex variant, std::initializer_list<std::span<const float>> sets) const {
    const double in_panel = panel_.frequency(variant);
    Interval range{in_panel, in_panel};
    for (const std::span<const float> set : sets) range = widened(range, set[variant]);
    return range;
  }
  // Whether those, and one more, are close enough.
  [[nodiscard]] bool agree(Interval frequencies, float another = NAN) const {
    constexpr double float_rounding = 2e-7;  // so that a gap of exactly the limit passes
    const auto [lowest, highest] = widened(frequencies, another);
    return highest - lowest <= options_.frequency_gap + float_rounding;
  }
  [[nodiscard]] bool frequencies_agree(VariantIndex variant,
                                       std::initializer_list<std::span<const float>> sets) const {
    return agree(frequencies(variant, sets));
  }

  // Whether both effects are known, and the second is not significantly the larger.
  [[nodiscard]] bool passes_steiger(Effect upstream, Effect downstream) const {
    return std::abs(upstream.beta) - std::abs(downstream.beta) >
           options_.steiger * std::sqrt(upstream.se * upstream.se + downstream.se * downstream.se);
  }

  // The variants in a phenotype's window that are significant for it, and that the panel can serve.
  [[nodiscard]] Variants candidates(const Phenotype& phenotype) const {
    return candidates(phenotype, least_z_);
  }
  [[nodiscard]] Variants candidates(const Phenotype& phenotype, double least_z) const;

  [[nodiscard]] const Pruner& pruner() const { return *pruner_; }
  // Prunes the rows in `ranked`.
  [[nodiscard]] Rows prune(const Variants& variants, const Rows& ranked,
                           PruningLimits limits = {}) const;

  // The matrix D that the estimators use: LD shrunk towards the identity by 2 / sqrt(panel size).
  [[nodiscard]] LdMatrix ld(std::span<const VariantIndex> variants) const;

 private:
  // NaN, as the second argument of each, is passed over.
  static Interval widened(Interval range, double value) {
    return {std::min(range.lower, value), std::max(range.upper, value)};
  }

  const Panel& panel_;
  InstrumentOptions options_;
  double least_z_;
  double least_mediator_z_;
  double shrinkage_;
  std::shared_ptr<const Pruner> pruner_;
  std::shared_ptr<LdMemo> memo_;  // null unless for one locus
};

}  // namespace mediant::mr
