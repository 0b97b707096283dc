#pragma once

#include <cmath>
#include <limits>

namespace mediant {

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

// A probability held as its natural logarithm, so that it never underflows to 0.
struct PValue {
  double log = missing;

  [[nodiscard]] double value() const { return std::exp(log); }
  [[nodiscard]] bool below(double threshold) const { return log < std::log(threshold); }
};

// P(|Z| > |z|) for a standard normal Z.
PValue two_sided_normal(double z);

// The z >= 0 whose two-sided normal p-value is p, for 0 < p <= 1.
double two_sided_quantile(PValue p);

// P(X > statistic) for X ~ chi-squared. Missing unless the degrees of freedom are positive.
PValue chi_squared_tail(double statistic, double degrees_of_freedom);

}  // namespace mediant
