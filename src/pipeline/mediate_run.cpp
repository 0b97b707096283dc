#include "pipeline/mediate_run.hpp"

#include <map>

#include "io/parallel.hpp"
#include "mr/pooling.hpp"
#include "pipeline/lead_pair.hpp"
#include "pipeline/pooled_table.hpp"

namespace mediant {
namespace {

using Significant = std::vector<std::pair<Pair, double>>;

// Writes the total effects, and returns the significant pairs.
Significant screen_total_effects(const Study& study, double p_total, Run& run) {
  TableWriter<LinkRow> table(run.open(".total.tsv"), describe_total);
  Significant significant;
  screen(
      study, false, run.log,
      [&](const Pair& pair, const PairLabel& label, const mr::Link& link, ScreenOutput& output) {
        table.format(output.rows, {label, link.instruments.size(), link.fit});
        if (link.screened.p().below(p_total))
          output.significant.emplace_back(pair, link.screened.z());
      },
      [&](const ScreenOutput& output) {
        table.write_formatted(output.rows);
        significant.insert(significant.end(), output.significant.begin(), output.significant.end());
      });
  return significant;
}

// For each outcome, the strongest pair of each neighbourhood; in genomic order.
std::vector<Pair> lead_pairs(const Study& study, const Significant& significant, double clump_kb) {
  std::map<std::pair<std::size_t, std::size_t>,
           std::pair<std::vector<Pair>, std::vector<mr::Signal>>>
      by_outcome;
  for (const auto& [pair, z] : significant) {
    auto& [pairs, signals] = by_outcome[{pair.outcome_set, pair.outcome}];
    pairs.push_back(pair);
    signals.push_back({study.exposures->features[pair.exposure].locus, z});
  }
  std::vector<Pair> leads;
  for (const auto& [outcome, found] : by_outcome) {
    for (const std::size_t lead : mr::clump(found.second, base_pairs(clump_kb)))
      leads.push_back(found.first[lead]);
  }
  std::ranges::sort(leads);
  return leads;
}

PoolablePair poolable(const MediationRow& row) {
  const mr::Mediation& result = row.result;
  // As the table has them, so that `mediant pool` on that table gives the same digits.
  return {std::string(name_of(result.status)),
          {as_printed(result.total.fit.effect.beta), as_printed(result.total.fit.effect.se)},
          as_printed(result.direct().beta),
          as_printed(result.direct_top().beta),
          {row.label.outcome->id, std::string(row.label.category)}};
}

}  // namespace

void run_mediate(const MediateOptions& options, Run& run) {
  const Study study(options.study, run);
  const MediatorCorrelations correlations(options.mediator_correlations);
  mr::MediationOptions mediation = options.mediation;
  mediation.exclude_top_variant = options.study.exclude_top_variant;
  const Significant significant = screen_total_effects(study, options.p_total, run);
  const std::vector<Pair> leads = lead_pairs(study, significant, options.clump_kb);
  run.log.note("{} pairs have P < {}, and {} of them lead their neighbourhood", significant.size(),
               options.p_total, leads.size());

  TableWriter<MediationRow> pairs(run.open(".mediation.tsv"), describe_mediation);
  TableWriter<MediatorRow> mediators(run.open(".mediators.tsv"), describe_mediator);
  TableWriter<InstrumentRow> instruments(run.open(".instruments.tsv"), describe_instrument);
  std::vector<PoolablePair> pooled;
  std::map<std::string_view, std::size_t> statuses;
  Chromosome chromosome = 0;
  Progress progress(run.log, "Mediation", leads.size());
  ordered_map(
      leads.size(),
      [&](std::size_t lead) {
        return LeadPair(study, leads[lead]).analyse(mediation, correlations);
      },
      [&](const MediationRow& row) {
        pairs.write(row);
        for (std::size_t i = 0; i < row.result.tested.size(); ++i)
          mediators.write({row.label, &row.tested(i), row.result.tested[i]});
        instruments.write_all(instrument_rows(study.rules.panel(), row));
        pooled.push_back(poolable(row));
        ++statuses[name_of(row.result.status)];
        const Chromosome last = std::exchange(chromosome, row.label.exposure->locus.chromosome);
        if (last != 0 && last != chromosome) study.release();
        progress.advance();
      });
  for (const auto& [status, count] : statuses) run.log.note("  {} {}", count, status);
  study.report_losses(run);
  write_pooled(pool_groups(pooled, {"outcome", "category"}, options.least_pairs),
               options.least_pairs, run);
}

}  // namespace mediant
