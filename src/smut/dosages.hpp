#pragma once

#include <span>
#include <variant>
#include <vector>

#include "smut/variant_matrix.hpp"

namespace mediant::smut {

// One variant's copies of an allele in each sample, from 0 to 2, and NaN where missing.
using Dosages = std::variant<std::span<const float>, const HardCalls*>;

// Owns a variant's dosages, in two bits each if they are whole.
class StoredDosages {
 public:
  explicit StoredDosages(std::span<const float> dosages);

  [[nodiscard]] Dosages view() const { return calls_ ? Dosages(&*calls_) : Dosages(fractional_); }

 private:
  std::optional<HardCalls> calls_;
  std::vector<float> fractional_;
};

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

VariantSummary summarise(Dosages dosages, const VariantLimits& limits);
// Among the samples at `rows`.
VariantSummary summarise(std::span<const float> dosages, std::span<const Index> rows,
                         const VariantLimits& limits);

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
  // It stays in two bits a call if no dosage is fractional.
  [[nodiscard]] SharedVariants merged(BetaWeights weights = {},
                                      ProductMemory* memory = nullptr) const;

 private:
  struct Variant {
    std::shared_ptr<const HardCalls> calls;  // at the rows, if they are whole there
    std::span<const float> dosages;          // otherwise, in all samples
    VariantSummary summary;
  };
  // A variant, by index, and the sum of its copies' squared weights.
  using Weighted = std::pair<Index, double>;

  [[nodiscard]] std::vector<Weighted> distinct(BetaWeights weights) const;
  [[nodiscard]] Matrix expand(const std::vector<Weighted>& columns) const;

  std::vector<Index> rows_;
  std::vector<Variant> variants_;
};

}  // namespace mediant::smut
