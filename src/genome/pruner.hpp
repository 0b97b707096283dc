#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "genome/panel.hpp"

namespace mediant {

// Bit k says that a variant belongs to set k.
using SetBits = std::uint64_t;
inline constexpr std::size_t sets_at_once = 64;

struct PruningLimits {
  std::size_t settled = 0;        // this many of the best are known to be free of each other
  std::size_t most = no_variant;  // once this many are kept, the rest are discarded
};

// A variant that pruning has kept in some sets.
struct Survivor {
  std::uint32_t row;
  SetBits sets;
};

// Greedy pruning by LD at one threshold. Any thread may use it.
class Pruner {
 public:
  Pruner(const Panel& panel, double r2_threshold);

  // Prunes up to 64 overlapping sets of `variants`: in each set, keeps the best remaining variant,
  // discards those with r^2 above the threshold to it, and repeats. `ranked` has the row of each
  // member of any set, best first. The variants and the survivors are in ascending order.
  [[nodiscard]] std::vector<Survivor> prune(std::span<const VariantIndex> variants,
                                            std::span<const std::uint32_t> ranked,
                                            std::vector<SetBits> membership,
                                            PruningLimits limits = {}) const;

 private:
  const Panel& panel_;
  double r_threshold_;
  // For recent variants, the last found to exceed the threshold with each: both numbers in one
  // word. A locus is pruned many times in much the same way, and this spares most repeats their
  // genotypes.
  mutable std::vector<std::atomic<std::uint64_t>> last_linked_;
  mutable std::once_flag first_use_;
};

}  // namespace mediant
