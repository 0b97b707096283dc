#include "simulate/draws.hpp"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>
#include <numeric>

namespace mediant::simulate {

double draw_exponential(RandomStream& random, double rate) {
  return boost::random::exponential_distribution<double>(rate)(random);
}

double draw_gamma(RandomStream& random, double shape) {
  return boost::random::gamma_distribution<double>(shape)(random);
}

double draw_log_normal(RandomStream& random, double median, double log_sd) {
  return median * std::exp(log_sd * random.normal());
}

std::int64_t draw_poisson(RandomStream& random, double mean) {
  return mean > 0 ? boost::random::poisson_distribution<std::int64_t>(mean)(random) : 0;
}

std::vector<double> draw_shares(RandomStream& random, std::size_t count, double concentration) {
  std::vector<double> shares(count);
  for (double& share : shares) share = draw_gamma(random, concentration);
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

// Selection sampling: std::sample would differ between standard libraries.
std::vector<std::uint32_t> draw_subset(RandomStream& random, std::size_t size, std::size_t count) {
  std::vector<std::uint32_t> chosen;
  for (std::uint32_t item = 0; item < size; ++item) {
    if (draw_index(random, size - item) < count - chosen.size()) chosen.push_back(item);
  }
  return chosen;
}

}  // namespace mediant::simulate
