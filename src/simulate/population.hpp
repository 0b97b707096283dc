#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "genome/variant.hpp"
#include "numeric/random.hpp"
#include "simulate/haplotypes.hpp"

namespace mediant::simulate {

// A causal effect, in standard deviations of the feature per standard deviation of the dosage.
struct VariantEffect {
  VariantIndex variant = 0;
  double beta = 0;
};
using JointEffects = std::vector<VariantEffect>;

// What causal effects come to in a set of people. R is the correlation matrix of the variants over
// their haplotypes; a variant that does not vary among them has no effect and shows none.
class Population {
 public:
  explicit Population(Haplotypes haplotypes);

  [[nodiscard]] const Haplotypes& haplotypes() const { return haplotypes_; }
  // Of the derived allele.
  [[nodiscard]] std::span<const double> frequencies() const { return frequencies_; }

  // For each feature and person, sum_j beta_j (dosage_j - 2 p_j) / sqrt(2 p_j (1 - p_j)).
  std::vector<std::vector<double>> genetic_values(std::span<const JointEffects> features);

  using VisitStatistics = std::function<void(std::size_t feature, std::span<const float> marginal,
                                             std::span<const float> noise)>;
  // Gives each feature's marginal effects R beta, and a draw from N(0, R), one number a variant.
  // A study of n people would estimate marginal + noise / sqrt(n).
  void draw_statistics(std::span<const JointEffects> features, RandomStream& random,
                       const VisitStatistics& visit);

 private:
  using Batch = Lanes<float>;
  static constexpr std::size_t batch_size = Batch{}.size();

  // With X the rows of H centred and scaled to length 1, R = X X'. The work is done on `sets_`, a
  // feature to a lane.
  void load_scores(std::span<const JointEffects> batch);      // X' beta, but for a constant
  void load_noise(std::size_t lanes, RandomStream& random);   // independent N(0, 1)
  void project(std::size_t lanes, std::vector<float>& rows);  // X times what was loaded
  [[nodiscard]] std::array<double, batch_size> loaded_totals() const;

  Haplotypes haplotypes_;
  std::vector<double> frequencies_;
  std::vector<double> inverse_lengths_;  // of the centred rows of H
  std::vector<Batch> sets_;
};

}  // namespace mediant::simulate
