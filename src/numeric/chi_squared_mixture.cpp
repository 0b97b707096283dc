#include "numeric/chi_squared_mixture.hpp"

#include <algorithm>
#include <complex>
#include <numbers>
#include <vector>

// The moment generating function M(z) = prod (1 - 2 w z)^(-1/2) is inverted:
//   P = 1 / (2 pi i) * integral of M(z) exp(-z Q) / z dz,
// on a contour through the integrand's saddle point, where nothing cancels. A contour left of the
// pole at 0 gives P - 1, and is the one without cancellation when Q is below the mean.
namespace mediant {
namespace {

using Complex = std::complex<double>;

// The root of d/dz log(M(z) exp(-z Q) / z) between `low` and `high`.
double find_saddle(double statistic, std::span<const double> weights, double low, double high) {
  for (int halving = 0; halving < 48; ++halving) {
    const double z = (low + high) / 2;
    double slope = -statistic - 1 / z;
    for (const double weight : weights) slope += weight / (1 - 2 * weight * z);
    (slope > 0 ? high : low) = z;
  }
  return (low + high) / 2;
}

// sum log(1 - rate * step) for a step above the real axis, with one logarithm in place of one a
// term. Each factor turns the product clockwise by less than pi, so half turns can be counted.
Complex sum_of_logs(std::span<const double> rates, Complex step) {
  Complex sum = 0;
  double real = 1;
  double imaginary = 0;
  for (const double rate : rates) {
    const double x = 1 - rate * step.real();
    const double y = -rate * step.imag();
    const double next_real = real * x - imaginary * y;
    imaginary = real * y + imaginary * x;
    real = next_real;
    const double size = std::abs(real) + std::abs(imaginary);
    if (imaginary > 0 || size > 1e100 || size < 1e-100) {
      const double sign = imaginary > 0 ? -1 : 1;
      sum += Complex(std::log(size), sign < 0 ? -std::numbers::pi : 0);
      real *= sign / size;
      imaginary *= sign / size;
    }
  }
  return sum + std::log(Complex(real, -std::abs(imaginary)));
}

// The integral along a ray from the saddle, relative to the integrand there. The trapezoid rule
// after t = exp(s - exp(-s)) converges like exp(-2 pi (pi / 8) / spacing).
double integrate_from_saddle(double statistic, std::span<const double> rates, double saddle) {
  double curvature = 1 / (saddle * saddle);
  for (const double rate : rates) curvature += rate * rate / 2;
  const Complex ray = std::polar(1 / std::sqrt(curvature), 3 * std::numbers::pi / 8);
  constexpr double spacing = 1.0 / 14;
  double sum = 0;
  for (int node = -49; node < 1000; ++node) {
    const double s = node * spacing;
    const Complex step = ray * std::exp(s - std::exp(-s));
    const Complex term = std::exp(-sum_of_logs(rates, step) / 2.0 - step * statistic) * step /
                         (1.0 + step / saddle) * (1 + std::exp(-s));
    sum += term.imag();
    if (node > 0 && std::abs(term) < 1e-15 * std::abs(sum)) break;
  }
  return sum * spacing / std::numbers::pi;
}

}  // namespace

PValue chi_squared_mixture_tail(double statistic, std::span<const double> weights) {
  std::vector<double> scaled;
  std::ranges::copy_if(weights, std::back_inserter(scaled), [](double w) { return w > 0; });
  if (scaled.empty() || !std::isfinite(statistic)) return {};
  const double largest = std::ranges::max(scaled);
  statistic /= largest;
  if (statistic < 1e-40) return {0};
  double mean = 0;
  for (double& weight : scaled) mean += weight /= largest;

  const bool upper = statistic >= mean;
  const double leftmost = -(static_cast<double>(scaled.size()) / 2 + 1) / statistic;
  const double saddle = find_saddle(statistic, scaled, upper ? 0 : leftmost, upper ? 0.5 : 0);
  double log_height = -saddle * statistic - std::log(std::abs(saddle));
  for (double& weight : scaled) {
    log_height -= std::log1p(-2 * weight * saddle) / 2;
    weight = 2 * weight / (1 - 2 * weight * saddle);
  }
  const double log_tail = log_height + std::log(integrate_from_saddle(statistic, scaled, saddle));
  return {upper ? log_tail : std::log1p(-std::exp(log_tail))};
}

}  // namespace mediant
