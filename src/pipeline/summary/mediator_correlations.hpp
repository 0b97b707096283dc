#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <vector>

#include "genome/feature.hpp"

namespace mediant {

// Phenotypic correlations between mediators, from the user's table: three columns (two IDs and r),
// or a square matrix. Pairs that it lacks count as uncorrelated.
class MediatorCorrelations {
 public:
  // Without a path, there are none. A table that has no pair of `mediators` is an error.
  MediatorCorrelations(const std::string& path, std::span<const Feature> mediators);

  [[nodiscard]] bool given() const { return !correlations_.empty(); }
  // Of the exposure, taken as uncorrelated, and these mediators: a square matrix of one more row.
  [[nodiscard]] std::vector<double> matrix(std::span<const Feature* const> mediators) const;

 private:
  absl::flat_hash_map<std::pair<std::string, std::string>, double> correlations_;
};

}  // namespace mediant
