#pragma once

#include <span>
#include <vector>

#include "pipeline/lead_pair.hpp"
#include "pipeline/pooled_table.hpp"

// Sadler's sensitivity analyses, each a pooled proportion beside the main one.
namespace mediant {

// A lead pair as each analysis sees it. The status is empty where an analysis leaves it out.
std::vector<PoolablePair> analyse_sensitivity(const LeadPair& pair, const MediationRow& main,
                                              const mr::MediationOptions& options);

// Writes PREFIX.sensitivity.tsv from the results above, one for each lead pair.
void write_sensitivity(std::span<const std::vector<PoolablePair>> pairs, std::size_t least_pairs,
                       Run& run);

PoolablePair poolable(const MediationRow& row);

}  // namespace mediant
