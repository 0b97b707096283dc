#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "pipeline/run.hpp"
#include "pipeline/shard/shard.hpp"
#include "pipeline/study/ledger.hpp"
#include "pipeline/study/outcomes.hpp"

namespace mediant {

using FeatureFilter = std::function<bool(const Feature&)>;

struct StudyOptions {
  ReferenceOptions reference;
  DataSource exposure{.flag_prefix = "--exposure-"};
  DataSource mediator{.flag_prefix = "--mediator-"};  // no paths in plain MR
  DataSource outcome{.flag_prefix = "--outcome-"};    // each path is a data set of its own
  std::string outcome_list;
  std::size_t outcome_megabytes = 1024;  // GWAS that need more go to scratch files
  std::vector<std::string> columns;
  std::string extract_exposure;
  std::string extract_mediator;  // in plain MR, features of a molecular outcome
  std::string pairs;             // a table of exposures and the features to test against each
  bool pair_by_id = false;  // in place of that table: each exposure with the features of its own ID
  // Where set, they choose the exposures, and the mediators or else the outcomes.
  FeatureFilter uses_exposure, uses_partner;

  mr::InstrumentOptions instruments;
  double window_kb = 1000;          // from a feature to its instruments
  double mediator_window_kb = 500;  // from an exposure to the features tested against it
  bool trans_instruments = false;   // no limit to the first
  bool trans_features = false;      // no limit to the second
  std::size_t least_instruments = 5;
  bool exclude_top_variant = false;
  bool steiger_first = false;  // before pruning, against molecular outcomes too
  bool tests_linkage = false;  // of cis estimates
  Shard shard;
};

// The first of `features` within `distance` base pairs of a place, and the one after the last.
std::pair<std::size_t, std::size_t> features_near(std::span<const Feature> features, Locus place,
                                                  std::int64_t distance);

// The panel and every data set of one analysis of summary statistics, harmonised.
class Study {
 public:
  Study(StudyOptions given, Run& run);

  // The features of `set` to be tested against an exposure: those near it, unless either has no
  // position or the options say otherwise.
  [[nodiscard]] std::vector<std::size_t> partners(std::size_t exposure, const DataSet& set) const;
  [[nodiscard]] std::size_t count_partners(std::size_t exposure, const DataSet& set) const;

  [[nodiscard]] bool tests_linkage() const {
    return options.tests_linkage && exposures->located && !options.trans_instruments;
  }

  // How far from a feature its instruments lie, in base pairs; negative for anywhere.
  [[nodiscard]] std::int64_t instrument_distance() const;
  [[nodiscard]] FeatureReading read_exposure(std::size_t exposure) const;

  // Gives back the memory of all that has been read, as when moving on to the next chromosome.
  void release() const;

  // The exposures', and the mediators' if there are any.
  [[nodiscard]] std::vector<const Ledger*> ledgers() const;
  [[nodiscard]] OtherDataSets data_sets() const {
    return {outcomes, exposures.get(), mediators.get()};
  }
  // Writes PREFIX.dropped.tsv.gz and its counts in the log.
  void report_losses(Run& run) const;

  const StudyOptions options;
  const Reference reference;
  const mr::InstrumentRules rules;
  std::unique_ptr<QtlSet> exposures;
  std::unique_ptr<QtlSet> mediators;  // null in plain MR
  std::vector<std::unique_ptr<DataSet>> outcomes;
  std::unique_ptr<Ledger> exposure_ledger;
  std::unique_ptr<Ledger> mediator_ledger;

 private:
  void load_data_sets(const std::vector<ListedOutcome>& listed, SourceOpener& opener,
                      const LoadContext& context);
  void tell_names_apart();
  void read_pairs(Log& log);
  [[nodiscard]] bool lists_pairs() const { return !options.pairs.empty() || options.pair_by_id; }
  [[nodiscard]] std::pair<std::size_t, std::size_t> neighbours(std::size_t exposure,
                                                               const DataSet& set) const;

  // By exposure ID: the features listed with it, each with its data set.
  absl::flat_hash_map<std::string, std::set<std::pair<const DataSet*, std::size_t>>> pairs_;
};

}  // namespace mediant
