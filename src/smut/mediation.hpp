#pragma once

#include <optional>

#include "smut/dosages.hpp"
#include "smut/likelihood_ratio.hpp"
#include "smut/share.hpp"

namespace mediant::smut {

struct TestOptions {
  VariantLimits limits;
  BetaWeights skat_weights;
  std::optional<double> eqtl_fdr;  // keeps only the mediator's eQTLs in the outcome model
  bool approximate = false;
  bool corrected = true;  // adds the corrected test and the mediated share to the published ones
  SearchOptions search;
  ProductMemory* memory = nullptr;  // for a scan of overlapping sets
};

struct MediationTest {
  Status status = Status::ok;
  Index samples = 0;
  Index variants = 0;         // in the outcome model
  Index tested_variants = 0;  // in SKAT, which always has the whole set
  PValue p_beta;
  OutcomeTest outcome;
  PValue p_iut;            // the larger of p_beta and outcome.p
  PValue p_iut_corrected;  // and of p_beta and outcome.p_corrected
  MediatedShare share;     // of a continuous outcome
};

struct JointTests {
  std::vector<MediationTest> each;  // given the other mediators
  // Its outcome test and share are of all the mediators together. It has no p_beta: one mediator
  // may have an eQTL and another an effect. So each p_iut is Bonferroni's over the mediators'.
  MediationTest joint;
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
  friend class PreparedMediators;

  TestOptions options_;
  UsableVariants variants_;
  Design design_;
  std::optional<Kernel> flat_;
  std::optional<Kernel> weighted_;
};

// One or several mediators (n x k) of a set, made ready once for any number of outcomes. The set
// must outlive it.
class PreparedMediators {
 public:
  PreparedMediators(const PreparedSet& set, Matrix mediators);

  // One of the mediators, given the others.
  [[nodiscard]] MediationTest test(Index mediator, const Response& response) const;
  [[nodiscard]] JointTests test_jointly(const Response& response) const;

 private:
  Status prepare();
  [[nodiscard]] const Kernel& direct_kernel() const;
  // With the mediators in this order, and the last `tested` of them left out of the null model.
  [[nodiscard]] MediationTest test_last(const std::vector<Index>& order, Index tested,
                                        const Response& response) const;

  const PreparedSet& set_;
  Matrix mediators_;
  std::vector<PValue> p_beta_;
  Index variants_;  // in the outcome model
  std::optional<Kernel> of_eqtls_;
  std::optional<EqtlSignals> signals_;
  Status status_;
};

}  // namespace mediant::smut
