#include "numeric/chi_squared_mixture.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace mediant {
namespace {

TEST(ChiSquaredMixture, EqualWeightsGiveTheChiSquaredTail) {
  for (const int count : {1, 2, 7, 100, 3000}) {
    for (const double multiple : {1e-12, 0.01, 0.5, 0.99, 1.0, 1.1, 3.0, 40.0, 5000.0}) {
      const double expected = chi_squared_tail(multiple * count, count).log;
      const PValue p = chi_squared_mixture_tail(0.3 * multiple * count, std::vector(count, 0.3));
      EXPECT_NEAR(p.log, expected, 1e-9 + 1e-12 * std::abs(expected)) << count << " " << multiple;
    }
  }
}

// Weights that come in pairs make a sum of exponentials, whose tail is known in closed form.
TEST(ChiSquaredMixture, PairedWeightsGiveTheHypoexponentialTail) {
  const std::vector<double> weights{50, 7, 1, 1e-3, 1e-9};
  std::vector<double> pairs{0, -1e-17};
  for (const double weight : weights) pairs.insert(pairs.end(), 2, weight);
  for (const double statistic : {0.5, 30.0, 116.0, 117.0, 2e3, 1e6}) {
    double scaled = 0;  // by exp(statistic / 100)
    for (const double weight : weights) {
      double term = std::exp(statistic / 100 - statistic / (2 * weight));
      for (const double other : weights) term *= other == weight ? 1 : weight / (weight - other);
      scaled += term;
    }
    EXPECT_NEAR(chi_squared_mixture_tail(statistic, pairs).log, std::log(scaled) - statistic / 100,
                1e-9);
  }
}

TEST(ChiSquaredMixture, IsOneAtZeroAndMissingWithoutWeights) {
  EXPECT_EQ(chi_squared_mixture_tail(0, std::vector{1.0}).log, 0);
  EXPECT_TRUE(std::isnan(chi_squared_mixture_tail(1, std::vector{0.0}).log));
}

}  // namespace
}  // namespace mediant
