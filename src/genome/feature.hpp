#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "genome/variant.hpp"

namespace mediant {

// What a QTL study measures: a methylation probe, a transcript, a protein.
struct Feature {
  std::string id;
  std::string name;  // the gene's symbol, or empty
  Locus locus;
};

// One variant's effect on one feature. Without default values, a long list is quick to make.
struct Association {
  VariantIndex variant;
  float beta;
  float se;
};

// Whether two rows for one variant say the same, but for rounding.
bool are_copies(const auto& a, const auto& b) {
  constexpr double rounding = 1e-5;
  return std::abs(a.beta - b.beta) <= rounding * std::abs(a.beta + b.beta) &&
         std::abs(a.se - b.se) <= rounding * (a.se + b.se);
}

// Sorts by variant and leaves one of each set of copies. Rows that conflict are all taken out, and
// returned.
std::vector<Association> resolve_repeats(std::vector<Association>& associations);

}  // namespace mediant
