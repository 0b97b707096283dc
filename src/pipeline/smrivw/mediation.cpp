#include <algorithm>
#include <numeric>

#include "io/parallel.hpp"
#include "pipeline/smrivw/steps.hpp"
#include "pipeline/summary/lead_pair.hpp"

namespace mediant {
namespace {

constexpr int no_top_model = -9;

// A probe and what became of it. One that has no direct fit has only a label and a status.
struct SmrivwProbe {
  MediationRow row;
  std::string_view status;
};

// One selected mediator of a probe.
struct SmrivwMediator {
  const Feature* exposure = &PairLabel::nobody;
  const Feature* mediator = &PairLabel::nobody;
  mr::Effect from_exposure, on_outcome;
  std::size_t link_instruments = 0, direct_instruments = 0;
};

// A row of PREFIX.msmr.
struct SmrivwMediation {
  SmrivwMediator top;
  mr::Effect total, direct;
  std::optional<mr::Effect> direct_top;
  std::size_t total_instruments = 0, top_instruments = 0, exposure_instruments = 0;
  std::size_t selected = 0, candidates = 0;
};

void record_exposure(Record& record, const Feature& exposure) {
  record("Expo_ID", exposure.id);
  record("Expo_Name", exposure.name);
  record("Chr", exposure.locus.chromosome);
  record("Expo_bp", exposure.locus.position);
}

void record_both_probes(Record& record, const SmrivwMediator& row) {
  record_exposure(record, *row.exposure);
  record("Med_ID", row.mediator->id);
  record("Med_Name", row.mediator->name);
  record("Med_bp", row.mediator->locus.position);
}

void describe_smrivw_status(Record& record, const SmrivwProbe& probe) {
  record("Expo_ID", probe.row.label.exposure->id);
  record("Expo_Name", probe.row.label.exposure->name);
  record("Mediation_status", probe.status);
}

void describe_smrivw_mediator(Record& record, const SmrivwMediator& row) {
  record_both_probes(record, row);
  record_estimate(record, "xm", row.from_exposure);
  record("n_xm", row.link_instruments);
  record_estimate(record, "my", row.on_outcome);
  record("n_my", row.direct_instruments);
}

void describe_cis_mediation(Record& record, const SmrivwMediation& row) {
  record_exposure(record, *row.top.exposure);
  record("Top_Med_ID", row.top.mediator->id);
  record("Top_Med_Name", row.top.mediator->name);
  record_estimate(record, "ivw_tot", row.total);
  if (row.direct_top) {
    record_estimate(record, "direct_top", *row.direct_top);
  } else {
    for (const char* name : {"b_direct_top", "se_direct_top", "p_direct_top"})
      record(name, no_top_model);
  }
  record_estimate(record, "direct_cis", row.direct);
  record("n_snps_tot", row.total_instruments);
  record("n_snps_top", row.top_instruments);
  record("n_snps_cis", row.top.direct_instruments);
  record("n_snps_e", row.exposure_instruments);
  record("num_med_cis", row.selected);
  record("num_med_cis_present", row.candidates);
}

void describe_matched_mediation(Record& record, const SmrivwMediation& row) {
  record_both_probes(record, row.top);
  record_estimate(record, "ivw_tot", row.total);
  record_estimate(record, "direct", row.direct);
  record_estimate(record, "xm", row.top.from_exposure);
  record_estimate(record, "my", row.top.on_outcome);
  record("n_snps_tot", row.total_instruments);
  record("n_snps_med", row.top.direct_instruments);
  record("n_snps_e", row.exposure_instruments);
  record("n_xm", row.top.link_instruments);
}

// One instrument of --mediation-probe-match.
struct MatchedVariant {
  std::string_view exposure, mediator;
  Variant variant;
  mr::Effect x, m, y;
};

void describe_matched_variant(Record& record, const MatchedVariant& row) {
  record("Exposure", row.exposure);
  record("Mediator", row.mediator);
  record_alleles(record, "SNP", row.variant);
  record_variant_effect(record, "exp", row.x);
  record_variant_effect(record, "med", row.m);
  record_variant_effect(record, "out", row.y);
}

std::string_view status_without_total(const Study& study, const Pair& pair) {
  const mr::Phenotype exposure = study.read_exposure(pair.exposure).phenotype;
  const mr::Phenotype outcome = study.outcomes[0]->phenotype(pair.outcome);
  const auto has_variant = [&](double least_z) {
    return std::ranges::any_of(outcome.effects->at(study.rules.candidates(exposure, least_z)),
                               &mr::Effect::known);
  };
  // smrivw words this by a one-sided p-value.
  const double p = std::min(1.0, 2 * study.options.instruments.p);
  return has_variant(two_sided_quantile({std::log(p)})) ? "Less than 3 independent E-SNPs."
         : has_variant(0)                               ? "No SNP passed the exposure p-value."
                                                        : "No SNPs fetched for exposure probe.";
}

std::string_view status_in_words(const mr::Mediation& result) {
  if (result.all) return "Mediation analysis conducted.";
  if (result.status == mr::Status::no_mediator) return "No causally-associated mediator found.";
  return result.tested.empty() ? "Less than 3 E-SNPs." : "Not enough instrumental variables.";
}

SmrivwProbe analyse_probe(const Study& study, const Pair& pair, const mr::Link& total,
                          const mr::MediationOptions& options) {
  SmrivwProbe probe;
  probe.row.label.exposure = &study.exposures->features[pair.exposure];
  if (study.count_partners(pair.exposure, *study.mediators) == 0) {
    probe.status = "No mediator in the cis-region.";
  } else if (!total.screened.known()) {
    probe.status = status_without_total(study, pair);
  } else {
    const MediatorCorrelations none("", {});
    probe.row = LeadPair(study, none, pair).analyse(total, options);
    probe.status = status_in_words(probe.row.result);
  }
  return probe;
}

// `column` counts the selected mediators from 0, the top one.
SmrivwMediator selected_mediator(const MediationRow& row, std::size_t column) {
  const std::size_t tested = row.result.selected[column];
  const mr::Link& link = row.result.tested[tested].link;
  return {row.label.exposure,      &row.tested(tested),
          link.fit.effect,         row.result.all->fit.effects[column + 1],
          link.instruments.size(), row.result.all->design.instruments.size()};
}

// The first `count` selected mediators, in genomic order.
std::vector<std::size_t> columns_by_position(const MediationRow& row, std::size_t count) {
  std::vector<std::size_t> columns(count);
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::sort(columns, {}, [&](std::size_t column) { return row.result.selected[column]; });
  return columns;
}

SmrivwMediation summarise_probe(const Study& study, const MediationRow& row) {
  const mr::Mediation& result = row.result;
  const auto is_significant = [&](mr::Effect x) { return x.z() >= study.rules.least_z(); };
  return {selected_mediator(row, 0),
          result.total.fit.effect,
          result.direct(),
          result.top ? std::optional(result.direct_top()) : std::nullopt,
          result.total.instruments.size(),
          result.top ? result.top->design.instruments.size() : 0,
          static_cast<std::size_t>(
              std::ranges::count_if(result.all->design.columns[0], is_significant)),
          result.selected.size(),
          row.candidates.size()};
}

std::string design_table(const MediationRow& row, const mr::DirectDesign& design,
                         const SmrivwAlleles& alleles) {
  const std::vector<std::size_t> columns = columns_by_position(row, design.columns.size() - 1);
  std::string text;
  for (std::size_t i = 0; i < design.instruments.size(); ++i) {
    const VariantIndex v = design.instruments[i];
    const auto describe = [&](Record& record) {
      record_alleles(record, "SNP", alleles.variant(v));
      record_variant_effect(record, "out", alleles.turned(v, design.outcome[i]));
      record_variant_effect(record, row.label.exposure->id,
                            alleles.turned(v, design.columns[0][i]));
      for (const std::size_t column : columns) {
        record_variant_effect(record, row.tested(row.result.selected[column]).id,
                              alleles.turned(v, design.columns[column + 1][i]));
      }
    };
    if (i == 0) append_line(text, describe, Record::Part::names);
    append_line(text, describe);
  }
  return text;
}

class MediationTables {
 public:
  MediationTables(const Study& study, const SmrivwOptions& options, const SmrivwAlleles& alleles,
                  Run& run)
      : study_(study),
        options_(options),
        alleles_(alleles),
        run_(run),
        in_cis_(options.analysis == SmrivwAnalysis::mediation_cis),
        results_(run.open(".msmr"), in_cis_ ? describe_cis_mediation : describe_matched_mediation),
        lists_(run.open(".snps4msmr.list")),
        statuses_(run.open(".expoProbes.info"), describe_smrivw_status),
        mediators_(run.open(".medProbes.info"), describe_smrivw_mediator) {
    if (!in_cis_ && options.get_snp_effects)
      matched_.emplace(run.open(".snps"), describe_matched_variant);
  }

