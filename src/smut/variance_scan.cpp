#include "smut/variance_scan.hpp"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <utility>

namespace mediant::smut {

std::vector<Peak> find_peaks(const std::function<double(double)>& height, double end, int bits) {
  // Each eigenvalue bends the likelihood over several units of t, so no peak hides between nodes.
  constexpr double spacing = 0.5;
  std::vector<Peak> peaks;
  double before = -std::numeric_limits<double>::infinity();
  double here = height(0);
  for (int node = 0; node * spacing < end; ++node) {
    const double t = node * spacing;
    const double after = height(t + spacing);
    if (here > before && here >= after) {
      if (node == 0 && height(1e-4) <= here) {
        peaks.push_back({0, here});
      } else {
        const auto [top, depth] = boost::math::tools::brent_find_minima(
            [&](double x) { return -height(x); }, std::max(0.0, t - spacing), t + spacing, bits);
        peaks.push_back({top, -depth});
      }
    }
    before = std::exchange(here, after);
  }
  std::ranges::stable_sort(peaks, std::greater(), &Peak::height);
  return peaks;
}

double residual_sum_of_squares(Matrix products) {
  if (!blas::cholesky(products)) return missing;
  return std::pow(products(products.rows() - 1, products.rows() - 1), 2);
}

}  // namespace mediant::smut
