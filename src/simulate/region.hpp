#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "numeric/random.hpp"
#include "simulate/haplotypes.hpp"

namespace mediant::simulate {

struct RegionOptions {
  std::size_t people = 1000;  // at least 1
  std::uint32_t length = 1'000'000;
  std::size_t variants = 2800;  // a region whose genealogy is shallow may have fewer
  double maf = 0.01;            // every variant is more common than this, which is below 0.5
};

struct Region {
  std::vector<std::uint32_t> offsets;  // of the variants: increasing, and below the length
  Haplotypes haplotypes;
};

// Common variants under the coalescent with recombination, in a population of constant effective
// size 10,000. The recombination rate averages 1.2 cM/Mb, three quarters of it in hotspots.
Region simulate_region(const RegionOptions& options, RandomStream& random);

// Makes each call in the rows of a .bed file missing with the given probability, which is below 1.
void lose_calls(std::span<std::uint8_t> rows, std::size_t people, double probability,
                RandomStream& random);

}  // namespace mediant::simulate
