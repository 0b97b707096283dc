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

// The root of d/dz log(M(z) exp(-z Q) / z) between `low` and `high`, by Newton's steps where they
// stay between those. Any contour gives the same integral, so it need only be near.
double find_saddle(double statistic, const Spectrum& weights, double low, double high) {
  double z = (low + high) / 2;
  for (int iteration = 0; iteration < 100; ++iteration) {
    const Spectrum::Shrunk sums = weights.shrunk(-2 * z);
    const double slope = sums.sum - statistic - 1 / z;
    const double curvature = 2 * sums.sum_of_squares + 1 / (z * z);
    if (slope * slope < 1e-4 * curvature) break;
    (slope > 0 || (std::isnan(slope) && z > 0) ? high : low) = z;
    const double next = z - slope / curvature;
    z = low < next && next < high ? next : (low + high) / 2;
  }
  return z;
}

// The trapezoid rule after t = exp(s - exp(-s)), which converges like exp(-2 pi (pi / 8) /
// spacing).
struct Node {
  double t;
  double weight;
};

std::vector<Node> nodes_on_ray() {
  constexpr double spacing = 1.0 / 11;
  std::vector<Node> nodes;
  for (int node = -35; node < 800; ++node) {
    const double s = node * spacing;
    const double t = std::exp(s - std::exp(-s));
    nodes.push_back({t, spacing * t * (1 + std::exp(-s))});
  }
  return nodes;
}

double log_generating_function(const Spectrum& weights, double z) {
  const auto [factor, log_scale] = weights.inverse_root_determinants({-2 * z})[0];
  return std::log(std::abs(factor)) + log_scale;
}

// The integral along a ray from the saddle, relative to the integrand there.
double integrate_from_saddle(double statistic, const Spectrum& weights, double saddle,
                             double log_m_at_saddle) {
  static const std::vector<Node> nodes = nodes_on_ray();
  const double curvature = 1 / (saddle * saddle) + 2 * weights.shrunk(-2 * saddle).sum_of_squares;
  const Complex ray = std::polar(1 / std::sqrt(curvature), 3 * std::numbers::pi / 8);
  double sum = 0;
  Spectrum::Batch<Complex> ratios;
  for (std::size_t first = 0; first + ratios.size() <= nodes.size(); first += ratios.size()) {
    for (std::size_t i = 0; i < ratios.size(); ++i)
      ratios[i] = -2.0 * (saddle + ray * nodes[first + i].t);
    const Spectrum::Batch<Spectrum::Scaled> m = weights.inverse_root_determinants(ratios);
    for (std::size_t i = 0; i < ratios.size(); ++i) {
      const auto [t, weight] = nodes[first + i];
      const Complex step = ray * t;
      const Complex exponent = m[i].log_scale - log_m_at_saddle - step * statistic;
      const Complex divisor = 1.0 + step / saddle;
      const Complex term = std::polar(std::exp(exponent.real()), exponent.imag()) * m[i].factor *
                           ray * std::conj(divisor) * (weight / std::norm(divisor));
      sum += term.imag();
      if (t > 0.4 && std::norm(term) < 1e-26 * sum * sum) return sum / std::numbers::pi;
    }
  }
  return sum / std::numbers::pi;
}

}  // namespace

PValue chi_squared_mixture_tail(double statistic, std::span<const double> weights) {
  std::vector<double> scaled;
  std::ranges::copy_if(weights, std::back_inserter(scaled), [](double w) { return w > 0; });
  if (scaled.empty()) return {};
  const double largest = std::ranges::max(scaled);
  for (double& weight : scaled) weight /= largest;
  return chi_squared_mixture_tail(statistic / largest, Spectrum(scaled));
}

PValue chi_squared_mixture_tail(double statistic, const Spectrum& weights) {
  if (!(weights.sum() > 0) || !std::isfinite(statistic)) return {};
  const double large = weights.sum_of_squares() / weights.sum();  // at most the largest weight
  if (statistic < 1e-40 * large) return {0};
  const bool upper = statistic >= weights.sum();
  // Further left, an eigenvalue that rounding has made negative would put a pole in the way.
  const double leftmost = -std::min((static_cast<double>(weights.size()) / 2 + 1) / statistic,
                                    1e13 / std::sqrt(weights.sum_of_squares()));
  const double saddle =
      find_saddle(statistic, weights, upper ? 0 : leftmost, upper ? 0.5 / large : 0);
  const double log_m = log_generating_function(weights, saddle);
  const double log_height = log_m - saddle * statistic;
  const double integral =
      integrate_from_saddle(statistic, weights, saddle, log_m) / std::abs(saddle);
  return {upper ? log_height + std::log(integral)
                : std::log1p(-std::exp(log_height) * std::max(integral, 0.0))};
}

}  // namespace mediant
