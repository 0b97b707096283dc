#include "pipeline/pooled_table.hpp"

#include <array>
#include <map>

#include "io/table_writer.hpp"
#include "mr/pooling.hpp"

namespace mediant {
namespace {

constexpr double z_of_95_percent = 1.959963984540054;

struct PairSet {
  std::string_view name;
  bool with_unmediated;
  double PoolablePair::*direct;
};
constexpr std::array pair_sets = {PairSet{"detectable", false, &PoolablePair::direct},
                                  PairSet{"overall", true, &PoolablePair::direct},
                                  PairSet{"top", false, &PoolablePair::direct_top}};

void describe_pooled(Record& record, const PooledRow& row) {
  record("group", row.group);
  record("set", row.set);
  record("n_pairs", row.pairs);
  record("mp", row.proportion.beta);
  record("se_mp", row.proportion.se);
  record("mp_lower", row.proportion.beta - z_of_95_percent * row.proportion.se);
  record("mp_upper", row.proportion.beta + z_of_95_percent * row.proportion.se);
  record("by", row.by);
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

std::vector<PooledRow> pool_groups(std::span<const PoolablePair> pairs,
                                   const std::vector<std::string>& groupings,
                                   std::size_t least_pairs) {
  std::vector<PooledRow> rows;
  const auto add_group = [&](const std::string& by, const std::string& group,
                             const std::vector<const PoolablePair*>& members) {
    for (const PairSet& set : pair_sets) {
      std::vector<mr::TotalAndDirect> effects;
      for (const PoolablePair* pair : members) {
        const bool belongs =
            pair->status == "ok" || (set.with_unmediated && pair->status == "no_mediator");
        if (belongs && pair->total.known() && !std::isnan(pair->*set.direct))
          effects.push_back({pair->total, pair->*set.direct});
      }
      if (effects.size() >= least_pairs)
        rows.push_back({by, group, set.name, effects.size(), mr::pooled_proportion(effects)});
    }
  };
  std::vector<const PoolablePair*> all;
  for (const PoolablePair& pair : pairs) all.push_back(&pair);
  add_group("all", "all", all);
  for (std::size_t grouping = 0; grouping < groupings.size(); ++grouping) {
    std::map<std::string, std::vector<const PoolablePair*>> groups;
    for (const PoolablePair& pair : pairs) {
      if (!pair.groups[grouping].empty()) groups[pair.groups[grouping]].push_back(&pair);
    }
    for (const auto& [group, members] : groups) add_group(groupings[grouping], group, members);
  }
  return rows;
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
