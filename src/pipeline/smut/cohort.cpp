#include "pipeline/smut/cohort.hpp"

#include <algorithm>
#include <numeric>

#include "io/error.hpp"
#include "io/table_header.hpp"
#include "pipeline/smut/coding.hpp"
#include "pipeline/study/feature_list.hpp"
#include "smut/design.hpp"

namespace mediant {
namespace {

using ColumnNames = std::vector<std::string>;

// Accepts the listed names in any letter case.
auto any_name_in(std::initializer_list<ColumnNames> lists) {
  absl::flat_hash_set<std::string> names;
  for (const ColumnNames& list : lists) {
    for (const std::string& name : list) names.insert(fold_name(name));
  }
  return [names](std::string_view name) { return names.contains(fold_name(name)); };
}

smut::Model model_of(const SmutOptions& options, const std::string& type) {
  using enum smut::Model;
  if (type == "continuous") return gaussian;
  if (type == "binary") return binomial;
  if (type == "count") return options.count_model == "poisson" ? poisson : negative_binomial;
  return options.ties == "breslow" ? cox_breslow : cox_efron;
}

void keep_listed(std::vector<SampleVariable>& mediators, const FeatureList& list, Log& log) {
  std::vector<Feature> features(mediators.size());
  for (std::size_t i = 0; i < features.size(); ++i) features[i].id = mediators[i].name;
  const std::vector<bool> listed = list.choose(features, &log);
  std::vector<SampleVariable> kept;
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (listed[i]) kept.push_back(std::move(mediators[i]));
  }
  mediators = std::move(kept);
}

// Values are first laid out by genotyped sample, and then cut down to the cohort.
class CohortReader {
 public:
  CohortReader(const SmutOptions& options, std::span<const SampleName> genotyped, Log& log)
      : options_(options),
        log_(log),
        index_(genotyped),
        pheno_(options.pheno, index_,
               any_name_in({options.outcome_columns,
                            options.time_columns,
                            options.event_columns,
                            options.covariate_columns,
                            options.mediator_columns,
                            {options.offset_column}})) {
    cohort_.samples = filter_samples(genotyped, options.filters);
    log.note("{} genotyped samples", genotyped.size());
    report_dropped(genotyped.size(), "left out by --keep or --remove");
    keep_samples_of(pheno_);
  }

  SmutCohort read() && {
    for (std::size_t i = 0; i < options_.outcome_count(); ++i) read_outcome(i);
    if (!options_.case_level.empty() && !case_level_found_) {
      throw InputError("--case-level would be ignored, as no outcome has the value '{}'",
                       options_.case_level);
    }
    read_covariates();
    SampleTable mediators = read_mediators();
    keep_complete_samples();
    std::ranges::sort(cohort_.samples, {}, [&](std::size_t i) {
      return std::tie(index_.samples()[i].individual, index_.samples()[i].family);
    });
    gather_outcomes();
    gather_covariates();
    gather_mediators(std::move(mediators));
    log_.note("Analysing {} samples, {} mediators, {} outcomes and {} covariates",
              cohort_.samples.size(), cohort_.mediators.size(), cohort_.outcomes.size(),
              cohort_.covariates.cols());
    return std::move(cohort_);
  }

 private:
  void report_dropped(std::size_t before, std::string_view reason) {
    const std::size_t dropped = before - cohort_.samples.size();
    if (dropped > 0) log_.note("{} samples are {}", dropped, reason);
    if (cohort_.samples.size() < 3) {
      throw InputError("{} samples are {}, which leaves only {}", dropped, reason,
                       cohort_.samples.size());
    }
  }

  void keep_samples_where(const auto& keep, std::string_view otherwise) {
    const std::size_t before = cohort_.samples.size();
    std::erase_if(cohort_.samples, std::not_fn(keep));
    report_dropped(before, otherwise);
  }

