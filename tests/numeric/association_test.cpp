#include "numeric/association.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "numeric/random.hpp"

namespace mediant {
namespace {

// Stored values are from R: cor.test, pt, fisher.test and phyper.
TEST(Pearson, MatchesStoredValues) {
  std::vector<std::pair<double, double>> pairs = {{1, 2},       {2, 1}, {4, 5}, {7, 4},
                                                  {missing, 3}, {8, 9}, {11, 7}};
  EXPECT_EQ(pearson(pairs).count, 6);
  EXPECT_NEAR(pearson(pairs).r, 0.814226741193404, 1e-13);
  EXPECT_NEAR(pearson(pairs).p.value(), 0.0485618797009253, 1e-13);
  pairs.clear();
  for (int x = 1; x <= 2000; ++x) pairs.emplace_back(x, x + x % 7 * 40);
  EXPECT_NEAR(pearson(pairs).p.log, -3973.36984947777, 1e-7);
}

TEST(FisherExact, MatchesStoredValues) {
  EXPECT_NEAR(fisher_exact(12, 17, 32, 70).value(), 0.0253555914317907, 1e-13);
  EXPECT_NEAR(fisher_exact(0, 2000, 2000, 4000).log, -2767.52269638653, 1e-8);
  EXPECT_EQ(fisher_exact(3, 5, 3, 5).value(), 1);
}

TEST(Association, BothTestsHoldTheirLevel) {
  RandomStream random(1);
  double pearson_rate = 0;
  double fisher_rate = 0;
  for (int replicate = 0; replicate < 3000; ++replicate) {
    std::vector<std::pair<double, double>> pairs;
    std::size_t hits = 0;
    std::size_t all_hits = 0;
    for (std::size_t i = 0; i < 300; ++i) {
      const double y = random.normal();
      if (i < 12) pairs.emplace_back(random.normal(), y);
      all_hits += static_cast<std::size_t>(y < 0);
      if (i < 100) hits = all_hits;
    }
    pearson_rate += pearson(pairs).p.below(0.05) ? 1.0 / 3000 : 0;
    fisher_rate += fisher_exact(hits, 100, all_hits, 300).below(0.05) ? 1.0 / 3000 : 0;
  }
  EXPECT_NEAR(pearson_rate, 0.05, 0.012);
  EXPECT_TRUE(fisher_rate > 0.025 && fisher_rate < 0.058)
      << fisher_rate;  // discrete, so conservative
}

}  // namespace
}  // namespace mediant