  void write(const SmrivwProbe& probe) {
    statuses_.write(probe);
    const MediationRow& row = probe.row;
    if (!row.result.all) return;
    const std::string& id = row.label.exposure->id;
    const mr::DirectDesign& design = row.result.all->design;
    results_.write(summarise_probe(study_, row));
    for (const std::size_t column : columns_by_position(row, row.result.selected.size()))
      mediators_.write(selected_mediator(row, column));
    lists_.write(instrument_list(study_.rules.panel(), id, design.instruments) + "end\n");
    for (std::size_t i = 0; matched_ && i < design.instruments.size(); ++i) {
      const VariantIndex v = design.instruments[i];
      matched_->write({id, id, alleles_.variant(v), alleles_.turned(v, design.columns[0][i]),
                       alleles_.turned(v, design.columns[1][i]),
                       alleles_.turned(v, design.outcome[i])});
    }
    if (in_cis_ && options_.get_snp_effects) add_file(row, ".snps", design);
    if (in_cis_ && options_.get_snp_effects_top && row.result.top)
      add_file(row, ".top.snps", row.result.top->design);
  }

  // There can be more of these than a process may hold open, so they are written last, one by one.
  void write_files_of_probes() const {
    for (const auto& [path, text] : files_) {
      OutputFiles file;
      for (const std::string& list : {options_.filters.extract, options_.filters.exclude})
        file.protect(list);
      file.open(path).write(text);
      file.commit();
    }
  }

