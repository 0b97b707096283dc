#include "pipeline/study/study.hpp"

#include <absl/container/flat_hash_map.h>

#include <numeric>
#include <optional>

#include "genome/feature_ids.hpp"
#include "io/error.hpp"
#include "io/input_file.hpp"
#include "io/parallel.hpp"
#include "pipeline/study/scope.hpp"

namespace mediant {
namespace {

StudyOptions with_shared_options(StudyOptions options) {
  options.exposure.shared_columns = options.mediator.shared_columns =
      options.outcome.shared_columns = options.columns;
  options.instruments.maf = options.reference.filters.maf;
  return options;
}

// A mistyped path should not wait until the files before it are read.
void require_files(const DataSource& source) {
  for (const std::string& path : source.paths) {
    if (!is_besd(path)) require_readable(path);
  }
}

}  // namespace

std::pair<std::size_t, std::size_t> features_near(std::span<const Feature> features, Locus place,
                                                  std::int64_t distance) {
  const auto is_near = [&](const Feature& f) { return f.locus.within(distance, place); };
  const auto first = std::ranges::partition_point(
      features, [&](const Feature& f) { return f.locus < place && !is_near(f); });
  return {first - features.begin(),
          std::partition_point(first, features.end(), is_near) - features.begin()};
}

Study::Study(StudyOptions given, Run& run)
    : options(with_shared_options(std::move(given))),
      reference(options.reference, run.log, scope_of_study(options)),
      rules(reference.panel(), options.instruments) {
  const std::vector<ListedOutcome> listed = list_outcomes(options.outcome, options.outcome_list);
  require_files(options.exposure);
  require_files(options.mediator);
  for (const ListedOutcome& outcome : listed) {
    require_files(outcome.source);
    run.outputs.protect(outcome.source.paths[0]);
  }
  const std::size_t gwas_bytes =
      listed.size() * reference.panel().size() * (sizeof(mr::TraitCell) + sizeof(float));
  const LoadContext context{reference, options.instruments.frequency_gap, run.prefix(),
                            gwas_bytes > options.outcome_megabytes << 20, run.log};
  SourceOpener opener(
      {run.prefix(), options.trans_instruments || options.trans_features || !options.pairs.empty()},
      false, reference.scope());

  load_data_sets(listed, opener, context);
  tell_names_apart();
  exposure_ledger = std::make_unique<Ledger>(*exposures, rules);
  if (mediators) mediator_ledger = std::make_unique<Ledger>(*mediators, rules);
  opener.require_columns_used(options.columns);
  if (!mediators && !options.extract_mediator.empty() &&
      std::ranges::none_of(outcomes, &DataSet::located)) {
    throw InputError("--extract-mediator would be ignored: no outcome is a QTL data set");
  }
  const bool has_neighbours =
      exposures->located &&
      (mediators ? mediators->located : std::ranges::any_of(outcomes, &DataSet::located));
  if (!has_neighbours &&
      (options.trans_features || options.mediator_window_kb != StudyOptions().mediator_window_kb)) {
    throw InputError(
        "--mediator-window-kb and --trans-features would be ignored: they pair features that have "
        "positions");
  }
  if (lists_pairs()) read_pairs(run.log);
}

// Several at once, since a gzipped file keeps only one thread busy, and so does part of any other.
void Study::load_data_sets(const std::vector<ListedOutcome>& listed, SourceOpener& opener,
                           const LoadContext& context) {
  const std::size_t qtl_sets = options.mediator.paths.empty() ? 1 : 2;
  const FeatureList chosen_exposures(options.extract_exposure);
  const FeatureList chosen_partners(options.extract_mediator);
  const FeatureList all("");
  const auto load = [&](std::size_t i, Log& log) -> std::vector<std::unique_ptr<DataSet>> {
    const LoadContext own{reference, context.frequency_gap, context.scratch_prefix, context.spill,
                          log};
    if (i == 1) (void)reference.matcher();  // while the exposures are being read
    if (i >= qtl_sets) {
      return load_outcome(listed[i - qtl_sets].source, qtl_sets == 1 ? chosen_partners : all,
                          opener, own);
    }
    const DataSource& source = i == 0 ? options.exposure : options.mediator;
    (i == 0 ? exposures : mediators) = std::make_unique<QtlSet>(
        opener.open_qtl(source, log), source, i == 0 ? chosen_exposures : chosen_partners, own);
    return {};
  };

  std::vector<std::unique_ptr<Log>> logs(qtl_sets + listed.size());
  std::ranges::generate(logs, [&] { return context.log.branch(); });
  // Several outcomes have one bar of progress between them, so each speaks only when it is read.
  const std::size_t followed_at_once = listed.size() == 1 ? logs.size() : qtl_sets;
  context.log.follow(*logs[0]);
  std::set<std::string> names;
  std::size_t done = 0;
  std::optional<Progress> progress;
  ordered_map(
      logs.size(),
      [&](std::size_t i) {
        return tbb::this_task_arena::isolate([&] { return load(i, *logs[i]); });
      },
      [&](std::vector<std::unique_ptr<DataSet>>& sets) {
        if (done >= followed_at_once) context.log.follow(*logs[done]);
        for (auto& set : sets) {
          if (!names.insert(set->name).second) {
            throw InputError("two outcomes are called '{}'; name them in an --outcome-list",
                             set->name);
          }
          set->category = listed[done - qtl_sets].category;
          outcomes.push_back(std::move(set));
        }
        if (progress) progress->advance();
        if (++done == qtl_sets) progress.emplace(context.log, "Reading outcomes", listed.size());
        if (done < followed_at_once) context.log.follow(*logs[done]);
      },
      1);
}

// Losses are counted by name, and blood.mqtl and blood.eqtl are both called blood.
void Study::tell_names_apart() {
  std::multiset<std::string> names = {"panel", exposures->name};
  if (mediators) names.insert(mediators->name);
  for (const auto& outcome : outcomes) names.insert(outcome->name);
  if (names.count(exposures->name) > 1) exposures->name += "_exposure";
  if (mediators && names.count(mediators->name) > 1) mediators->name += "_mediator";
}

void Study::read_pairs(Log& log) {
  absl::flat_hash_map<std::string, std::vector<std::pair<const DataSet*, std::size_t>>> by_id;
  const auto add_features = [&](const DataSet& set) {
    for (std::size_t i = 0; i < set.features.size(); ++i)
      by_id[set.features[i].id].emplace_back(&set, i);
  };
  if (mediators) add_features(*mediators);
  for (const auto& outcome : outcomes) {
    if (!mediators) add_features(*outcome);
  }
  const auto add_pair = [&](const std::string& exposure, const std::string& partner) {
    for (const auto& feature : by_id[partner]) pairs_[exposure].insert(feature);
  };
  std::size_t unknown = 0;
  std::string example;
  if (options.pair_by_id) {
    for (const Feature& exposure : exposures->features) add_pair(exposure.id, exposure.id);
  } else {
    TableReader table(options.pairs);
    const std::size_t exposure = table.column("exposure");
    const std::size_t partner = table.column(mediators ? "mediator" : "outcome");
    const FeatureIds exposure_ids(exposures->features);
    FeatureIds partner_ids(mediators ? mediators->features : std::span<const Feature>());
    for (const auto& outcome : outcomes) partner_ids.add(outcome->features);
    table.for_each_row([&](const Row& row) {
      const Feature* own = exposure_ids.find(row[exposure]);
      const Feature* other = partner_ids.find(row[partner]);
      if (own != nullptr && other != nullptr && !by_id[other->id].empty())
        return add_pair(own->id, other->id);
      if (unknown++ == 0) example = fmt::format("{} and {}", row[exposure], row[partner]);
    });
  }
  if (std::ranges::none_of(exposures->features,
                           [this](const Feature& f) { return pairs_.contains(f.id); })) {
    throw InputError("{}: none of its pairs is in the data, which have IDs such as {} and {}",
                     options.pair_by_id ? "matching by ID" : options.pairs,
                     exposures->features[0].id,
                     (mediators ? *mediators : *outcomes[0]).features[0].id);
  }
  if (unknown > 0) {
    log.warn("{}: {} pairs, such as {}, name a feature that is not in use, and are left out",
             options.pairs, unknown, example);
  }
}

std::vector<std::size_t> Study::partners(std::size_t exposure, const DataSet& set) const {
  const Feature& own = exposures->features[exposure];
  std::vector<std::size_t> found;
  const auto listed = pairs_.find(own.id);
  if (lists_pairs() && listed == pairs_.end()) return found;
  if (options.uses_exposure && !options.uses_exposure(own)) return found;
  const bool is_next_in_chain = !mediators || &set == mediators.get();
  if (lists_pairs() && is_next_in_chain) {
    for (const auto& [owner, feature] : listed->second) {
      if (owner == &set) found.push_back(feature);
    }
  } else {
    const auto [first, last] = neighbours(exposure, set);
    found.resize(last - first);
    std::iota(found.begin(), found.end(), first);
  }
  if (options.uses_partner && is_next_in_chain)
    std::erase_if(found, [&](std::size_t i) { return !options.uses_partner(set.features[i]); });
  return found;
}

std::size_t Study::count_partners(std::size_t exposure, const DataSet& set) const {
  if (lists_pairs() || options.uses_exposure || options.uses_partner)
    return partners(exposure, set).size();
  const auto [first, last] = neighbours(exposure, set);
  return last - first;
}

std::pair<std::size_t, std::size_t> Study::neighbours(std::size_t exposure,
                                                      const DataSet& set) const {
  if (!set.located || !exposures->located || options.trans_features)
    return {0, set.features.size()};
  return features_near(set.features, exposures->features[exposure].locus,
                       base_pairs(options.mediator_window_kb));
}

std::int64_t Study::instrument_distance() const {
  return options.trans_instruments ? -1 : base_pairs(options.window_kb);
}

FeatureReading Study::read_exposure(std::size_t exposure) const {
  FeatureReading reading = exposures->read(exposure, instrument_distance(), rules.least_z());
  exposures->keep_candidates(exposure, instrument_distance(), reading);
  return reading;
}

void Study::release() const {
  reference.release();
  exposures->release();
  if (mediators) mediators->release();
  for (const auto& outcome : outcomes) outcome->release();
}

std::vector<const Ledger*> Study::ledgers() const {
  if (!mediators) return {exposure_ledger.get()};
  return {exposure_ledger.get(), mediator_ledger.get()};
}

void Study::report_losses(Run& run) const {
  TableWriter<LostVariant> table = open_lost_variants(run);
  for (const Ledger* ledger : ledgers()) ledger->report(data_sets(), table, run.log);
}

}  // namespace mediant
