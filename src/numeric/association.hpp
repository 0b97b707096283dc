#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "numeric/tails.hpp"

namespace mediant {

struct Correlation {
  std::size_t count = 0;
  double r = missing;
  PValue p;  // two-sided, from Student's t
};

// Pearson's, over the pairs in which both values are finite.
Correlation pearson(std::span<const std::pair<double, double>> pairs);

// Fisher's exact test, two-sided: `hits` of the `size` members of a group have a property, and
// `all_hits` of `all`, the group included.
PValue fisher_exact(std::size_t hits, std::size_t size, std::size_t all_hits, std::size_t all);

}  // namespace mediant
