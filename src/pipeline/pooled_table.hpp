#pragma once

#include <span>
#include <string>
#include <vector>

#include "mr/effects.hpp"
#include "pipeline/run.hpp"

namespace mediant {

// What pooling needs of a lead pair.
struct PoolablePair {
  std::string status;
  mr::Effect total;
  double direct = missing;
  double direct_top = missing;
  std::vector<std::string> groups;  // its group in each grouping; empty for none
};

struct PooledRow {
  std::string by;  // the grouping
  std::string group;
  std::string_view set;
  std::size_t pairs = 0;
  mr::Effect proportion;
};

// The proportion in each set of all pairs, and of each group of each grouping, where there are
// enough pairs.
std::vector<PooledRow> pool_groups(std::span<const PoolablePair> pairs,
                                   const std::vector<std::string>& groupings,
                                   std::size_t least_pairs);

// Writes PREFIX.pooled.tsv and PREFIX.comparisons.tsv, and logs the headline.
void write_pooled(std::span<const PooledRow> rows, std::size_t least_pairs, Run& run);

}  // namespace mediant
