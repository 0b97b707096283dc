#include "pipeline/pooled_table.hpp"

#include <map>

#include "mr/pooling.hpp"

namespace mediant {
namespace {

constexpr double z_of_95_percent = 1.959963984540054;

void describe_pooled(Record& record, const PooledRow& row) {
  record("group", row.group);
  describe_proportion(record, row);
  record("by", row.by);
  record("mean_pair_mp", row.mean_pair_proportion);
  record("mean_n_mediators", row.mean_mediators);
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
    for (const std::string& grouping : groupings) pair.groups.push_back(entry.text(grouping));
  }
  return pairs;
}

PooledRow pool_set(std::span<const PoolablePair> pairs, const PairSet& set,
                   std::size_t least_pairs) {
  std::vector<mr::TotalAndDirect> effects;
  double proportions = 0;
  double mediators = 0;
  for (const PoolablePair& pair : pairs) {
    const bool belongs =
        pair.status == "ok" || (set.with_unmediated && pair.status == "no_mediator");
    if (!belongs || !std::isfinite(pair.total.z()) || std::isnan(pair.*set.direct)) continue;
    effects.push_back({pair.total, pair.*set.direct});
    proportions += 1 - pair.*set.direct / pair.total.beta;
    mediators += pair.mediators;
  }
  const auto count = static_cast<double>(effects.size());
  return {set.name, effects.size(),
          effects.size() >= least_pairs ? mr::pooled_proportion(effects) : mr::Effect(),
          proportions / count, mediators / count};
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
  record("mp_lower", row.proportion.beta - z_of_95_percent * row.proportion.se);
  record("mp_upper", row.proportion.beta + z_of_95_percent * row.proportion.se);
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
    if (!of_all) continue;
    const auto [mp, se] = first->proportion;
    run.log.note("Mediation proportion, {}: {:.3f} (95% interval {:.3f} to {:.3f}) over {} pairs",
                 first->set, mp, mp - z_of_95_percent * se, mp + z_of_95_percent * se,
                 first->pairs);
  }
  if (rows.empty())
    run.log.note("No proportion is pooled: that takes {} pairs (--min-pairs)", least_pairs);
}

}  // namespace mediant
