#pragma once

#include <span>
#include <vector>

#include "genome/variant.hpp"
#include "mr/effects.hpp"

namespace mediant::mr {

// A significant total effect of the exposure at `locus`.
struct Signal {
  Locus locus;
  double z = 0;
};

// Takes the strongest signal, discards those within `distance` base pairs, and repeats. `signals`
// are in genomic order, and so is the result, which indexes them.
std::vector<std::size_t> clump(std::span<const Signal> signals, std::int64_t distance);

struct TotalAndDirect {
  Effect total;
  double direct = missing;
};

// One minus the slope of direct on total effects through the origin, corrected for regression
// dilution by Sadler's equation 6. Missing for fewer than two pairs, or totals within their noise.
Effect pooled_proportion(std::span<const TotalAndDirect> pairs);

// Sadler's equation 7: a - b, for two proportions taken as independent.
Effect difference(Effect a, Effect b);

}  // namespace mediant::mr
