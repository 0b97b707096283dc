#include "pipeline/lead_pair.hpp"

#include <cmath>

#include "io/error.hpp"

namespace mediant {

MediatorCorrelations::MediatorCorrelations(const std::string& path) {
  if (path.empty()) return;
  TableReader table(path);
  table.for_each_row([&](const Row& row) {
    const bool is_list = row.size() == 3 && !parse_number(row[1]);
    for (std::size_t column = is_list ? 2 : 1; column < table.header().size(); ++column) {
      const double r = row.number(column);
      if (std::abs(r) > 1 + 1e-6) row.fail(column, "a correlation from -1 to 1");
      const std::string_view other = is_list ? row[1] : table.header()[column];
      if (!std::isnan(r))
        correlations_[{std::string(std::min(row[0], other)),
                       std::string(std::max(row[0], other))}] = r;
    }
  });
  if (!given()) throw InputError("{}: holds no correlation", path);
}

std::vector<double> MediatorCorrelations::matrix(std::span<const Feature* const> mediators) const {
  const std::size_t size = mediators.size() + 1;
  std::vector<double> values(size * size);
  for (std::size_t i = 0; i < size; ++i) {
    values[i * size + i] = 1;
    for (std::size_t j = 1; j < i; ++j) {
      const auto found = correlations_.find(std::pair<std::string, std::string>(
          std::minmax(mediators[i - 1]->id, mediators[j - 1]->id)));
      if (found != correlations_.end()) values[i * size + j] = values[j * size + i] = found->second;
    }
  }
  return values;
}

LeadPair::LeadPair(const Study& study, const MediatorCorrelations& correlations, const Pair& pair)
    : study_(study),
      correlations_(correlations),
      candidates_(study.partners(pair.exposure, *study.mediators)) {
  const FeatureReading exposure = study.read_exposure(pair.exposure);
  study.exposure_ledger->add(pair.exposure, exposure, !candidates_.empty());
  triple_ = {exposure.phenotype, study.outcomes[pair.outcome_set]->phenotype(pair.outcome)};
  label_ = label_pair(study, pair, exposure, triple_.outcome);

  triple_.selected = [this](const std::vector<std::size_t>& candidates) {
    return read_selected(candidates);
  };
  readings_.resize(candidates_.size());

  // Distant candidates may be all the genes there are, so only what their test needs is read.
  std::optional<VariantSelection> needed;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    if (!is_in_cis(i) && !needed)
      needed = study.mediators->select(study.rules.candidates(triple_.exposure));
    triple_.candidates.push_back(is_in_cis(i)
                                     ? read_selected({i})[0]
                                     : study.mediators->phenotype_at(candidates_[i], *needed));
  }
}

bool LeadPair::is_in_cis(std::size_t candidate) const {
  const Locus centre = label_.exposure->locus;
  return centre.known() && centre.within(base_pairs(study_.options.mediator_window_kb),
                                         study_.mediators->features[candidates_[candidate]].locus);
}

// A mediator in cis shares the exposure's window. One further away brings its own.
std::vector<mr::Phenotype> LeadPair::read_selected(const std::vector<std::size_t>& candidates) {
  const QtlSet& set = *study_.mediators;
  const std::int64_t distance = study_.instrument_distance();
  // Distant mediators are read within all those windows, again whenever there is a new one.
  const std::size_t known = distant_.size();
  for (const std::size_t candidate : candidates) {
    if (!is_in_cis(candidate)) distant_.insert(candidate);
  }
  if (distant_.size() > known && set.located && distance >= 0 && study_.exposures->located) {
    Variants variants;
    const auto add = [&](VariantRange window) {
      for (VariantIndex variant = window.begin; variant < window.end; ++variant)
        variants.push_back(variant);
    };
    add(triple_.exposure.window);
    for (const std::size_t candidate : distant_) add(set.window(candidates_[candidate], distance));
    const VariantSelection selection = set.select(variants);
    for (const std::size_t candidate : distant_)
      readings_[candidate] =
          set.read(candidates_[candidate], distance, study_.rules.least_z(), &selection);
  }
  std::vector<mr::Phenotype> mediators;
  for (const std::size_t candidate : candidates) {
    std::optional<FeatureReading>& reading = readings_[candidate];
    if (!reading) reading = set.read(candidates_[candidate], distance, study_.rules.least_z());
    mediators.push_back(reading->phenotype);
    if (is_in_cis(candidate)) mediators.back().window = triple_.exposure.window;
  }
  return mediators;
}

MediationRow LeadPair::analyse(mr::Link total, const mr::MediationOptions& options) const {
  MediationRow row{label_, mr::mediate(study_.rules, triple_, std::move(total), options)};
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
  return mr::estimate_links(study_.rules, triple_.exposure,
                            mr::find_candidates(study_.rules, triple_.exposure),
                            {&triple_.outcome, 1}, {mr::SteigerStage::before_pruning, 1, true})[0];
}

void LeadPair::account_for(const MediationRow& row) {
  for (const std::size_t index : row.result.selected) {
    const std::size_t candidate = row.result.tested[index].candidate;
    study_.mediators->keep_candidates(candidates_[candidate], study_.instrument_distance(),
                                      *readings_[candidate]);
    study_.mediator_ledger->add(candidates_[candidate], *readings_[candidate]);
  }
}

}  // namespace mediant
