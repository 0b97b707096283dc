#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "smut/design.hpp"
#include "smut/family.hpp"
#include "smut/kernel.hpp"

// Zhong's "adapted LASSO" for the outcome model, against which the mixed model is compared. It
// serves binary, count and survival outcomes.
namespace mediant::simulate {

// Centres each column and scales it to a mean square of 1. A constant one becomes 0.
smut::Matrix standardised(smut::Matrix columns);

// Minimises -l(a + X b) / n + penalty |b|_1 by proximal Newton steps, each fit starting from the
// last. Counts are taken to be Poisson.
class Lasso {
 public:
  Lasso(smut::View x, const smut::Response& response);

  // The least penalty that leaves every coefficient at 0.
  [[nodiscard]] double largest_penalty() const { return largest_penalty_; }

  // Stops when no optimality condition is off by more than `tolerance` times the penalty.
  void fit(double penalty, double tolerance);

  [[nodiscard]] smut::Vector coefficients() const { return b_.tail(b_.size() - 1); }
  [[nodiscard]] smut::Vector predict(smut::View x) const;
  [[nodiscard]] double log_likelihood() const { return expansion_.log_likelihood; }

 private:
  bool step(const std::vector<smut::Index>& active, double penalty, double slack);
  void move_to(smut::Vector b, smut::Expansion expansion);

  smut::Matrix x_;  // with the intercept first
  std::unique_ptr<smut::Family> family_;
  smut::Vector b_;
  smut::Expansion expansion_;
  smut::Vector gradient_;  // of l / n
  double largest_penalty_ = 0;
};

// The coefficients at the penalty with the best cross-validated likelihood. Row i is in fold
// i mod `folds`. Penalties fall by a fifth at a time, until three in a row are no better.
smut::Vector cross_validated_lasso(const smut::Matrix& x, const smut::Response& response,
                                   std::size_t folds);

struct ThetaTest {
  double theta = missing;
  PValue p;                  // missing if the fit fails
  smut::Index variants = 0;  // in the outcome model
};

// Selects among the variants, with the mediator and covariates penalised alike, and then fits those
// selected, the covariates and the mediator without a penalty, for Wald's test. The kernel is that
// of the variants.
ThetaTest test_after_lasso(const smut::Kernel& kernel, smut::View variants, smut::View covariates,
                           const smut::Vector& mediator, const smut::Response& response,
                           std::size_t folds);

}  // namespace mediant::simulate
