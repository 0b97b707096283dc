#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "genome/variant.hpp"
#include "simulate/study_options.hpp"

namespace mediant::simulate {

// QTLs are reported this far from their feature.
inline constexpr std::uint32_t cis_distance = 1'000'000;

// A standardised causal effect of the first variant at or after a locus. The model can therefore
// be drawn whole, before any genotype exists.
struct PlacedEffect {
  Locus locus;
  double beta = 0;
};
using PlacedEffects = std::vector<PlacedEffect>;  // in genomic order

// The sum of squared effects: the variance explained if the variants were not in LD.
double explained_variance(const PlacedEffects& effects);

// A probe or a gene.
struct CisFeature {
  Locus locus;
  PlacedEffects effects;
};

// An effect of methylation on a transcript.
struct Link {
  std::uint32_t probe = 0;
  std::uint32_t gene = 0;
  double alpha_em = 0;
};

// One path from a probe through a gene to a trait. Over the paths of one probe and trait,
// total = direct + sum of alpha_em * alpha_my.
struct Chain {
  std::uint32_t trait = 0;
  Link link;
  double total = 0;
  double direct = 0;
  double alpha_my = 0;
};

// A gene's part in the cohort's outcomes.
struct CohortRole {
  double theta = 0;      // the effect of its expression
  PlacedEffects direct;  // those of its eQTLs that bypass the expression
};

struct CausalModel {
  std::vector<CisFeature> probes;  // in genomic order, as are the genes
  std::vector<CisFeature> genes;
  std::vector<PlacedEffects> traits;
  std::vector<Link> links;               // by probe and gene
  std::vector<Chain> chains;             // by trait, probe and gene
  std::vector<CohortRole> cohort_roles;  // one a gene
};

CausalModel draw_causal_model(const StudyOptions& options);

// Features first, ..., end - 1.
struct FeatureRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

// The features at most `distance` from the stretch between two loci of one chromosome.
FeatureRange features_near(std::span<const CisFeature> features, Locus from, Locus to,
                           std::uint32_t distance);

}  // namespace mediant::simulate
