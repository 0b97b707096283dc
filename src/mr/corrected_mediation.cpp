#include "mr/corrected_mediation.hpp"

#include <algorithm>
#include <numeric>

namespace mediant::mr {
namespace {

// A study that gives no effect with |z| below this reports significant effects only.
constexpr double least_reporting_z = 2;

VariantIndex strongest_qtl(const InstrumentRules& rules, const Triple& triple,
                           const Phenotype& mediator) {
  VariantIndex best = no_variant;
  double best_z = std::nextafter(rules.least_mediator_z(), 0);
  mediator.effects->for_each_in(mediator.window, [&](VariantIndex variant, Effect effect) {
    if (effect.z() > best_z && rules.passes_steiger(effect, triple.outcome.effects->at(variant)) &&
        rules.panel_fault(variant) == Drop::none &&
        rules.frequencies_agree(
            variant, {triple.exposure.frequency, triple.outcome.frequency, mediator.frequency})) {
      best = variant;
      best_z = effect.z();
    }
  });
  return best;
}

// Those most likely to mediate come first, since a variant can serve only one.
void add_passed_over(const InstrumentRules& rules, const Triple& triple, const Mediation& mediation,
                     CorrectionDesign& design, std::vector<Phenotype>& mediators) {
  Variants& instruments = design.instruments;
  std::vector<const TestedMediator*> others;
  for (const TestedMediator& tested : mediation.tested) {
    if (!tested.selected && triple.in_cis[tested.candidate]) others.push_back(&tested);
  }
  std::ranges::stable_sort(others, std::greater(),
                           [](const TestedMediator* tested) { return tested->link.screened.z(); });
  design.added.assign(mediation.tested.size(), no_variant);
  for (const TestedMediator* tested : others) {
    const Phenotype& candidate = triple.candidates[tested->candidate];
    const VariantIndex qtl = strongest_qtl(rules, triple, candidate);
    const bool is_new = std::ranges::count(instruments, qtl) == 0;
    const bool has_rows_to_spare = is_new || instruments.size() >= mediators.size() + 4;
    if (qtl == no_variant || std::ranges::count(design.added, qtl) > 0 || !has_rows_to_spare) {
      design.input.left_out_squares += std::pow(tested->link.screened.beta, 2);
      continue;
    }
    if (is_new) instruments.push_back(qtl);
    design.added[static_cast<std::size_t>(tested - mediation.tested.data())] = qtl;
    mediators.push_back(candidate);
  }
}

// As Effects::at, for variants in any order.
Column effects_at(const Phenotype& phenotype, const Variants& variants) {
  Rows order(variants.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t row) { return variants[row]; });
  const Column sorted = phenotype.effects->at(pick(variants, order));
  Column column(variants.size());
  for (std::size_t i = 0; i < order.size(); ++i) column[order[i]] = sorted[i];
  return column;
}

}  // namespace

std::optional<CorrectionDesign> design_correction(const InstrumentRules& rules,
                                                  const Triple& triple,
                                                  const Mediation& mediation) {
  if (!mediation.all && mediation.status != Status::no_mediator) return std::nullopt;
  CorrectionDesign design{mediation.all ? mediation.all->design.instruments
                                        : mediation.total.instruments};
  design.published = design.instruments.size();
  CorrectionInput& input = design.input;
  input.for_exposure =
      mediation.all ? mediation.all->design.for_exposure : std::vector(design.published, true);
  std::vector<std::size_t> selected;
  for (const std::size_t i : mediation.selected) selected.push_back(mediation.tested[i].candidate);
  std::vector<Phenotype> mediators = triple.selected(selected);
  add_passed_over(rules, triple, mediation, design, mediators);

  input.for_exposure.resize(design.instruments.size());
  input.outcome = effects_at(triple.outcome, design.instruments);
  input.columns = {effects_at(triple.exposure, design.instruments)};
  for (const Phenotype& mediator : mediators)
    input.columns.push_back(effects_at(mediator, design.instruments));
  input.panel_samples = static_cast<double>(rules.panel().samples());

  // The total's instruments that the direct fit lost still say where the exposure's signals are.
  const Link& total = mediation.total;
  for (std::size_t i = 0; i < total.exposure_effects.size(); ++i) {
    if (std::ranges::count(design.instruments, total.instruments[i]) > 0) continue;
    design.instruments.push_back(total.instruments[i]);
    input.also_reported.push_back(total.exposure_effects[i]);
  }

  const Effect weakest = triple.exposure.effects->weakest(triple.exposure.window);
  if (triple.exposure.unreported_is_null && weakest.z() > least_reporting_z) {
    input.unreported_limit = std::abs(weakest.beta);
    for (Effect& effect : input.columns[0]) {
      if (effect.beta == 0) effect = {};  // as smrivw's users fill them in
    }
  }
  return design;
}

}  // namespace mediant::mr
