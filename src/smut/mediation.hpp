#pragma once

#include <optional>

#include "smut/dosages.hpp"
#include "smut/likelihood_ratio.hpp"

namespace mediant::smut {

struct TestOptions {
  VariantLimits limits;
  BetaWeights skat_weights;
  std::optional<double> eqtl_fdr;  // keeps only the mediator's eQTLs in the outcome model
  bool approximate = false;
};

struct MediationTest {
  Status status = Status::ok;
  Index samples = 0;
  Index variants = 0;         // in the outcome model
  Index tested_variants = 0;  // in SKAT, which always has the whole set
  PValue p_beta;
  OutcomeTest outcome;
  PValue p_iut;  // the larger of the two
};

// A set of variants and the covariates in one group of samples, made ready once for any number of
// mediators and outcomes. Threads may share it. The dosages must outlive it.
class PreparedSet {
 public:
  // `rows` are the samples' places in the dosages; the covariates have a row for each of them.
  PreparedSet(std::span<const Dosages> variants, std::vector<Index> rows, View covariates,
              const TestOptions& options);

  // Zhong's intersection-union test of whether the mediator carries the set's effect.
  [[nodiscard]] MediationTest test(const Vector& mediator, const Response& response) const;

 private:
  TestOptions options_;
  UsableVariants variants_;
  Design design_;
  std::optional<Kernel> flat_;
  std::optional<Kernel> weighted_;
};

}  // namespace mediant::smut
