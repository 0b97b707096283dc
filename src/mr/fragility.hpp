#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "mr/corrected_mediation.hpp"

// How far a pair's corrected proportion moves without one instrument, or with another panel.
namespace mediant::mr {

// Random halves of the panel. Each differs from the whole as much as the whole does from the
// population.
class HalfPanels {
 public:
  // Each of `count` halves repeats the whole analysis. By default 20 do, unless the panel is
  // large: then the halves of 2 splits estimate LD again for the same instruments.
  HalfPanels(const InstrumentRules& whole, std::optional<std::size_t> count, std::uint64_t seed);

  // As InstrumentRules::for_one_locus.
  [[nodiscard]] HalfPanels for_one_locus() const;

  [[nodiscard]] bool chooses_again() const { return chooses_again_ && !rules_.empty(); }

  // The corrected proportion with each half, given that with the `whole`; NaN where it gives none.
  [[nodiscard]] std::vector<double> proportions(const Triple& triple,
                                                const CorrectionDesign& design, double whole,
                                                const MediationOptions& options) const;

 private:
  bool chooses_again_;
  std::shared_ptr<std::deque<Panel>> panels_ = std::make_shared<std::deque<Panel>>();
  std::vector<InstrumentRules> rules_;
};

enum class Verdict { none, stable, one_instrument, thin_panel };

std::string_view name_of(Verdict verdict);

struct Fragility {
  Interval without_one;  // the least and the greatest
  Interval over_panels;
  Verdict verdict = Verdict::none;
};

// `without_each` and `over_panels` are proportions.
Fragility judge_fragility(const CorrectedFit& fit, std::span<const double> without_each,
                          std::span<const double> over_panels);

}  // namespace mediant::mr
