#pragma once

#include <span>
#include <vector>

#include "smut/types.hpp"

namespace mediant::smut {

// One variant's copies of an allele in each sample, from 0 to 2, and NaN where missing.
using Dosages = std::span<const float>;

struct VariantLimits {
  double least_maf = 0;
  double missing_share = 0.15;  // a variant is dropped at this share of missing calls or more
};

enum class Exclusion { none, missing_calls, constant, rare };

struct VariantSummary {
  Exclusion exclusion = Exclusion::none;
  double mean = 0;

  [[nodiscard]] double maf() const { return std::max(0.0, std::min(mean, 2 - mean) / 2); }
};

// Among the samples at `rows`.
VariantSummary summarise(Dosages dosages, std::span<const Index> rows, const VariantLimits& limits);

// SKAT weighs a variant by the Beta(a, b) density at its minor allele frequency.
struct BetaWeights {
  double a = 1;
  double b = 1;

  [[nodiscard]] bool flat() const { return a == 1 && b == 1; }
};

// The variants of a set that pass the limits in some samples. The dosages must outlive it.
class UsableVariants {
 public:
  UsableVariants(std::span<const Dosages> variants, std::vector<Index> rows,
                 const VariantLimits& limits);

  [[nodiscard]] Index size() const { return std::ssize(variants_); }
  [[nodiscard]] UsableVariants subset(std::span<const Index> indices) const;

  // The centred dosages G, with the mean for a missing call: n x q.
  [[nodiscard]] Matrix centred() const;
  // A matrix Z with Z Z' = G D^2 G', for D the weights, and one column for identical variants.
  [[nodiscard]] Matrix merged(BetaWeights weights = {}) const;

 private:
  struct Variant {
    Dosages dosages;
    VariantSummary summary;
  };
  void fill(const Variant& variant, double* column) const;

  std::vector<Index> rows_;
  std::vector<Variant> variants_;
};

}  // namespace mediant::smut
