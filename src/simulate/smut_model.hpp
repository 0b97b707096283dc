#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "numeric/random.hpp"
#include "smut/types.hpp"

// The simulation in section 3 of Zhong et al.:
//   mediator = 1 + G beta + covariates + N(0, 1)
//   eta      = theta mediator + G gamma + covariates + hidden_theta (a second such mediator).
namespace mediant::simulate {

// The people from whom each study is drawn: a row of minor-allele dosages for each variant.
using GenotypePool = std::vector<std::vector<float>>;

// Fills missing calls with the mean, and counts the rarer allele. Some call must be present.
void code_minor_allele(std::vector<float>& dosages);

// 2,891 variants with MAF above 1% in 1 Mb, as in the paper, under the coalescent.
inline constexpr std::size_t simulated_pool_variants = 2891;
GenotypePool simulate_pool(std::size_t people, std::size_t variants, RandomStream& random);

struct SmutModel {
  std::string type = "binary";
  std::string scenario = "sparse";
  std::size_t n = 0;
  std::size_t shared_snps = 0;    // act on the mediator and the outcome
  std::size_t mediator_snps = 0;  // on the mediator alone
  std::size_t outcome_snps = 0;   // on the outcome alone
  std::size_t null_snps = 0;
  // 0 draws the variants and their effects afresh for each study; another number names one draw.
  std::size_t effect_draw = 0;
  double mixture_share = 0;  // of effects whose SD is `mixture_scale` times the others'
  double mixture_scale = 3;
  double hidden_theta = 0;
  double count_size = 10;
  double c_gamma = 0.2;
  double c_beta = 0.6;
  double theta = 0.1;

  // With the sizes of the paper's Table 1.
  static SmutModel of_scenario(const std::string& type, const std::string& scenario);

  [[nodiscard]] std::size_t snps() const {
    return shared_snps + mediator_snps + outcome_snps + null_snps;
  }
  [[nodiscard]] smut::Model outcome_model() const;
  // Models that agree in this have the same genotypes and covariates in each replicate.
  [[nodiscard]] auto sampling() const { return std::tuple(n, snps(), effect_draw); }
};

// Names one study's random numbers, which are the same under every model.
struct Replicate {
  std::uint64_t seed = 1;
  std::uint32_t index = 0;
};

struct StudySample {
  GenotypePool dosages;  // the shared variants, then the mediator's, the outcome's and the rest
  smut::Matrix covariates;
  smut::Vector covariate_effect;
};

// People are drawn without replacement, and with it once the pool runs out.
StudySample draw_sample(const GenotypePool& pool, const SmutModel& model, Replicate replicate);

struct StudyPhenotypes {
  smut::Vector mediator;
  smut::Response response;
};

StudyPhenotypes draw_phenotypes(const StudySample& sample, const SmutModel& model,
                                Replicate replicate);

}  // namespace mediant::simulate
