#include "simulate/region.hpp"

#include <algorithm>
#include <cmath>

#include "genome/packed_genotypes.hpp"
#include "simulate/draws.hpp"
#include "simulate/local_tree.hpp"

namespace mediant::simulate {
namespace {

constexpr double generations_per_time_unit = 2 * 10'000;
// Recombinations per base pair and generation.
constexpr double background_rate = 3e-9;
constexpr double mean_hotspot_rate = 2.7e-7;
constexpr double hotspot_width = 2'000;
constexpr double mean_hotspot_gap = 58'000;
// Mutations fall more often than needed and are thinned, so that the count asked for is reached.
constexpr double mutation_surplus = 1.2;

// Moves along a region from left to right, changing the tree and recording common mutations.
class RegionWalk {
 public:
  RegionWalk(const RegionOptions& options, RandomStream& random)
      : random_(random),
        length_(options.length),
        tree_(2 * options.people, random),
        region_{{}, Haplotypes(options.people)} {
    const std::size_t haplotypes = 2 * options.people;
    fewest_carriers_ = static_cast<std::size_t>(options.maf * static_cast<double>(haplotypes)) + 1;
    most_carriers_ = haplotypes - fewest_carriers_;
    // The branches above exactly i leaves have an expected length of 2 / i in all.
    double common_length = 0;
    for (auto i = fewest_carriers_; i <= most_carriers_; ++i) {
      common_length += 2 / static_cast<double>(i);
    }
    mutation_rate_ =
        mutation_surplus * static_cast<double>(options.variants) / length_ / common_length;
  }

  [[nodiscard]] bool done() const { return position_ >= length_; }
  Region& region() { return region_; }

  void advance(double distance, double recombinations_per_generation) {
    const double end = std::min(position_ + distance, length_);
    const double rate = mutation_rate_ + generations_per_time_unit * recombinations_per_generation;
    while ((position_ += draw_exponential(random_, rate * tree_.total_length())) < end) {
      draw_event(random_, mutation_rate_ / rate) ? mutate() : tree_.recombine(random_);
    }
    position_ = end;
  }

 private:
  void mutate() {
    const LocalTree::NodeIndex branch = tree_.draw_branch(random_);
    const std::size_t carriers = tree_.leaves_below(branch);
    if (carriers < fewest_carriers_ || carriers > most_carriers_) return;
    const auto offset = static_cast<std::uint32_t>(position_);
    if (!region_.offsets.empty() && region_.offsets.back() == offset) return;
    region_.offsets.push_back(offset);
    region_.haplotypes.add_variant(tree_.record_leaves(branch, region_.haplotypes));
  }

  RandomStream& random_;
  double length_;
  LocalTree tree_;
  Region region_;
  std::size_t fewest_carriers_;
  std::size_t most_carriers_;
  double mutation_rate_;  // per base pair and unit of branch length
  double position_ = 0;
};

}  // namespace

Region simulate_region(const RegionOptions& options, RandomStream& random) {
  RegionWalk walk(options, random);
  while (!walk.done()) {
    walk.advance(draw_exponential(random, 1 / mean_hotspot_gap), background_rate);
    walk.advance(hotspot_width, draw_exponential(random, 1 / mean_hotspot_rate));
  }
  Region region = std::move(walk.region());
  std::vector<std::uint32_t> kept = draw_subset(random, region.offsets.size(), options.variants);
  region.haplotypes.keep_variants(kept);
  for (std::uint32_t& variant : kept) variant = region.offsets[variant];
  region.offsets = std::move(kept);
  return region;
}

// The gaps between lost calls are geometric, so the cost is in proportion to the number lost.
void lose_calls(std::span<std::uint8_t> rows, std::size_t people, double probability,
                RandomStream& random) {
  if (probability <= 0 || rows.empty()) return;
  const std::size_t row_size = packed_size(people);
  const std::size_t calls = rows.size() / row_size * people;
  const double rate = -std::log1p(-probability);
  const auto gap = [&] {
    return static_cast<std::size_t>(
        std::min(draw_exponential(random, rate), static_cast<double>(calls)));
  };
  for (std::size_t call = gap(); call < calls; call += 1 + gap()) {
    std::uint8_t* row = &rows[call / people * row_size];
    const std::size_t person = call % people;
    row[person / 4] &= ~(3 << 2 * (person % 4));
    set_call(row, person, Call::missing);
  }
}

}  // namespace mediant::simulate
