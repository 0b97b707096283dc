#include "pipeline/smut_scan.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "io/parallel.hpp"
#include "io/table_writer.hpp"
#include "pipeline/smut_sets.hpp"
#include "smut/fdr.hpp"
#include "smut/mediation.hpp"

namespace mediant {
namespace {

struct SmutRow {
  std::string_view mediator, outcome;
  smut::MediationTest test;
  PValue fdr;
};

void describe_smut_row(Record& record, const SmutRow& row) {
  const smut::OutcomeTest& outcome = row.test.outcome;
  const smut::ModelFit& fit = outcome.alternative;
  constexpr double z_975 = 1.959963984540054;
  record("mediator", row.mediator);
  record("outcome", row.outcome);
  record("status", smut::name_of(row.test.status));
  record("n", row.test.samples);
  record("n_snps", row.test.variants);
  record("p_beta", row.test.p_beta);
  record("theta", fit.theta);
  record("se_theta", fit.se_theta);
  record("loglik_null", Precise{outcome.null.log_likelihood});
  record("loglik", Precise{fit.log_likelihood});
  record("sigma2", fit.sigma2);
  record("lrt", Precise{outcome.lrt});
  record("p_theta", outcome.p);
  record("p_iut", row.test.p_iut);
  record("fdr", row.fdr);
  record("theta_lower", fit.theta - z_975 * fit.se_theta);
  record("theta_upper", fit.theta + z_975 * fit.se_theta);
  record("dispersion", fit.dispersion);
  record("n_snps_beta", row.test.tested_variants);
}

// Tests mediators against a set, which is prepared once for each group of complete samples.
class SetTester {
 public:
  using Rows = std::vector<smut::Index>;
  using Prepared = std::map<Rows, std::shared_ptr<const smut::PreparedSet>>;

  SetTester(const SmutOptions& options, const SmutCohort& cohort)
      : cohort_(cohort),
        options_{{options.filters.maf, options.max_missing},
                 {options.skat_weights[0], options.skat_weights[1]},
                 options.eqtl_fdr,
                 options.approximate} {}

  // The preparations that serve every mediator without missing values, if there are several.
  [[nodiscard]] Prepared prepare_shared(const VariantSet& set) const {
    const auto is_complete = [](const SampleVariable& mediator) {
      return std::ranges::none_of(mediator.numbers, [](double x) { return std::isnan(x); });
    };
    Prepared prepared;
    if (std::ranges::count_if(cohort_.mediators, is_complete) < 2) return prepared;
    const SampleVariable& complete = *std::ranges::find_if(cohort_.mediators, is_complete);
    for (const NamedResponse& outcome : cohort_.outcomes) {
      prepare(set, complete_rows(complete, outcome.response), prepared);
    }
    return prepared;
  }

  // A row for each outcome.
  [[nodiscard]] std::vector<SmutRow> test(std::size_t index, const VariantSet& set,
                                          const Prepared& shared = {}) const {
    const SampleVariable& mediator = cohort_.mediators[index];
    const Eigen::Map<const smut::Vector> values(mediator.numbers.data(),
                                                std::ssize(mediator.numbers));
    Prepared latest;
    std::vector<SmutRow> results;
    for (const auto& [name, response] : cohort_.outcomes) {
      const Rows rows = complete_rows(mediator, response);
      if (!latest.contains(rows)) latest.clear();
      const smut::PreparedSet& prepared =
          shared.contains(rows) ? *shared.at(rows) : prepare(set, rows, latest);
      results.push_back({mediator.name, name, prepared.test(values(rows), at(response, rows))});
    }
    return results;
  }

 private:
  static Rows complete_rows(const SampleVariable& mediator, const smut::Response& response) {
    Rows rows;
    for (smut::Index i = 0; i < response.values.size(); ++i) {
      if (!std::isnan(mediator.numbers[i]) && !std::isnan(response.values[i])) rows.push_back(i);
    }
    return rows;
  }

  static smut::Response at(const smut::Response& response, const Rows& rows) {
    const auto part = [&](const smut::Vector& all) {
      return all.size() > 0 ? smut::Vector(all(rows)) : all;
    };
    return {response.model, part(response.values), part(response.events), part(response.offset)};
  }

