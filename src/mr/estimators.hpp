#pragma once

#include <optional>
#include <span>
#include <vector>

#include "genome/ld.hpp"
#include "mr/effects.hpp"

// Mendelian randomization with correlated instruments. Throughout, D is the n x n LD matrix of the
// instruments, which must be positive definite, and each column holds their n effects on one thing.
namespace mediant::mr {

// Cochran's Q: the least generalized residual sum of squares under the covariance D o (s_y s_y').
struct Heterogeneity {
  double q = missing;
  double degrees_of_freedom = 0;

  [[nodiscard]] PValue p() const { return chi_squared_tail(q, degrees_of_freedom); }
};

struct UnivariableFit {
  Effect effect;
  Heterogeneity heterogeneity;
};

// Sadler's equations 1 and 2, for one instrument or more.
UnivariableFit ivw(const LdMatrix& ld, std::span<const Effect> exposure,
                   std::span<const Effect> outcome);

// The same for one outcome or more, which share the work on D.
std::vector<UnivariableFit> ivw_of_each(const LdMatrix& ld, std::span<const Effect> exposure,
                                        std::span<const std::span<const Effect>> outcomes);

struct MultivariableFit {
  std::vector<Effect> effects;  // one for each exposure
  Heterogeneity heterogeneity;
};

// Sadler's equation 3, with standard errors by the delta method for independent samples. Needs two
// instruments more than exposures. Gives nothing if the exposures' effects are collinear.
std::optional<MultivariableFit> mvmr(const LdMatrix& ld, std::span<const Column> exposures,
                                     std::span<const Effect> outcome);

// Sanderson's conditional F of the first exposure given the others. `correlation` is the k x k
// phenotypic correlation of the exposures; empty stands for the identity.
double conditional_f(std::span<const Column> exposures, std::span<const double> correlation = {});

}  // namespace mediant::mr
