#pragma once

#include <span>
#include <vector>

#include "mr/links.hpp"

namespace mediant::mr {

inline constexpr std::size_t least_exposure_instruments = 3;

// The instruments of a multivariable fit, and their effects.
struct DirectDesign {
  Variants instruments;
  std::vector<bool> for_exposure;  // otherwise it is there for a mediator
  std::vector<bool> reported;      // otherwise its effect on the exposure is taken to be 0
  std::vector<Column> columns;     // on the exposure, then on each mediator
  Column outcome;

  [[nodiscard]] std::size_t exposure_instruments() const;
  [[nodiscard]] DirectDesign subset(const Rows& rows) const;
};

struct DirectFit {
  DirectDesign design;
  MultivariableFit fit;

  [[nodiscard]] Effect direct() const { return fit.effects[0]; }
};

// Chooses the instruments that separate an exposure from its mediators, for one outcome.
class DirectInstruments {
 public:
  // `mediator_frequency` is that of the data set from which all mediators come.
  DirectInstruments(const InstrumentRules& rules, const Phenotype& exposure,
                    const Phenotype& outcome, std::span<const float> mediator_frequency);

  // The set S: significant for the exposure, comparable in all data sets, and passing Steiger's
  // test against the outcome.
  [[nodiscard]] const Candidates& strong() const { return strong_; }

  [[nodiscard]] DirectDesign choose(std::span<const Phenotype> mediators);

 private:
  [[nodiscard]] bool is_comparable(VariantIndex variant) const;
  [[nodiscard]] DirectDesign gather(Variants variants, std::span<const Phenotype> mediators) const;
  [[nodiscard]] Rows pool(DirectDesign& all) const;
  double unreported_se();

  const InstrumentRules& rules_;
  const Phenotype& exposure_;
  const Phenotype& outcome_;
  std::span<const float> mediator_frequency_;
  Candidates strong_;
  double unreported_se_ = missing;  // computed when first needed
};

}  // namespace mediant::mr
