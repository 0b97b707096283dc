#include "pipeline/summary/pool_run.hpp"

#include <algorithm>

#include "pipeline/pair_table.hpp"
#include "pipeline/summary/pooled_table.hpp"

namespace mediant {

void run_pool(const PoolOptions& options, Run& run) {
  PairTable table = read_mediation_tables(options.tables);
  std::vector<std::string> groupings = options.by;
  if (groupings.empty()) groupings = {"outcome", "category"};
  if (!options.annotation.empty()) table.annotate(options.annotation, groupings, run.log);
  std::ranges::transform(options.by, groupings.begin(),
                         [&](const std::string& name) { return table.column(name); });

  const std::vector<PoolablePair> pairs = poolable_pairs(table, groupings);
  run.log.note("{} pairs read", pairs.size());
  write_pooled(pool_groups(pairs, groupings, options.least_pairs), options.least_pairs, run);
}

}  // namespace mediant
