#include "mr/fragility.hpp"

#include <algorithm>
#include <array>

#include "numeric/shuffle.hpp"

namespace mediant::mr {
namespace {

constexpr std::size_t large_panel = 2000;
constexpr double telling_shift = 0.2;

Interval range_of(std::span<const double> values) {
  Interval range;
  for (const double value : values)
    range = {std::fmin(range.lower, value), std::fmax(range.upper, value)};
  return range;
}

double proportion_of(const InstrumentRules& rules, const CorrectionDesign& design) {
  return corrected_proportion(rules.ld(design.instruments), design.input);
}

}  // namespace

HalfPanels::HalfPanels(const InstrumentRules& whole, std::optional<std::size_t> count,
                       std::uint64_t seed)
    : chooses_again_(count || whole.panel().samples() < large_panel) {
  RandomStream random(seed);
  std::vector<std::size_t> samples = whole.panel().samples_in_use();
  const std::size_t half = samples.size() / 2;
  for (std::size_t i = 0; i < count.value_or(chooses_again_ ? 20 : 4); ++i) {
    if (i % 2 == 0) shuffle_front(random, samples, half);  // the next takes the other half
    if (i % 2 == 1 && !chooses_again_) continue;
    panels_->emplace_back(whole.panel(), std::span(samples).subspan(i % 2 * half, half));
    rules_.emplace_back(whole, panels_->back());
  }
}

HalfPanels HalfPanels::for_one_locus() const {
  HalfPanels copy = *this;
  copy.rules_.clear();
  for (const InstrumentRules& rules : rules_) copy.rules_.push_back(rules.for_one_locus());
  return copy;
}

std::vector<double> HalfPanels::proportions(const Triple& triple, const CorrectionDesign& design,
                                            double whole, const MediationOptions& options) const {
  std::vector<double> found;
  for (const InstrumentRules& rules : rules_) {
    if (chooses_again_) {
      Link total = estimate_total(rules, triple, options.exclude_top_variant);
      const auto again =
          design_correction(rules, triple, mediate(rules, triple, std::move(total), options));
      found.push_back(again ? proportion_of(rules, *again) : missing);
    } else {
      // The two halves' LD averages to the whole's, so to first order their shifts are opposite.
      const double half = proportion_of(rules, design);
      found.insert(found.end(), {half, 2 * whole - half});
    }
  }
  return found;
}

std::string_view name_of(Verdict verdict) {
  return std::array{"", "stable", "one_instrument",
                    "thin_panel"}[static_cast<std::size_t>(verdict)];
}

// A shift counts if it would change the story, and is not small beside the sampling error.
Fragility judge_fragility(const CorrectedFit& fit, std::span<const double> without_each,
                          std::span<const double> over_panels) {
  if (!fit.total.known()) return {};
  const auto [lower, upper] = fit.proportion_interval();
  const double se = (upper - lower) / (2 * z_of_95_percent);
  double squares = 0;
  double estimates = 0;
  for (const double proportion : over_panels) {
    if (std::isnan(proportion)) continue;
    squares += std::pow(proportion - fit.proportion(), 2);
    ++estimates;
  }
  const bool thin = estimates < 0.75 * static_cast<double>(over_panels.size()) ||
                    std::sqrt(squares / estimates) > std::fmax(telling_shift, se / 2);
  const Interval without_one = range_of(without_each);
  const bool hinges =
      std::max(fit.proportion() - without_one.lower, without_one.upper - fit.proportion()) >
      std::fmax(telling_shift, z_of_95_percent * se);
  return {without_one, range_of(over_panels),
          thin     ? Verdict::thin_panel
          : hinges ? Verdict::one_instrument
                   : Verdict::stable};
}

}  // namespace mediant::mr