  void keep_samples_of(const SampleTable& table) {
    const std::size_t shared = table.samples.size();
    log_.note("{}: {} samples with genotypes, and {} without", table.path, shared,
              table.ungenotyped);
    if (2 * shared < std::min(shared + table.ungenotyped, index_.samples().size())) {
      log_.warn("{}: most of its samples are not among the genotyped, whose IDs are like {}",
                table.path, sample_examples(index_.samples()));
    }
    const smut::Vector present = by_sample(table, std::vector<double>(shared));
    keep_samples_where([&](std::size_t i) { return has(present, i); }, "not in " + table.path);
  }

  static bool has(const smut::Vector& values, std::size_t sample) {
    return !std::isnan(values[static_cast<smut::Index>(sample)]);
  }

  [[nodiscard]] smut::Vector by_sample(const SampleTable& table,
                                       const std::vector<double>& entries) const {
    smut::Vector values = smut::Vector::Constant(std::ssize(index_.samples()), missing);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      values[static_cast<smut::Index>(table.samples[i])] = entries[i];
    }
    return values;
  }

  void read_outcome(std::size_t i) {
    const std::string& type = options_.type(i);
    const std::size_t pair = i - options_.outcome_columns.size();
    const SampleVariable& column = type == "survival"
                                       ? pheno_.get(options_.time_columns[pair], "--time-col")
                                       : pheno_.get(options_.outcome_columns[i], "--outcome-col");
    const auto binary = [&](const SampleVariable& variable, bool is_event) {
      case_level_found_ |= has_level(variable, options_.case_level);
      return by_sample(pheno_, code_binary(pheno_, variable, options_.case_level, is_event, log_));
    };
    NamedResponse outcome{column.name, {model_of(options_, type)}};
    smut::Response& response = outcome.response;
    if (type == "continuous") {
      response.values = by_sample(pheno_, code_continuous(pheno_, column, log_));
    } else if (type == "binary") {
      response.values = binary(column, false);
    } else if (type == "survival") {
      const SampleVariable& event = pheno_.get(options_.event_columns[pair], "--event-col");
      response.events = binary(event, true);
      response.values = by_sample(pheno_, code_times(pheno_, column)) + 0 * response.events;
      // Outcomes that share a time are told apart by their events.
      if (std::ranges::count(options_.time_columns, options_.time_columns[pair]) > 1) {
        outcome.name += ':' + event.name;
      }
    } else {
      response.values = by_sample(pheno_, code_counts(pheno_, column));
      if (!options_.offset_column.empty()) {
        response.offset = read_offset();
        response.values += 0 * response.offset;
      }
    }
    if (std::ranges::count(cohort_.outcomes, outcome.name, &NamedResponse::name) > 0) {
      throw InputError("the outcome '{}' is given twice", outcome.name);
    }
    cohort_.outcomes.push_back(std::move(outcome));
  }

  [[nodiscard]] smut::Vector read_offset() const {
    const SampleVariable& offset = pheno_.get(options_.offset_column, "--offset-col");
    pheno_.require_numbers(offset);
    for (std::size_t entry = 0; entry < offset.numbers.size(); ++entry) {
      if (std::abs(offset.numbers[entry]) > 50) {
        pheno_.fail(offset, entry, "the logarithm of an exposure (from -50 to 50)");
      }
    }
    return by_sample(pheno_, offset.numbers);
  }

  void add_covariate(const SampleTable& table, const SampleVariable& variable) {
    for (const SampleVariable& column : code_covariate(table, variable, log_)) {
      covariates_.emplace_back(column.name, by_sample(table, column.numbers));
    }
  }

  void read_covariates() {
    const ColumnNames& names = options_.covariate_columns;
    if (options_.covar.empty()) {
      for (const auto& name : names) add_covariate(pheno_, pheno_.get(name, "--covar-cols"));
      return;
    }
    const SampleTable covar(options_.covar, index_, [](std::string_view) { return true; });
    keep_samples_of(covar);
    if (names.empty()) {
      for (const SampleVariable& variable : covar.variables) add_covariate(covar, variable);
    }
    for (const std::string& name : names) {
      const bool in_pheno = covar.find(name) == nullptr && pheno_.find(name) != nullptr;
      const SampleTable& table = in_pheno ? pheno_ : covar;
      add_covariate(table, table.get(name, "--covar-cols"));
    }
  }