 private:
  void add_file(const MediationRow& row, std::string_view suffix, const mr::DirectDesign& design) {
    std::string name = row.label.exposure->id;
    std::ranges::replace(name, '/', '_');
    files_.emplace_back(fmt::format("{}.{}{}", run_.prefix(), name, suffix),
                        design_table(row, design, alleles_));
  }

  const Study& study_;
  const SmrivwOptions& options_;
  const SmrivwAlleles& alleles_;
  Run& run_;
  bool in_cis_;
  TableWriter<SmrivwMediation> results_;
  OutputFile& lists_;
  TableWriter<SmrivwProbe> statuses_;
  TableWriter<SmrivwMediator> mediators_;
  std::optional<TableWriter<MatchedVariant>> matched_;
  std::vector<std::pair<std::string, std::string>> files_;  // path and text
};

}  // namespace

void run_smrivw_mediation(const Study& study, const SmrivwOptions& options,
                          const SmrivwAlleles& alleles, Run& run) {
  // Every probe is followed up, whatever its total effect.
  SignificantPairs probes;
  screen(
      study, {{0}, {study.exposures->features.size()}}, true, run.log,
      [](const Pair& pair, const PairLabel& /*label*/, const mr::Link& link, ScreenOutput& output) {
        output.significant.emplace_back(pair, link);
      },
      [&](const ScreenOutput& output) {
        probes.insert(probes.end(), output.significant.begin(), output.significant.end());
      })
      .log(study.options.least_instruments, run.log);

  // A mediator that is matched by its ID is not selected by a test.
  const mr::MediationOptions mediation{
      .p_mediator = study.options.pair_by_id ? 1 : options.p_expo_med,
      .mediator_r = options.uncorr_med,
      .exclude_top_variant = options.exclude_top_snp};
  MediationTables tables(study, options, alleles, run);
  Chromosome chromosome = 0;
  Progress progress(run.log, "Mediation", probes.size());
  ordered_map(
      probes.size(),
      [&](std::size_t i) {
        return analyse_probe(study, probes[i].first, probes[i].second, mediation);
      },
      [&](const SmrivwProbe& probe) {
        tables.write(probe);
        if (std::exchange(chromosome, probe.row.label.exposure->locus.chromosome) != chromosome)
          study.release();
        progress.advance();
      });
  tables.write_files_of_probes();
}

}  // namespace mediant
