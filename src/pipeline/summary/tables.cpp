#include "pipeline/summary/tables.hpp"

#include <fmt/format.h>

#include <array>

namespace mediant {
namespace {

template <class Value>
std::optional<Value> only_if(bool known, Value value) {
  return known ? std::optional(value) : std::nullopt;
}

void describe_pair(Record& record, const PairLabel& label) {
  record("exposure", label.exposure->id);
  record("outcome", label.outcome->id);
}

void describe_place(Record& record, Locus locus) {
  record("chr", only_if(locus.known(), locus.chromosome));
  record("pos", only_if(locus.known(), locus.position));
}

void describe_distance(Record& record, const Feature& exposure, const Feature& other) {
  const bool comparable =
      exposure.locus.known() && exposure.locus.chromosome == other.locus.chromosome;
  record("distance",
         only_if(comparable, std::int64_t{exposure.locus.position} - other.locus.position));
}

void describe_effect(Record& record, const std::array<std::string_view, 3>& names,
                     mr::Effect effect) {
  record(names[0], effect.beta);
  record(names[1], effect.se);
  record(names[2], effect.p());
}

void describe_context(Record& record, const PairLabel& label) {
  record("exposure_name", label.exposure->name);
  record("lead_variant", label.lead_variant);
  record("lead_variant_lost", name_of(label.lead_lost));
}

void describe_total_fit(Record& record, const PairLabel& label, std::size_t instruments,
                        const mr::UnivariableFit& fit) {
  describe_pair(record, label);
  describe_place(record, label.exposure->locus);
  record("n_snps_total", instruments);
  describe_effect(record, {"beta_total", "se_total", "p_total"}, fit.effect);
  record("q_total", fit.heterogeneity.q);
  record("p_q_total", fit.heterogeneity.p());
}

void describe_direct_fit(Record& record, const MediationRow& row) {
  const mr::Mediation& result = row.result;
  const mr::Heterogeneity heterogeneity =
      result.all ? result.all->fit.heterogeneity : mr::Heterogeneity();
  record("n_snps_direct",
         result.all ? std::optional(result.all->design.instruments.size()) : std::nullopt);
  describe_effect(record, {"beta_direct", "se_direct", "p_direct"}, result.direct());
  describe_effect(record, {"beta_direct_top", "se_direct_top", "p_direct_top"},
                  result.direct_top());
  record("mp", result.proportion(result.direct()));
  record("mp_top", result.proportion(result.direct_top()));
  record("mp_product", result.product_proportion());
  record("conditional_f", row.conditional_f);
  record("q_direct", heterogeneity.q);
  record("p_q_direct", heterogeneity.p());
  record("n_snps_exposure",
         result.all ? std::optional(result.all->design.exposure_instruments()) : std::nullopt);
  record("n_snps_top",
         result.top ? std::optional(result.top->design.instruments.size()) : std::nullopt);
  record("conditional_f_correlated", row.conditional_f_correlated);
}

void describe_corrected_fit(Record& record, const MediationRow& row) {
  const mr::CorrectedFit& fit = row.corrected;
  const auto describe_interval = [&](const char* lower, const char* upper, Interval interval) {
    record(lower, interval.lower);
    record(upper, interval.upper);
  };
  record("mp_corrected", fit.proportion());
  describe_interval("mp_corrected_lower", "mp_corrected_upper", fit.proportion_interval());
  describe_effect(record, {"beta_indirect", "se_indirect", "p_indirect"}, fit.indirect());
  describe_interval("indirect_lower", "indirect_upper", mr::normal_interval(fit.indirect()));
  record("beta_total_corrected", fit.total.beta);
  record("se_total_corrected", fit.total.se);
  record("beta_direct_corrected", fit.direct.beta);
  record("se_direct_corrected", fit.direct.se);
  record("cov_total_direct", fit.covariance);
  record("selection_weight", row.selection_weight);
  describe_interval("mp_loo_min", "mp_loo_max", row.fragility.without_one);
  describe_interval("mp_panel_min", "mp_panel_max", row.fragility.over_panels);
  record("fragility", name_of(row.fragility.verdict));
}

void describe_linkage_checks(Record& record, const mr::LinkageChecks& checks) {
  record("p_heidi", checks.p_heidi);
  record("n_snps_heidi", only_if(checks.heidi_variants > 0, checks.heidi_variants));
  record("p_linkage", checks.p);
}

void add_direct_rows(std::vector<InstrumentRow>& rows, const Panel& panel, const MediationRow& pair,
                     std::string_view fit, const mr::DirectDesign& design) {
  std::vector<std::string_view> ids;
  for (std::size_t m = 1; m < design.columns.size(); ++m)
    ids.emplace_back(pair.tested(pair.result.selected[m - 1]).id);
  const std::string mediators = fmt::to_string(fmt::join(ids, ","));
  for (std::size_t i = 0; i < design.instruments.size(); ++i) {
    InstrumentRow& row = rows.emplace_back(InstrumentRow{
        pair.label, fit, panel.variants()[design.instruments[i]], design.for_exposure[i],
        design.reported[i], design.columns[0][i], design.outcome[i], mediators});
    row.mediator_effects.reserve(ids.size());
    for (const mr::Column& column : std::span(design.columns).subspan(1))
      row.mediator_effects.push_back(column[i]);
  }
}

}  // namespace

void describe_mr(Record& record, const LinkRow& row) {
  describe_pair(record, row.label);
  record("status", row.fit.effect.known() ? "ok" : "too_few_instruments");
  record("n_snps", row.instruments);
  describe_effect(record, {"beta", "se", "p"}, row.fit.effect);
  record("q", row.fit.heterogeneity.q);
  record("p_q", row.fit.heterogeneity.p());
  describe_place(record, row.label.exposure->locus);
  describe_context(record, row.label);
  describe_distance(record, *row.label.exposure, *row.label.outcome);
  record("outcome_name", row.label.outcome->name);
  record("outcome_set", row.label.outcome_set);
  describe_linkage_checks(record, row.linkage);
}

void describe_total(Record& record, const LinkRow& row) {
  describe_total_fit(record, row.label, row.instruments, row.fit);
  describe_context(record, row.label);
}

void describe_mediation(Record& record, const MediationRow& row) {
  const mr::Mediation& result = row.result;
  const Feature& top = result.all ? row.tested(result.selected[0]) : PairLabel::nobody;
  describe_total_fit(record, row.label, result.total.instruments.size(), result.total.fit);
  record("status", name_of(result.status));
  record("n_mediators", only_if(!result.tested.empty(), result.selected.size()));
  record("top_mediator", top.id);
  describe_direct_fit(record, row);
  record("n_candidates", row.candidates.size());
  record("top_mediator_name", top.name);
  record("category", row.label.category);
  describe_context(record, row.label);
  describe_corrected_fit(record, row);
  describe_linkage_checks(record, result.total.linkage);
}

void describe_mediator(Record& record, const MediatorRow& row) {
  const mr::TestedMediator& mediator = row.mediator;
  describe_pair(record, row.label);
  record("mediator", row.feature->id);
  record("mediator_name", row.feature->name);
  record("selected", mediator.selected);
  record("n_snps_em", mediator.link.instruments.size());
  describe_effect(record, {"beta_em", "se_em", "p_em"}, mediator.link.fit.effect);
  describe_effect(record, {"beta_my", "se_my", "p_my"}, mediator.on_outcome);
  record("n_snps_my", only_if(mediator.on_outcome.known(), mediator.own_instruments));
  describe_place(record, row.label.exposure->locus);
  describe_distance(record, *row.label.exposure, *row.feature);
  describe_linkage_checks(record, mediator.link.linkage);
  record("added_with", mediator.added_with);
}

void describe_instrument(Record& record, const InstrumentRow& row) {
  const auto listed = [&row](double mr::Effect::*member) {
    NumberList list;
    for (const mr::Effect& effect : row.mediator_effects)
      list.values.push_back(static_cast<float>(effect.*member));
    return list;
  };
  describe_pair(record, row.label);
  record("fit", row.fit);
  record("variant", row.variant.id);
  describe_place(record, row.variant.locus);
  record("effect_allele", row.variant.effect_allele);
  record("other_allele", row.variant.other_allele);
  record("role", row.for_exposure ? "exposure" : "mediator");
  // Effects are stored in single precision, which is also quicker to print.
  record("beta_exposure", static_cast<float>(row.exposure.beta));
  record("se_exposure", static_cast<float>(row.exposure.se));
  record("exposure_reported", row.reported);
  record("beta_outcome", static_cast<float>(row.outcome.beta));
  record("se_outcome", static_cast<float>(row.outcome.se));
  record("mediator", row.mediators);
  record("beta_mediator", listed(&mr::Effect::beta));
  record("se_mediator", listed(&mr::Effect::se));
  record("mp_without", static_cast<float>(row.proportion_without));
}

std::vector<InstrumentRow> instrument_rows(const Panel& panel, const PairLabel& label,
                                           std::string_view fit, const mr::Link& link) {
  std::vector<InstrumentRow> rows;
  rows.reserve(link.exposure_effects.size());
  for (std::size_t i = 0; i < link.exposure_effects.size(); ++i) {
    rows.push_back({label, fit, panel.variants()[link.instruments[i]], true, true,
                    link.exposure_effects[i], link.target_effects[i]});
  }
  return rows;
}

std::vector<InstrumentRow> instrument_rows(const Panel& panel, const MediationRow& row) {
  const mr::Mediation& result = row.result;
  std::vector<InstrumentRow> rows = instrument_rows(panel, row.label, "total", result.total);
  for (const std::size_t selected : result.selected) {
    for (InstrumentRow& link :
         instrument_rows(panel, row.label, "mediator", result.tested[selected].link)) {
      link.mediators = row.tested(selected).id;
      link.mediator_effects = {std::exchange(link.outcome, {})};
      rows.push_back(std::move(link));
    }
  }
  if (result.all) add_direct_rows(rows, panel, row, "direct", result.all->design);
  // The last rows are the direct fit's, or the total's where there is no mediator.
  for (std::size_t i = 0; i < row.without_each.size(); ++i)
    rows[rows.size() - row.without_each.size() + i].proportion_without = row.without_each[i];
  if (result.top) add_direct_rows(rows, panel, row, "top", result.top->design);
  return rows;
}

}  // namespace mediant