  SampleTable read_mediators() {
    const ColumnNames& names = options_.mediator_columns;
    const FeatureList extracted(options_.extract_mediator);
    const auto named = any_name_in({names});
    const auto wanted = [&](std::string_view name) {
      return names.empty() ? extracted.may_choose(name) : named(name);
    };
    SampleTable table =
        options_.mediator.empty() ? pheno_ : SampleTable(options_.mediator, index_, wanted);
    if (!options_.mediator.empty()) keep_samples_of(table);
    if (!names.empty()) {
      std::vector<SampleVariable> chosen;
      for (const std::string& name : names) {
        const SampleVariable& mediator = table.get(name, "--mediator-col");
        if (std::ranges::count(chosen, mediator.name, &SampleVariable::name) > 0)
          throw InputError("the mediator '{}' is given twice", mediator.name);
        chosen.push_back(mediator);
      }
      table.variables = std::move(chosen);
    } else {
      keep_listed(table.variables, extracted, log_);
    }
    const VariantFilter filter({.chromosomes = options_.filters.chromosomes});
    std::erase_if(table.variables, [&](const SampleVariable& mediator) {
      return options_.sets.empty() && mediator.region &&
             !filter.allows(mediator.region->chromosome);
    });
    if (table.variables.empty()) {
      throw InputError("{}: it has no mediator, or --chr and --extract-mediator leave none",
                       table.path);
    }
    return table;
  }

  void keep_complete_samples() {
    for (const auto& covariate : covariates_) {
      keep_samples_where([&](std::size_t i) { return has(covariate.second, i); },
                         fmt::format("missing the covariate '{}'", covariate.first));
    }
    const auto has_an_outcome = [&](std::size_t i) {
      return std::ranges::any_of(cohort_.outcomes, [&](const NamedResponse& outcome) {
        return has(outcome.response.values, i);
      });
    };
    keep_samples_where(has_an_outcome, "missing the outcome");
  }

  void gather_outcomes() {
    for (NamedResponse& outcome : cohort_.outcomes) {
      smut::Response& response = outcome.response;
      for (smut::Vector* part : {&response.values, &response.events, &response.offset}) {
        if (part->size() > 0) *part = (*part)(cohort_.samples).eval();
      }
    }
  }

  void gather_covariates() {
    cohort_.covariates.resize(std::ssize(cohort_.samples), std::ssize(covariates_));
    for (smut::Index j = 0; j < cohort_.covariates.cols(); ++j) {
      cohort_.covariates.col(j) = covariates_[j].second(cohort_.samples);
      log_.detail("  covariate {}", covariates_[j].first);
    }
    const smut::Design design(cohort_.covariates);
    for (const smut::Index j : design.redundant()) {
      log_.warn("dropping the covariate '{}', which is constant or collinear with those before it",
                covariates_[j].first);
    }
  }

  void gather_mediators(SampleTable table) {
    std::vector<double> entries(table.samples.size());
    std::iota(entries.begin(), entries.end(), 0);
    const smut::Vector entry_of = by_sample(table, entries)(cohort_.samples);
    for (SampleVariable& mediator : table.variables) {
      const std::vector<double> values = code_continuous(table, mediator, log_);
      mediator.numbers.clear();
      for (const double entry : entry_of) {
        mediator.numbers.push_back(values[static_cast<std::size_t>(entry)]);
      }
    }
    cohort_.mediators = std::move(table.variables);
    if (cohort_.mediators[0].region) {
      std::ranges::sort(cohort_.mediators, {},
                        [](const SampleVariable& m) { return std::tie(m.region, m.name); });
    }
  }

  const SmutOptions& options_;
  Log& log_;
  SampleIndex index_;
  SampleTable pheno_;
  std::vector<std::pair<std::string, smut::Vector>> covariates_;
  bool case_level_found_ = false;
  SmutCohort cohort_;
};

}  // namespace

SmutCohort read_smut_cohort(const SmutOptions& options, std::span<const SampleName> genotyped,
                            Log& log) {
  return CohortReader(options, genotyped, log).read();
}

}  // namespace mediant
