#include "simulate/local_tree.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "simulate/draws.hpp"

namespace mediant::simulate {

LocalTree::LocalTree(std::size_t haplotypes, RandomStream& random)
    : nodes_(2 * haplotypes), top_(static_cast<NodeIndex>(nodes_.size() - 1)), branches_(top_) {
  std::vector<NodeIndex> lineages(haplotypes);
  std::iota(lineages.begin(), lineages.end(), 0);
  for (const NodeIndex leaf : lineages) nodes_[leaf].set = leaf;
  double time = 0;
  for (auto node = static_cast<NodeIndex>(haplotypes); node < top_; ++node) {
    const auto count = static_cast<double>(lineages.size());
    time += draw_exponential(random, count * (count - 1) / 2);
    nodes_[node] = {.time = time, .leaves = 0};
    for (NodeIndex& child : nodes_[node].children) {
      std::swap(lineages[draw_index(random, lineages.size())], lineages.back());
      child = lineages.back();
      lineages.pop_back();
      nodes_[child].parent = node;
      nodes_[node].leaves += nodes_[child].leaves;
      branches_.add_weight(child, branch_length(child));
    }
    lineages.push_back(node);
    oldest_first_.push_back({time, node});
  }
  std::ranges::reverse(oldest_first_);
  nodes_[top_] = {.time = std::numeric_limits<double>::infinity(), .children = {lineages[0], top_}};
  nodes_[lineages[0]].parent = top_;
}

double LocalTree::branch_length(NodeIndex node) const {
  const NodeIndex parent = nodes_[node].parent;
  return parent == top_ ? 0 : nodes_[parent].time - nodes_[node].time;
}

LocalTree::NodeIndex LocalTree::draw_branch(RandomStream& random) const {
  while (true) {
    const auto node = static_cast<NodeIndex>(branches_.find(random.uniform() * total_length()));
    if (node < top_ && branch_length(node) > 0) return node;
  }
}

std::size_t LocalTree::coalescences_above(double time) const {
  const auto is_above = [&](const Coalescence& event) { return event.time > time; };
  return std::ranges::partition_point(oldest_first_, is_above) - oldest_first_.begin();
}

// The hazard is the number of lineages. It only falls with time, so it bounds itself in thinning.
double LocalTree::draw_coalescence_time(double start, RandomStream& random) const {
  double time = start;
  auto bound = static_cast<double>(coalescences_above(time) + 1);
  while (true) {
    time += draw_exponential(random, bound);
    const auto hazard = static_cast<double>(coalescences_above(time) + 1);
    if (draw_event(random, hazard / bound)) return time;
    bound = hazard;
  }
}

// Of the 2k children of the k coalescences above a time, k + 1 lie below it: the lineages there.
LocalTree::NodeIndex LocalTree::draw_lineage(double time, RandomStream& random) const {
  const std::size_t above = coalescences_above(time);
  if (above == 0) return nodes_[top_].children[0];
  while (true) {
    const std::uint32_t pick = draw_index(random, 2 * above);
    const NodeIndex child = nodes_[oldest_first_[pick / 2].node].children[pick % 2];
    if (nodes_[child].time <= time) return child;
  }
}

void LocalTree::recombine(RandomStream& random) {
  const NodeIndex subtree = draw_branch(random);
  const double cut = nodes_[subtree].time + random.uniform() * branch_length(subtree);
  const double time = draw_coalescence_time(cut, random);
  const NodeIndex target = draw_lineage(time, random);
  if (target != subtree) move_subtree(subtree, target, time);
}

// Takes the subtree's parent out of the tree, and puts it back on the branch above `target`.
void LocalTree::move_subtree(NodeIndex subtree, NodeIndex target, double time) {
  const NodeIndex joint = nodes_[subtree].parent;
  const auto [first, second] = nodes_[joint].children;
  const NodeIndex sibling = first == subtree ? second : first;
  if (target == joint) target = sibling;

  const std::array changed = {subtree, joint, sibling, target};
  const std::size_t distinct = target == sibling ? 3 : 4;
  std::array<double, 4> old_lengths{};
  for (std::size_t i = 0; i < distinct; ++i) old_lengths[i] = branch_length(changed[i]);

  replace_child(joint, sibling);
  move_leaves(nodes_[subtree].leaves, nodes_[sibling].parent, nodes_[target].parent);
  replace_child(target, joint);
  move_coalescence(joint, time);
  nodes_[target].parent = joint;
  nodes_[joint].children = {subtree, target};
  nodes_[joint].leaves = nodes_[subtree].leaves + nodes_[target].leaves;
  if (target != sibling) nodes_[joint].set = unrecorded;

  for (std::size_t i = 0; i < distinct; ++i) {
    branches_.add_weight(changed[i], branch_length(changed[i]) - old_lengths[i]);
  }
}

void LocalTree::replace_child(NodeIndex old_child, NodeIndex new_child) {
  const NodeIndex parent = nodes_[old_child].parent;
  auto& children = nodes_[parent].children;
  children[children[0] == old_child ? 0 : 1] = new_child;
  nodes_[new_child].parent = parent;
}

// From the common ancestor of the two nodes upward, nothing changes.
void LocalTree::move_leaves(std::uint32_t count, NodeIndex from, NodeIndex to) {
  while (from != to) {
    const bool loses = nodes_[from].time < nodes_[to].time;
    NodeIndex& younger = loses ? from : to;
    Node& node = nodes_[younger];
    node.leaves += loses ? -count : count;
    node.set = unrecorded;
    younger = node.parent;
  }
}

void LocalTree::move_coalescence(NodeIndex node, double time) {
  Coalescence* from = oldest_first_.data() + coalescences_above(nodes_[node].time);
  while (from->node != node) ++from;
  Coalescence* to = oldest_first_.data() + coalescences_above(time);
  if (to > from) {
    to = std::copy(from + 1, to, from);
  } else {
    std::copy_backward(to, from, from + 1);
  }
  *to = {time, node};
  nodes_[node].time = time;
}

Haplotypes::Set LocalTree::record_leaves(NodeIndex node, Haplotypes& haplotypes) {
  Node& own = nodes_[node];
  if (own.set == unrecorded) {
    const Haplotypes::Set first = record_leaves(own.children[0], haplotypes);
    own.set = haplotypes.unite(first, record_leaves(own.children[1], haplotypes));
  }
  return own.set;
}

}  // namespace mediant::simulate
