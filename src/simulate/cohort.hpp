#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "simulate/block.hpp"
#include "simulate/outcomes.hpp"

namespace mediant::simulate {

// What one block's variants add, person by person.
struct BlockValues {
  std::uint32_t first_gene = 0;
  std::vector<std::vector<double>> expression;  // of the block's cis genes
  std::vector<double> direct;                   // to the outcomes' linear predictor
};

BlockValues cohort_values(const Block& block, const CausalModel& model);

// Four outcomes that share one linear predictor.
struct Outcomes {
  double continuous = 0;
  bool binary = false;
  std::int64_t count = 0;
  FollowUp survival;
};

// Builds up the people of a cohort as the blocks go by, holding only the genes in progress:
//   expression_g = genetic value + covariates' effect + noise
//   eta = sum_g theta_g expression_g + direct effects + covariates' effect.
class Cohort {
 public:
  Cohort(const CausalModel& model, const StudyOptions& options);

  [[nodiscard]] std::span<const Covariates> covariates() const { return covariates_; }

  void add(const BlockValues& values);

  // The gene's expression. Call this once for each gene, after adding all blocks near it.
  std::vector<double> finish_gene(std::uint32_t gene);

  // After the last gene.
  std::vector<Outcomes> draw_outcomes();

 private:
  const CausalModel& model_;
  RandomStream random_;
  std::vector<Covariates> covariates_;
  std::vector<double> eta_;
  std::map<std::uint32_t, std::vector<double>> genetic_values_;
};

}  // namespace mediant::simulate
