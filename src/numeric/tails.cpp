#include "numeric/tails.hpp"

#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <numbers>

namespace mediant {
namespace {

// gamma_q overflows harmlessly on its way to 1 for a small x and a large a.
using StayInDouble = boost::math::policies::policy<
    boost::math::policies::promote_double<false>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>>;

// Below this, library tails lose digits to subnormals, and then reach 0.
constexpr double smallest_direct_tail = 1e-280;

// log Q(a, x) for x >> a, from Legendre's continued fraction
//   Q = x^a e^-x / Gamma(a) / (x + 1 - a - 1(1 - a) / (x + 3 - a - 2(2 - a) / ...)).
double log_far_gamma_tail(double a, double x) {
  if (std::isinf(x)) return -x;
  double remainder = 0;
  for (int k = 60; k > 0; --k) remainder = k * (k - a) / (x + 2 * k + 1 - a - remainder);
  return a * std::log(x) - x - boost::math::lgamma(a, StayInDouble()) -
         std::log(x + 1 - a - remainder);
}

}  // namespace

PValue two_sided_normal(double z) {
  const double p = std::erfc(std::abs(z) / std::numbers::sqrt2);
  return {p < smallest_direct_tail ? log_far_gamma_tail(0.5, z * z / 2) : std::log(p)};
}

double two_sided_quantile(PValue p) {
  if (!p.below(smallest_direct_tail)) {
    return std::numbers::sqrt2 * boost::math::erfc_inv(p.value(), StayInDouble());
  }
  // Newton's method, with d log p / dz = -(z + 1/z) to the order that matters out here.
  double z = std::sqrt(-2 * p.log);
  for (int step = 0; step < 5; ++step) z += (two_sided_normal(z).log - p.log) / (z + 1 / z);
  return z;
}

PValue chi_squared_tail(double statistic, double degrees_of_freedom) {
  if (std::isnan(statistic) || !(degrees_of_freedom > 0)) return {};
  if (statistic <= 0) return {0};
  const double a = degrees_of_freedom / 2;
  const double x = statistic / 2;
  const double p = std::isinf(x) ? 0 : boost::math::gamma_q(a, x, StayInDouble());
  return {p < smallest_direct_tail ? log_far_gamma_tail(a, x) : std::log(p)};
}

}  // namespace mediant
