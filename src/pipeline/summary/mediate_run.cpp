#include "pipeline/summary/mediate_run.hpp"

#include <deque>

#include "io/parallel.hpp"
#include "pipeline/printed_rows.hpp"
#include "pipeline/shard/plan.hpp"
#include "pipeline/shard/summary.hpp"
#include "pipeline/summary/clumping.hpp"
#include "pipeline/summary/locus_table.hpp"
#include "pipeline/summary/mediate_summary.hpp"
#include "pipeline/summary/sensitivity.hpp"

namespace mediant {
namespace {

// Returns the significant pairs, and writes all total effects if there is a table for them.
SignificantPairs screen_total_effects(const Study& study, PairRange range, double p_total,
                                      TableWriter<LinkRow>* table, ScreenCounts& counts, Log& log) {
  SignificantPairs significant;
  counts = screen(
      study, range, false, log,
      [&](const Pair& pair, const PairLabel& label, const mr::Link& link, ScreenOutput& output) {
        if (table != nullptr)
          table->format(output.rows, {label, link.instruments.size(), link.fit});
        if (link.screened.p().below(p_total)) output.significant.emplace_back(pair, link);
      },
      [&](const ScreenOutput& output) {
        if (table != nullptr) table->write_formatted(output.rows);
        significant.insert(significant.end(), output.significant.begin(), output.significant.end());
      });
  return significant;
}

SignificantPairs find_leads(const Study& study, const MediateOptions& options, SummaryShard& shard,
                            Run& run) {
  const PairRange range = pairs_of_shard(study, options.study.shard);
  TableWriter<LinkRow> table(run.open(".total.tsv"), describe_total);
  ScreenCounts counts;
  const SignificantPairs significant =
      screen_total_effects(study, range, options.p_total, &table, counts, run.log);
  shard.count(counts, study);

  std::size_t beyond = 0;
  SignificantPairs leads =
      lead_pairs(study, range, significant, base_pairs(options.clump_kb), [&](PairRange more) {
        SignificantPairs found =
            screen_total_effects(study, more, options.p_total, nullptr, counts, run.log);
        beyond += counts.pairs;
        return found;
      });
  if (beyond > 0) run.log.note("Clumping took {} more pairs, from other shards", beyond);
  shard.count_leads(significant.size(), leads.size(), options);
  return leads;
}

struct AnalysedLead {
  MediationRow row;
  std::string variations;
  std::vector<LocusRow> locus;
};

using Leads = std::span<const SignificantPairs::value_type>;

// Takes from the front of `leads` some that share an exposure, and so much of their work. With
// candidates anywhere, one pair is work and memory enough.
std::optional<Leads> take_siblings(Leads& leads, const Study& study) {
  if (leads.empty()) return std::nullopt;
  const std::size_t most =
      std::min<std::size_t>(study.options.trans_features ? 1 : 16, leads.size());
  std::size_t count = 1;
  while (count < most && leads[count].first.exposure == leads[0].first.exposure) ++count;
  return std::exchange(leads, leads.subspan(count)).first(count);
}

std::vector<AnalysedLead> analyse_siblings(const Study& study, const MediateOptions& options,
                                           const MediatorCorrelations& correlations,
                                           const mr::HalfPanels& all_halves, Leads leads) {
  const mr::HalfPanels halves = all_halves.for_one_locus();
  mr::MediationOptions mediation = options.mediation;
  mediation.exclude_top_variant = options.study.exclude_top_variant;
  const double least_total_z = two_sided_quantile({std::log(options.p_total)});
  std::deque<LeadPair> pairs;
  std::vector<AnalysedLead> analysed(leads.size());
  std::vector<mr::LinkTo> links;
  LocusRows loci(study.rules.panel());
  for (std::size_t i = 0; i < leads.size(); ++i) {
    LeadPair& pair = pairs.emplace_back(study, correlations, leads[i].first, halves.chooses_again(),
                                        i == 0 ? nullptr : &pairs.front());
    auto& [row, variations, locus] = analysed[i];
    row = pair.analyse(leads[i].second, mediation);
    pair.account_for(row);
    if (options.sensitivity) variations = analyse_sensitivity(pair, row, mediation);
    pair.scrutinise(row, mediation, least_total_z, halves);
    pair.list_cis_links(row.result, links);
    locus = loci.rows(pair.triple(), row);
  }
  if (study.tests_linkage()) mr::check_linkage(pairs[0].rules(), pairs[0].triple().exposure, links);
  return analysed;
}

}  // namespace

void run_mediate(const MediateOptions& options, Run& run) {
  SummaryShard shard(options.study.shard, run);
  const Study study(options.study, run);
  const MediatorCorrelations correlations(options.mediator_correlations,
                                          study.mediators->all_features());
  shard.inputs_are_read();
  const SignificantPairs leads = find_leads(study, options, shard, run);

  TableWriter<MediationRow> pairs(run.open(".mediation.tsv"), describe_mediation);
  TableWriter<MediatorRow> mediators(run.open(".mediators.tsv"), describe_mediator);
  TableWriter<InstrumentRow> instruments(run.open(".instruments.tsv"), describe_instrument);
  TableWriter<LocusRow> loci(run.open(".loci.tsv"), describe_locus);
  const std::string pair_header = printed_header(describe_mediation);
  const std::string variation_header = variations_header();
  OutputFile* const stored_variations = shard.open_variations(variation_header);
  const mr::HalfPanels halves(study.rules, options.panel_resamples, options.seed);
  MediateSummary summary;
  Chromosome chromosome = 0;
  Progress progress(run.log, "Mediation", leads.size());
  const auto write = [&](const AnalysedLead& analysed) {
    const auto& [row, variations, locus] = analysed;
    const std::string line = printed(describe_mediation, row);
    pairs.write_formatted(line);
    summary.add_pairs(pair_header, line);
    summary.add_variations(variation_header, variations);
    if (stored_variations != nullptr) stored_variations->write(variations);
    for (std::size_t i = 0; i < row.result.tested.size(); ++i)
      mediators.write({row.label, &row.tested(i), row.result.tested[i]});
    instruments.write_all(instrument_rows(study.rules.panel(), row));
    loci.write_all(locus);
    const Chromosome last = std::exchange(chromosome, row.label.exposure->locus.chromosome);
    if (last != 0 && last != chromosome) study.release();
    if (options.study.trans_features) study.mediators->release();
    progress.advance();
  };
  Leads waiting = leads;
  ordered_pipeline(
      [&] { return take_siblings(waiting, study); },
      [&](Leads siblings) {
        return analyse_siblings(study, options, correlations, halves, siblings);
      },
      [&](const std::vector<AnalysedLead>& analysed) { std::ranges::for_each(analysed, write); });
  const bool has_all_pairs = !options.study.shard.given();
  if (has_all_pairs) summary.log_statuses(run.log);
  shard.finish(study);
  if (has_all_pairs) summary.write(options.least_pairs, run);
}

}  // namespace mediant
