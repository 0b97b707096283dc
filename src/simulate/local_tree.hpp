#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "numeric/random.hpp"
#include "simulate/haplotypes.hpp"
#include "simulate/weighted_choice.hpp"

namespace mediant::simulate {

// The genealogy at one position of a chromosome, which recombination changes as in the SMC' model
// of Marjoram and Wall. Time runs backward in units of 2N generations, so two lineages coalesce at
// rate 1. A branch is named by the node at its lower end.
class LocalTree {
 public:
  using NodeIndex = std::uint32_t;

  // Draws Kingman's coalescent for two or more haplotypes.
  LocalTree(std::size_t haplotypes, RandomStream& random);

  [[nodiscard]] double total_length() const { return branches_.total(); }
  [[nodiscard]] std::uint32_t leaves_below(NodeIndex node) const { return nodes_[node].leaves; }

  // In proportion to its length.
  NodeIndex draw_branch(RandomStream& random) const;

  // Cuts the tree at a uniform point, and lets the lineage below it coalesce again.
  void recombine(RandomStream& random);

  // The leaves below the node as a set of `haplotypes`, which must be the same in every call.
  // Only the sets that have changed since an earlier call are added.
  Haplotypes::Set record_leaves(NodeIndex node, Haplotypes& haplotypes);

 private:
  static constexpr Haplotypes::Set unrecorded = -1;

  struct Node {
    double time = 0;
    NodeIndex parent = 0;
    std::array<NodeIndex, 2> children{};
    std::uint32_t leaves = 1;
    Haplotypes::Set set = unrecorded;
  };
  struct Coalescence {
    double time;
    NodeIndex node;
  };

  [[nodiscard]] double branch_length(NodeIndex node) const;
  [[nodiscard]] std::size_t coalescences_above(double time) const;
  double draw_coalescence_time(double start, RandomStream& random) const;
  NodeIndex draw_lineage(double time, RandomStream& random) const;

  void move_subtree(NodeIndex subtree, NodeIndex target, double time);
  void replace_child(NodeIndex old_child, NodeIndex new_child);
  void move_leaves(std::uint32_t count, NodeIndex from, NodeIndex to);
  void move_coalescence(NodeIndex node, double time);

  std::vector<Node> nodes_;  // the leaves, the coalescences, and `top_`
  NodeIndex top_;            // at infinite time, with the root as its first child
  std::vector<Coalescence> oldest_first_;
  WeightedChoice branches_;
};

}  // namespace mediant::simulate
