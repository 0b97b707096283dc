#include "pipeline/summary/pooled_table.hpp"

#include <map>

namespace mediant {
namespace {

void describe_pooled(Record& record, const PooledRow& row) {
  record("group", row.group);
  describe_proportion(record, row);
  record("by", row.by);
  record("mean_pair_mp", row.mean_pair_proportion);
  record("mean_n_mediators", row.mean_mediators);
  describe_corrected_proportion(record, row.corrected);
  record("n_pairs_corrected", row.corrected_pairs);
}

using Comparison = std::pair<PooledRow, PooledRow>;

void describe_comparison(Record& record, const Comparison& rows) {
  const mr::Effect difference = mr::difference(rows.first.proportion, rows.second.proportion);
  record("by", rows.second.by);
  record("set", rows.first.set);
  record("group_1", rows.first.group);
  record("group_2", rows.second.group);
  record("mp_1", rows.first.proportion.beta);
  record("mp_2", rows.second.proportion.beta);
  record("difference", difference.beta);
  record("se", difference.se);
  record("z", difference.beta / difference.se);
  record("p", difference.p());
  const mr::Effect corrected =
      mr::difference(rows.first.corrected.proportion, rows.second.corrected.proportion);
  record("difference_corrected", corrected.beta);
  record("se_corrected", corrected.se);
  record("p_corrected", corrected.p());
}

std::string with_interval(double proportion, Interval interval) {
  if (std::isnan(interval.lower)) return fmt::format("{:.3f}", proportion);
  return fmt::format("{:.3f} (95% interval {:.3f} to {:.3f})", proportion, interval.lower,
                     interval.upper);
}

void log_headline(const PooledRow& row, Log& log) {
  const std::string published =
      with_interval(row.proportion.beta, mr::normal_interval(row.proportion));
  if (std::isnan(row.corrected.proportion.beta)) {
    log.note("Mediation proportion, {}: {} over {} pairs, as published", row.set, published,
             row.pairs);
    return;
  }
  log.note("Mediation proportion, {}: {} over {} pairs; as published, {}", row.set,
           with_interval(row.corrected.proportion.beta, row.corrected.interval),
           row.corrected_pairs, published);
}

}  // namespace

PairTable read_mediation_tables(std::span<const std::string> paths) {
  return {paths, {"exposure", "outcome"}, {"beta_total", "se_total", "beta_direct"}};
}

std::vector<PoolablePair> poolable_pairs(const PairTable& table,
                                         const std::vector<std::string>& groupings) {
  std::vector<PoolablePair> pairs;
  for (const PairTable::Entry& entry : table.entries) {
    PoolablePair& pair =
        pairs.emplace_back(PoolablePair{entry.contains("status") ? entry.text("status") : "ok",
                                        {entry.number("beta_total"), entry.number("se_total")},
                                        entry.number("beta_direct"),
                                        entry.number("beta_direct_top"),
                                        entry.number("n_mediators")});
    pair.corrected = {{entry.number("beta_total_corrected"), entry.number("se_total_corrected")},
                      {entry.number("beta_direct_corrected"), entry.number("se_direct_corrected")},
                      entry.number("cov_total_direct")};
    pair.weight = entry.number("selection_weight");
    pair.exposure = entry.text("exposure");
    pair.fragility = entry.text("fragility");
    for (const std::string& grouping : groupings) pair.groups.push_back(entry.group(grouping));
  }
  return pairs;
}

PooledRow pool_set(std::span<const PoolablePair> pairs, const PairSet& set,
                   std::size_t least_pairs) {
  std::vector<mr::TotalAndDirect> effects;
  std::vector<mr::CorrectedPair> corrected;
  double proportions = 0;
  double mediators = 0;
  for (const PoolablePair& pair : pairs) {
    const bool belongs =
        pair.status == "ok" || (set.with_unmediated && pair.status == "no_mediator");
    if (!belongs || !std::isfinite(pair.total.z()) || std::isnan(pair.*set.direct)) continue;
    effects.push_back({pair.total, pair.*set.direct});
    proportions += 1 - pair.*set.direct / pair.total.beta;
    mediators += pair.mediators;
    if (set.direct == &PoolablePair::direct &&
        std::isfinite(pair.corrected.proportion() + pair.corrected.covariance + pair.weight))
      corrected.push_back({pair.corrected, pair.weight, pair.exposure});
  }
  const auto count = static_cast<double>(effects.size());
  PooledRow row{set.name, effects.size(), {}, proportions / count, mediators / count};
  if (effects.size() >= least_pairs) row.proportion = mr::pooled_proportion(effects);
  if (corrected.size() >= least_pairs) row.corrected = mr::pooled_corrected(corrected);
  row.corrected_pairs = corrected.size();
  return row;
}

std::vector<PooledRow> pool_groups(std::span<const PoolablePair> pairs,
                                   const std::vector<std::string>& groupings,
                                   std::size_t least_pairs) {
  std::vector<PooledRow> rows;
  const auto add_group = [&](const std::string& by, const std::string& group,
                             std::span<const PoolablePair> members) {
    for (const PairSet& set : pair_sets) {
      PooledRow row = pool_set(members, set, least_pairs);
      row.by = by;
      row.group = group;
      if (row.pairs >= least_pairs) rows.push_back(std::move(row));
    }
  };
  add_group("all", "all", pairs);
  for (std::size_t grouping = 0; grouping < groupings.size(); ++grouping) {
    std::map<std::string, std::vector<PoolablePair>> groups;
    for (const PoolablePair& pair : pairs) {
      if (!pair.groups[grouping].empty()) groups[pair.groups[grouping]].push_back(pair);
    }
    for (const auto& [group, members] : groups) add_group(groupings[grouping], group, members);
  }
  return rows;
}

void describe_proportion(Record& record, const PooledRow& row) {
  record("set", row.set);
  record("n_pairs", row.pairs);
  record("mp", row.proportion.beta);
  record("se_mp", row.proportion.se);
  record("mp_lower", mr::normal_interval(row.proportion).lower);
  record("mp_upper", mr::normal_interval(row.proportion).upper);
}

void describe_corrected_proportion(Record& record, const mr::PooledProportion& pooled) {
  record("mp_corrected", pooled.proportion.beta);
  record("se_mp_corrected", pooled.proportion.se);
  record("mp_corrected_lower", pooled.interval.lower);
  record("mp_corrected_upper", pooled.interval.upper);
}

void write_pooled(std::span<const PooledRow> rows, std::size_t least_pairs, Run& run) {
  TableWriter<PooledRow>(run.open(".pooled.tsv"), describe_pooled).write_all(rows);
  TableWriter<Comparison> comparisons(run.open(".comparisons.tsv"), describe_comparison);
  for (auto first = rows.begin(); first != rows.end(); ++first) {
    const bool of_all = first->by == "all";
    for (const PooledRow& second : std::span(first + 1, rows.end())) {
      if (first->set == second.set && (of_all || first->by == second.by))
        comparisons.write({*first, second});
    }
    if (of_all) log_headline(*first, run.log);
  }
  if (rows.empty())
    run.log.note("No proportion is pooled: that takes {} pairs (--min-pairs)", least_pairs);
}

}  // namespace mediant
