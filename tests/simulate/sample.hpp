#pragma once

#include <cmath>
#include <numeric>
#include <vector>

namespace mediant::testing {

using Sample = std::vector<double>;

inline double mean(const Sample& x) {
  return std::accumulate(x.begin(), x.end(), 0.0) / static_cast<double>(x.size());
}

inline double covariance(const Sample& x, const Sample& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) / static_cast<double>(x.size()) -
         mean(x) * mean(y);
}

inline double variance(const Sample& x) {
  return covariance(x, x);
}

inline double correlation(const Sample& x, const Sample& y) {
  return covariance(x, y) / std::sqrt(variance(x) * variance(y));
}

// Four standard errors of the mean of independent draws.
inline double sampling_margin(const Sample& x) {
  return 4 * std::sqrt(variance(x) / static_cast<double>(x.size()));
}

template <class Draw>
Sample repeat(int count, Draw draw) {
  Sample sample(count);
  for (double& value : sample) value = static_cast<double>(draw());
  return sample;
}

}  // namespace mediant::testing