  const smut::PreparedSet& prepare(const VariantSet& set, const Rows& rows, Prepared& cache) const {
    std::shared_ptr<const smut::PreparedSet>& prepared = cache[rows];
    if (!prepared) {
      std::vector<smut::Dosages> variants;
      for (const auto& dosages : set) variants.emplace_back(*dosages);
      prepared = std::make_shared<smut::PreparedSet>(
          variants, rows, smut::Matrix(cohort_.covariates(rows, Eigen::all)), options_);
    }
    return *prepared;
  }

  const SmutCohort& cohort_;
  smut::TestOptions options_;
};

using SmutTable = std::vector<std::vector<SmutRow>>;  // by mediator, then outcome

SmutTable scan_mediators(const SmutOptions& options, const SmutCohort& cohort,
                         DosageStream& genotypes, Log& log) {
  SetAssembler sets(options, cohort, genotypes, log);
  const SetTester tester(options, cohort);
  SmutTable table(cohort.mediators.size());
  Progress progress(log, "Mediators", table.size());
  const auto store = [&](std::pair<std::size_t, std::vector<SmutRow>>& tested) {
    table[tested.first] = std::move(tested.second);
    progress.advance();
  };
  if (sets.shared()) {
    const VariantSet set = sets.next().value_or(MediatorSet()).variants;
    sets.report();
    const SetTester::Prepared shared = tester.prepare_shared(set);
    ordered_map(
        table.size(), [&](std::size_t i) { return std::pair(i, tester.test(i, set, shared)); },
        store);
    return table;
  }
  ordered_pipeline([&] { return sets.next(); },
                   [&](MediatorSet& set) {
                     const VariantSet variants = std::move(set.variants);
                     return std::pair(set.mediator, tester.test(set.mediator, variants));
                   },
                   store, 2);
  sets.report();
  return table;
}

// Each outcome is one family of tests.
void add_smut_fdr(SmutTable& table, std::size_t outcome, Log& log) {
  std::vector<PValue> p_values;
  for (const std::vector<SmutRow>& rows : table) p_values.push_back(rows[outcome].test.p_iut);
  const std::vector<PValue> rates = smut::benjamini_hochberg(p_values);
  std::map<smut::Status, std::size_t> statuses;
  for (std::size_t i = 0; i < table.size(); ++i) {
    table[i][outcome].fdr = rates[i];
    ++statuses[table[i][outcome].test.status];
  }
  std::string counts;
  for (const auto& [status, count] : statuses) {
    counts += fmt::format("{} {}, ", count, smut::name_of(status));
  }
  log.note("{}: {}and {} with an FDR below 0.05", table[0][outcome].outcome, counts,
           std::ranges::count_if(rates, [](PValue rate) { return rate.below(0.05); }));
}

}  // namespace

// Isolation keeps a waiting thread from taking up a second gene.
void share_threads_with_blas() {
  blas::set_parallel_for([](blas::Index count, const std::function<void(blas::Index)>& task) {
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(blas::Index{0}, count, task); });
  });
}

std::unique_ptr<DosageStream> open_smut_genotypes(const SmutOptions& options) {
  if (!options.bfile.empty()) return open_plink_dosages(options.bfile);
  if (!options.genotypes.empty()) return open_dosage_table(options.genotypes);
  using enum VcfGenotypes::Field;
  const std::string& field = options.vcf_field;
  return open_vcf_dosages(options.vcf, field == "GT" ? gt : field == "DS" ? ds : ds_or_gt);
}

void run_smut(const SmutOptions& options, Run& run) {
  options.validate();
  share_threads_with_blas();
  TableWriter<SmutRow> writer(run.open(".smut.tsv"), describe_smut_row);
  const std::unique_ptr<DosageStream> genotypes = open_smut_genotypes(options);
  const SmutCohort cohort = read_smut_cohort(options, genotypes->samples(), run.log);
  SmutTable table = scan_mediators(options, cohort, *genotypes, run.log);
  for (std::size_t i = 0; i < cohort.outcomes.size(); ++i) add_smut_fdr(table, i, run.log);
  for (const std::vector<SmutRow>& rows : table) writer.write_all(rows);
}

}  // namespace mediant
