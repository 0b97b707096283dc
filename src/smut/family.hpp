#pragma once

#include <memory>
#include <optional>

#include "smut/risk_sets.hpp"

namespace mediant::smut {

// The log-likelihood l of an outcome about one linear predictor eta. Its curvature is
//   W = -l'' = diag(weight) - P'P,
// where only Cox has the second term.
struct Expansion {
  double log_likelihood = missing;
  double rounding = 0;  // a bound on its rounding error
  Vector score;
  Vector weight;
  Array weight_slope;  // d weight / d eta
  Array weight_bend;   // d^2 weight / d eta^2
  std::optional<HazardShares> shares;

  [[nodiscard]] Matrix curvature_times(View a) const;  // W A
};

// Derivatives in the dispersion kappa, all zero for a family that has none.
struct DispersionTerms {
  explicit DispersionTerms(Index samples);

  double likelihood_slope = 0, likelihood_bend = 0;
  Array score_slope, score_bend;
  Array weight_slope, weight_bend;
  Array weight_cross;  // d^2 weight / d eta d kappa
};

class Family {
 public:
  virtual ~Family() = default;

  [[nodiscard]] virtual Expansion expand(const Vector& eta, double kappa) const = 0;
  // The intercept to start from, or nothing if the model has none.
  [[nodiscard]] virtual std::optional<double> start_intercept(const Vector& offset) const = 0;
  // The size at which kappa starts to matter, or 0 if the family has none.
  [[nodiscard]] virtual double dispersion_scale() const { return 0; }
  [[nodiscard]] virtual DispersionTerms dispersion_terms(const Vector& eta,
                                                         double /*kappa*/) const {
    return DispersionTerms(eta.size());
  }
};

// For any model but the Gaussian, whose likelihood needs no approximation.
std::unique_ptr<Family> make_family(const Response& response);

}  // namespace mediant::smut
