#include "pipeline/smut/scan.hpp"

#include <tbb/parallel_for.h>

#include "io/parallel.hpp"
#include "numeric/large_array.hpp"
#include "pipeline/printed_rows.hpp"
#include "pipeline/shard/smut.hpp"
#include "pipeline/smut/fdr.hpp"
#include "pipeline/smut/tester.hpp"

namespace mediant {
namespace {

constexpr double bytes_per_thread = 3e9;

struct SmutResults {
  std::vector<std::vector<SmutRow>> alone;  // by mediator, then outcome
  std::vector<GroupRows> together;          // by group
};

// Each test writes to its own place in the results.
SmutResults scan_mediators(const SmutOptions& options, const SmutCohort& cohort,
                           const std::vector<MediatorGroup>& groups, SetAssembler& sets, Log& log) {
  const SetTester tester(options, cohort);
  const std::size_t mediators = cohort.mediators.size();
  SmutResults results;
  results.alone.resize(mediators);
  results.together.resize(groups.size());
  Progress progress(log, "Mediators",
                    std::count(sets.own().begin(), sets.own().end(), true) + groups.size());
  const auto advance = [&](std::size_t steps) { progress.advance(steps); };
  if (sets.shared()) {
    const VariantSet set = sets.next().value_or(MediatorSet()).variants;
    sets.report();
    const SetTester::Prepared shared = tester.prepare_shared(set);
    const auto test = [&](std::size_t i) -> std::size_t {
      if (i < mediators) {
        if (!sets.own()[i]) return 0;
        results.alone[i] = tester.test(i, set, shared);
      } else {
        results.together[i - mediators] = tester.test(groups[i - mediators], set, shared);
      }
      return 1;
    };
    ordered_map(mediators + groups.size(), test, advance,
                items_per_thread_within(bytes_per_thread, tester.bytes_to_test(set), 4));
    return results;
  }

  using Job = std::pair<MediatorSet, std::vector<GroupSet>>;
  const blas::Recycling recycling;
  GroupAssembler unions(groups, options.max_set_size);
  const auto next = [&]() -> std::optional<Job> {
    std::optional<MediatorSet> set = sets.next();
    if (!set) return std::nullopt;
    std::vector<GroupSet> completed = unions.add(*set);
    return Job(std::move(*set), std::move(completed));
  };
  const auto test = [&](Job& job) {
    const auto [set, completed] = std::move(job);
    results.alone[set.mediator] = tester.test(set.mediator, set.variants);
    for (const auto& [group, variants] : completed) {
      results.together[group] = tester.test(groups[group], variants);
    }
    return 1 + completed.size();
  };
  const auto bytes_for = [&](const Job& job) {
    double bytes = tester.bytes_to_test(job.first.variants);
    for (const GroupSet& group : job.second)
      bytes = std::max(bytes, tester.bytes_to_test(group.variants));
    return bytes;
  };
  pipeline_within_memory(next, test, advance, bytes_for, bytes_per_thread);
  sets.report();
  return results;
}

// The header, and the rows that `rows_of` finds in each part.
std::string print_smut_rows(void (*describe)(Record&, const SmutRow&), const auto& parts,
                            const auto& rows_of) {
  std::string text = printed_header(describe);
  for (const auto& part : parts) {
    for (const SmutRow& row : std::invoke(rows_of, part)) text += printed(describe, row);
  }
  return text;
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
  std::optional<ShardRecorder> shard;
  if (options.shard.given()) shard.emplace(options.shard, run);
  OutputFile& table = run.open(".smut.tsv");
  const std::unique_ptr<DosageStream> genotypes = open_smut_genotypes(options);
  const SmutCohort cohort = read_smut_cohort(options, genotypes->samples(), run.log);
  const std::vector<MediatorGroup> groups = read_mediator_groups(options, cohort, run.log);
  SetAssembler sets(options, cohort, *genotypes, run.log);
  if (shard) shard->keep_log();
  const auto [alone, together] = scan_mediators(options, cohort, groups, sets, run.log);
  const std::string rows = print_smut_rows(describe_smut_row, alone, std::identity());
  if (shard) {
    return finish_smut_shard(rows, sets.own(), cohort.outcomes.size(), sets.variants_read(), *shard,
                             table);
  }
  write_smut_table(rows, table, run.log);
  if (groups.empty()) return run.warn_if_left_over(".joint.tsv");
  write_smut_table(print_smut_rows(describe_conditional_row, together, &GroupRows::each),
                   run.open(".conditional.tsv"), run.log, ", each mediator given the others");
  write_smut_table(print_smut_rows(describe_joint_row, together, &GroupRows::joint),
                   run.open(".joint.tsv"), run.log, ", whole groups");
}

}  // namespace mediant
