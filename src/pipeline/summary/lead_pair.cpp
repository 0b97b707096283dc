#include "pipeline/summary/lead_pair.hpp"

#include <algorithm>

#include "mr/pooling.hpp"

namespace mediant {

LeadPair::LeadPair(const Study& study, const MediatorCorrelations& correlations, const Pair& pair,
                   bool prunes_again, const LeadPair* sibling)
    : study_(study),
      correlations_(correlations),
      rules_(sibling != nullptr ? sibling->rules_ : study.rules.for_one_locus()),
      exposure_(sibling != nullptr
                    ? sibling->exposure_
                    : std::make_shared<FeatureReading>(study.read_exposure(pair.exposure))),
      candidates_(study.partners(pair.exposure, *study.mediators)) {
  if (sibling == nullptr)
    study.exposure_ledger->add(pair.exposure, *exposure_, !candidates_.empty());
  triple_ = {exposure_->phenotype, study.outcomes[pair.outcome_set]->phenotype(pair.outcome)};
  label_ = label_pair(study, pair, *exposure_, triple_.outcome);

  triple_.selected = [this](const std::vector<std::size_t>& candidates) {
    return read_selected(candidates);
  };
  readings_.resize(candidates_.size());
  const Locus centre = label_.exposure->locus;
  for (const std::size_t candidate : candidates_) {
    triple_.in_cis.push_back(centre.known() &&
                             centre.within(base_pairs(study.options.mediator_window_kb),
                                           study.mediators->features[candidate].locus));
  }

  // Distant candidates may be all the genes there are, each with effects in the whole genome, so
  // only what is needed is read.
  const bool has_distant = std::ranges::count(triple_.in_cis, false) > 0;
  if (sibling != nullptr && !has_distant) readings_ = sibling->readings_;
  const QtlSet& set = *study.mediators;
  VariantSelection significant;
  if (has_distant) significant = set.select(rules_.candidates(triple_.exposure));
  const Variants pruned = has_distant && !prunes_again ? pruned_for_any_mediator() : Variants();
  const VariantSelection only_pruned = pruned.empty() ? VariantSelection() : set.select(pruned);
  // Pruning keeps the same variants for every candidate that has all of those.
  const auto read_distant = [&](std::size_t feature) {
    if (!pruned.empty() && 2 * set.stored_rows(feature) > set.own_variants().size()) {
      mr::Phenotype few = set.phenotype_at(feature, only_pruned);
      if (std::ranges::all_of(few.effects->at(pruned), &mr::Effect::known)) return few;
    }
    return set.phenotype_at(feature, significant);
  };
  reads_windows_ = has_distant && centre.known() && set.located && study.instrument_distance() >= 0;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    if (triple_.in_cis[i]) in_reach_.insert(i);
  }
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    triple_.candidates.push_back(triple_.in_cis[i] ? read_selected({i})[0]
                                                   : read_distant(candidates_[i]));
  }
}

// The instruments against a candidate that lacks none of its data set's variants.
Variants LeadPair::pruned_for_any_mediator() const {
  const QtlSet& set = *study_.mediators;
  const mr::DirectInstruments instruments(rules_, triple_.exposure, triple_.outcome, set.frequency);
  const Variants& variants = instruments.strong().variants;
  mr::Rows ranked = instruments.strong().ranked;
  std::erase_if(ranked, [&](std::uint32_t row) { return set.fate(variants[row]) != Drop::none; });
  return mr::pick(variants, rules_.prune(variants, ranked));
}

// A mediator in cis shares the exposure's window. One further away brings its own, in which the
// others are then read too.
std::vector<mr::Phenotype> LeadPair::read_selected(const std::vector<std::size_t>& candidates) {
  const QtlSet& set = *study_.mediators;
  const std::int64_t distance = study_.instrument_distance();
  const std::size_t known = in_reach_.size();
  in_reach_.insert(candidates.begin(), candidates.end());
  if (reads_windows_ && (!reach_ || in_reach_.size() > known)) {
    std::vector<Locus> centres = {label_.exposure->locus};
    for (const std::size_t i : in_reach_) centres.push_back(set.features[candidates_[i]].locus);
    reach_ = set.select_near(centres, distance);
    std::ranges::fill(readings_, nullptr);
  }
  std::vector<mr::Phenotype> mediators;
  for (const std::size_t candidate : candidates) {
    std::shared_ptr<FeatureReading>& reading = readings_[candidate];
    if (!reading) {
      reading = std::make_shared<FeatureReading>(set.read(
          candidates_[candidate], distance, rules_.least_z(), reach_ ? &*reach_ : nullptr));
    }
    mediators.push_back(reading->phenotype);
    if (triple_.in_cis[candidate]) mediators.back().window = triple_.exposure.window;
  }
  return mediators;
}

MediationRow LeadPair::analyse(mr::Link total, const mr::MediationOptions& options) const {
  MediationRow row{label_, mr::mediate(rules_, triple_, std::move(total), options)};
  for (const std::size_t candidate : candidates_)
    row.candidates.push_back(&study_.mediators->features[candidate]);
  if (!row.result.all) return row;
  const std::vector<mr::Column>& columns = row.result.all->design.columns;
  row.conditional_f = mr::conditional_f(columns);
  if (!correlations_.given()) return row;
  std::vector<const Feature*> selected;
  for (const std::size_t index : row.result.selected) selected.push_back(&row.tested(index));
  row.conditional_f_correlated = mr::conditional_f(columns, correlations_.matrix(selected));
  return row;
}

mr::Link LeadPair::total_without_top_variant() const {
  return mr::estimate_total(rules_, triple_, true);
}

void LeadPair::list_cis_links(mr::Mediation& result, std::vector<mr::LinkTo>& links) const {
  links.push_back({triple_.outcome, result.total});
  for (mr::TestedMediator& tested : result.tested) {
    if (triple_.in_cis[tested.candidate])
      links.push_back({triple_.candidates[tested.candidate], tested.link});
  }
}

void LeadPair::scrutinise(MediationRow& row, const mr::MediationOptions& options,
                          double least_total_z, const mr::HalfPanels& halves) const {
  const auto design = mr::design_correction(rules_, triple_, row.result);
  if (!design) return;
  mr::LeaveOneOut fits =
      mr::corrected_fit_without_each(rules_.ld(design->instruments), design->input);
  row.corrected = fits.whole;
  for (std::size_t i = 0; i < design->added.size(); ++i) {
    if (design->added[i] != no_variant)
      row.result.tested[i].added_with = rules_.panel().variants()[design->added[i]].id;
  }
  row.selection_weight = mr::selection_weight(row.result.total.screened.z(), least_total_z);
  row.without_each = std::move(fits.proportions);
  row.without_each.resize(design->published);
  row.fragility = mr::judge_fragility(
      row.corrected, row.without_each,
      halves.proportions(triple_, *design, row.corrected.proportion(), options));
}

void LeadPair::account_for(const MediationRow& row) {
  for (const std::size_t index : row.result.selected) {
    const std::size_t candidate = row.result.tested[index].candidate;
    FeatureReading& reading = *readings_[candidate];
    if (reading.has_only_candidates) continue;  // a sibling has entered it
    study_.mediators->keep_candidates(candidates_[candidate], study_.instrument_distance(),
                                      reading);
    study_.mediator_ledger->add(candidates_[candidate], reading);
  }
}

}  // namespace mediant
