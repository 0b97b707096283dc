#include "pipeline/mediate_run.hpp"

#include <map>

#include "io/parallel.hpp"
#include "mr/pooling.hpp"
#include "pipeline/sensitivity.hpp"

namespace mediant {
namespace {

using Significant = std::vector<std::pair<Pair, mr::Link>>;

// Writes the total effects, and returns the significant pairs.
Significant screen_total_effects(const Study& study, double p_total, Run& run) {
  TableWriter<LinkRow> table(run.open(".total.tsv"), describe_total);
  Significant significant;
  screen(
      study, false, run.log,
      [&](const Pair& pair, const PairLabel& label, const mr::Link& link, ScreenOutput& output) {
        table.format(output.rows, {label, link.instruments.size(), link.fit});
        if (link.screened.p().below(p_total)) output.significant.emplace_back(pair, link);
      },
      [&](const ScreenOutput& output) {
        table.write_formatted(output.rows);
        significant.insert(significant.end(), output.significant.begin(), output.significant.end());
      });
  return significant;
}

// For each outcome, the strongest pair of each neighbourhood; in genomic order.
Significant lead_pairs(const Study& study, const Significant& significant, double clump_kb) {
  std::map<std::pair<std::size_t, std::size_t>, mr::Rows> by_outcome;
  for (std::uint32_t i = 0; i < significant.size(); ++i) {
    by_outcome[{significant[i].first.outcome_set, significant[i].first.outcome}].push_back(i);
  }
  mr::Rows leads;
  for (const auto& [outcome, rows] : by_outcome) {
    std::vector<mr::Signal> signals;
    for (const std::uint32_t row : rows) {
      const auto& [pair, link] = significant[row];
      signals.push_back({study.exposures->features[pair.exposure].locus, link.screened.z()});
    }
    for (const std::size_t lead : mr::clump(signals, base_pairs(clump_kb)))
      leads.push_back(rows[lead]);
  }
  std::ranges::sort(leads);
  return mr::pick(significant, leads);
}

}  // namespace

void run_mediate(const MediateOptions& options, Run& run) {
  const Study study(options.study, run);
  const MediatorCorrelations correlations(options.mediator_correlations);
  mr::MediationOptions mediation = options.mediation;
  mediation.exclude_top_variant = options.study.exclude_top_variant;
  const Significant significant = screen_total_effects(study, options.p_total, run);
  const Significant leads = lead_pairs(study, significant, options.clump_kb);
  run.log.note("{} pairs have P < {}, and {} of them lead their neighbourhood", significant.size(),
               options.p_total, leads.size());

  TableWriter<MediationRow> pairs(run.open(".mediation.tsv"), describe_mediation);
  TableWriter<MediatorRow> mediators(run.open(".mediators.tsv"), describe_mediator);
  TableWriter<InstrumentRow> instruments(run.open(".instruments.tsv"), describe_instrument);
  std::vector<PoolablePair> pooled;
  std::vector<std::vector<PoolablePair>> sensitivity;
  std::map<std::string_view, std::size_t> statuses;
  Chromosome chromosome = 0;
  Progress progress(run.log, "Mediation", leads.size());
  ordered_map(
      leads.size(),
      [&](std::size_t lead) {
        LeadPair pair(study, correlations, leads[lead].first);
        MediationRow row = pair.analyse(leads[lead].second, mediation);
        pair.account_for(row);
        auto variations = options.sensitivity ? analyse_sensitivity(pair, row, mediation)
                                              : std::vector<PoolablePair>();
        return std::pair(std::move(row), std::move(variations));
      },
      [&](const auto& analysed) {
        const MediationRow& row = analysed.first;
        if (options.sensitivity) sensitivity.push_back(analysed.second);
        pairs.write(row);
        for (std::size_t i = 0; i < row.result.tested.size(); ++i)
          mediators.write({row.label, &row.tested(i), row.result.tested[i]});
        instruments.write_all(instrument_rows(study.rules.panel(), row));
        pooled.push_back(poolable(row));
        ++statuses[name_of(row.result.status)];
        const Chromosome last = std::exchange(chromosome, row.label.exposure->locus.chromosome);
        if (last != 0 && last != chromosome) study.release();
        if (options.study.trans_features) study.mediators->release();
        progress.advance();
      });
  for (const auto& [status, count] : statuses) run.log.note("  {} {}", count, status);
  study.report_losses(run);
  // Written even when empty, so that an earlier run's table cannot be taken for this one's.
  write_sensitivity(sensitivity, options.least_pairs, run);
  write_pooled(pool_groups(pooled, {"outcome", "category"}, options.least_pairs),
               options.least_pairs, run);
}

}  // namespace mediant
