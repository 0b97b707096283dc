#include "pipeline/pool_run.hpp"

#include "pipeline/pair_table.hpp"
#include "pipeline/pooled_table.hpp"

namespace mediant {

void run_pool(const PoolOptions& options, Run& run) {
  PairTable table(options.tables, {"exposure", "outcome"},
                  {"beta_total", "se_total", "beta_direct"});
  if (!options.annotation.empty()) table.annotate(options.annotation, run.log);
  std::vector<std::string> groupings;
  for (const std::string& name : options.by) groupings.push_back(table.column(name));
  if (groupings.empty()) groupings = {"outcome", "category"};

  std::vector<PoolablePair> pairs;
  for (const PairTable::Entry& entry : table.entries) {
    PoolablePair& pair =
        pairs.emplace_back(PoolablePair{entry.contains("status") ? entry.text("status") : "ok",
                                        {entry.number("beta_total"), entry.number("se_total")},
                                        entry.number("beta_direct"),
                                        entry.number("beta_direct_top")});
    for (const std::string& grouping : groupings) pair.groups.push_back(entry.text(grouping));
  }
  run.log.note("{} pairs read", pairs.size());
  write_pooled(pool_groups(pairs, groupings, options.least_pairs), options.least_pairs, run);
}

}  // namespace mediant
