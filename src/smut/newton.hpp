#pragma once

#include <vector>

#include "smut/laplace.hpp"

namespace mediant::smut {

// The last point at which the likelihood was evaluated, and the short step from it to the maximum.
struct Summit {
  Mode mode;
  LocalModel local;
  bool converged = false;
  Vector step;
  double gain = 0;

  [[nodiscard]] Vector parameters() const { return mode.parameters + step; }
  [[nodiscard]] double log_likelihood() const { return local.log_likelihood + gain; }
};

struct ClimbOptions {
  Index fixed_effects;  // how many of them may move
  bool hold_sigma2 = false;
  // On g'H^-1 g, the squared distance to the maximum in standard errors.
  double tolerance;
};

// The likelihood and its derivatives at some parameters, or nothing if it is not finite.
std::optional<Summit> start_at(const Laplace& laplace, const Vector& parameters, const Mode* near);

// Whether the variants give the linear predictor a variance above 300. They then separate the
// outcome, and the approximation is left with spurious maxima.
bool has_run_away(const Laplace& laplace, const Summit& summit);

// Newton's method within sigma2 >= 0 and kappa >= 0. It never ends below its start.
Summit climb(const Laplace& laplace, Summit start, const ClimbOptions& options);

// The variance of the last parameter from the observed information, with a variance parameter that
// is at 0 held there. NaN if the information is not positive definite.
double last_parameter_variance(const Laplace& laplace, const Summit& summit);

}  // namespace mediant::smut
