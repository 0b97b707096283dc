#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "genome/feature.hpp"
#include "simulate/block.hpp"

namespace mediant::simulate {

// How one data set reports one variant.
struct Coverage {
  bool present = false;
  bool swapped = false;  // its effect allele is the ancestral one
  std::int32_t n = 0;
  float se = 0;         // 1 / sqrt(n)
  float frequency = 0;  // of its effect allele

  [[nodiscard]] Variant as_reported(Variant variant) const {
    if (swapped) std::swap(variant.effect_allele, variant.other_allele);
    return variant;
  }
  [[nodiscard]] float estimate(float marginal, float noise) const {
    const float beta = marginal + se * noise;
    return swapped ? -beta : beta;
  }
};

struct QtlDesign {
  Purpose purpose = Purpose::eqtl;
  std::int32_t n = 0;
  double p_reported = 1;  // weaker associations are left out
};

// One block's part of a QTL study.
struct BlockQtls {
  std::vector<Coverage> coverage;  // one a variant
  std::uint32_t first_feature = 0;
  std::vector<std::vector<Association>> features;  // the block's cis features
};

// `population` is the block's, here and below.
BlockQtls simulate_qtls(const Block& block, Population& population,
                        std::span<const CisFeature> features, const QtlDesign& design,
                        const StudyOptions& options);

// Both spans have one entry a variant.
using VisitGwas = std::function<void(std::size_t trait, std::span<const Coverage> coverage,
                                     std::span<const float> betas)>;

// Gives one block's part of each trait's GWAS, in the order of the traits.
void simulate_gwas(const Block& block, Population& population,
                   std::span<const PlacedEffects> traits, const StudyOptions& options,
                   const VisitGwas& visit);

}  // namespace mediant::simulate
