#include "mr/estimators.hpp"

#include <gtest/gtest.h>

#include "mr/clump.hpp"
#include "mr/pooling.hpp"
#include "numeric/random.hpp"
#include "support/instruments.hpp"

namespace mediant::testing {
namespace {

using mr::Column;

void expect_same(double actual, double expected, double tolerance = 1e-9) {
  EXPECT_NEAR(actual, expected, tolerance * std::abs(expected));
}

TEST(Ivw, EqualsTheNaiveTwin) {
  RandomStream random(1);
  for (const std::size_t count : {1, 2, 5, 12, 40}) {
    for (const double spread : {0.0, 0.5, 3.0}) {
      const Instruments instruments(count);
      const Column x = instruments.observe(instruments.draw(0.1, random), 0.006, spread, random);
      const Column y = instruments.observe(instruments.draw(0.001, random), 0.002, spread, random);
      const mr::UnivariableFit fit = mr::ivw(instruments.packed, x, y);
      const mr::Effect expected = naive::ivw(instruments.ld, x, y);
      expect_same(fit.effect.beta, expected.beta);
      expect_same(fit.effect.se, expected.se);
      if (count > 1) expect_same(fit.heterogeneity.q, naive::cochran_q(instruments.ld, {x}, y));
      EXPECT_EQ(fit.heterogeneity.degrees_of_freedom, count - 1);
    }
  }
}

// Unequal errors need the root of the LD, which takes more work the nearer that is to singular.
TEST(Ivw, EqualsTheNaiveTwinUnderStrongLd) {
  RandomStream random(1);
  for (const double r : {0.0, 0.9, 0.9999}) {
    Instruments instruments(25);
    for (std::size_t i = 0; i < 25; ++i) {
      for (std::size_t j = 0; j < 25; ++j)
        instruments.packed.values[25 * i + j] = instruments.ld[i][j] = i == j ? 1 : r;
    }
    const Column x = instruments.observe(instruments.draw(0.1, random), 0.006, 1, random);
    Column y = instruments.observe(instruments.draw(0.001, random), 0.002, 3, random);
    for (mr::Effect& effect : y) effect.beta *= 1 - r;  // so that the errors decide
    expect_same(mr::ivw(instruments.packed, x, y).effect.se, naive::ivw(instruments.ld, x, y).se);
  }
}

TEST(Mvmr, EqualsTheNaiveTwin) {
  RandomStream random(2);
  for (const std::size_t exposures : {2, 3, 5}) {
    const Instruments instruments(3 * exposures);
    std::vector<Column> x;
    while (x.size() < exposures)
      x.push_back(instruments.observe(instruments.draw(0.1, random), 0.006, 0.5, random));
    const Column y = instruments.observe(instruments.draw(0.002, random), 0.002, 1, random);
    const mr::MultivariableFit fit = mr::mvmr(instruments.packed, x, y).value();
    const Column expected = naive::mvmr(instruments.ld, x, y);
    for (std::size_t j = 0; j < exposures; ++j) {
      expect_same(fit.effects[j].beta, expected[j].beta);
      expect_same(fit.effects[j].se, expected[j].se, 1e-7);  // the twin's finite differences
    }
    expect_same(fit.heterogeneity.q, naive::cochran_q(instruments.ld, x, y));
    const Instruments correlated(exposures);
    expect_same(mr::conditional_f(x), naive::conditional_f(x, naive::identity(exposures)));
    expect_same(mr::conditional_f(x, correlated.packed.values),
                naive::conditional_f(x, correlated.ld));
  }
}

TEST(Mvmr, GivesNothingForCollinearMediators) {
  RandomStream random(3);
  const Instruments instruments(8);
  const auto column = [&] {
    return instruments.observe(instruments.draw(0.1, random), 0.006, 0, random);
  };
  const Column mediator = column();
  EXPECT_FALSE(mr::mvmr(instruments.packed, std::vector{column(), mediator, mediator}, column()));
}

// The SEs take the larger of two variances, so the tests are a little conservative; Q is exact.
TEST(Calibration, NullEffectsAreRejectedAtMostAtTheNominalRate) {
  constexpr int replicates = 3000;  // the binomial SE at 5% is 0.004
  RandomStream random(4);
  const Instruments instruments(12);
  std::array<double, 4> rejected{};
  for (int replicate = 0; replicate < replicates; ++replicate) {
    const naive::Vector on_mediator = instruments.draw(0.1, random);
    naive::Vector through_mediator = on_mediator;
    for (double& effect : through_mediator) effect *= 0.01;
    const Column x = instruments.observe(instruments.draw(0.1, random), 0.006, 0, random);
    const Column m = instruments.observe(on_mediator, 0.006, 0, random);
    const auto total =
        mr::ivw(instruments.packed, x, instruments.observe(naive::Vector(12), 0.002, 0, random));
    const auto direct = mr::mvmr(instruments.packed, std::vector{x, m},
                                 instruments.observe(through_mediator, 0.002, 0, random))
                            .value();
    const std::array p = {total.effect.p(), direct.effects[0].p(), total.heterogeneity.p(),
                          direct.heterogeneity.p()};
    for (std::size_t i = 0; i < p.size(); ++i)
      rejected[i] += p[i].below(0.05) ? 1.0 / replicates : 0;
  }
  for (const double rate : {rejected[0], rejected[1]})
    EXPECT_TRUE(rate > 0.02 && rate < 0.058) << rate;
  for (const double rate : {rejected[2], rejected[3]}) EXPECT_NEAR(rate, 0.05, 0.012);
}

TEST(Pooling, EqualsRegressionThroughTheOriginWorkedOut) {
  // Sum t^2 = 14, sum t d = 8, sum d^2 = 5.25 and sum se^2 = 0.14.
  const std::vector<mr::TotalAndDirect> pairs = {{{1, 0.1}, 1}, {{2, 0.2}, 0.5}, {{-3, 0.3}, -2}};
  const double residual_squares = 5.25 - 8.0 * 8 / 14;
  const mr::Effect pooled = mr::pooled_proportion(pairs);
  expect_same(pooled.beta, 1 - 8.0 / 14 / std::sqrt(0.99));
  expect_same(pooled.se, std::sqrt(residual_squares / 2 / 14 / 0.99));
  EXPECT_FALSE(
      mr::pooled_proportion(std::vector<mr::TotalAndDirect>{{{1, 2}, 1}, {{1, 2}, 1}}).known());
}

TEST(Pooling, EqualGroupsDifferAtTheNominalRate) {
  RandomStream random(5);
  const auto group = [&] {
    std::vector<mr::TotalAndDirect> pairs;
    while (pairs.size() < 60) {
      const double total = 0.05 + 0.02 * random.normal();
      pairs.push_back(
          {{total + 0.003 * random.normal(), 0.003}, 0.65 * total + 0.008 * random.normal()});
    }
    return mr::pooled_proportion(pairs);
  };
  double rate = 0;
  for (int i = 0; i < 3000; ++i)
    rate += mr::difference(group(), group()).p().below(0.05) ? 1.0 / 3000 : 0;
  EXPECT_NEAR(rate, 0.05, 0.012);
}

TEST(Clump, KeepsTheStrongestOfEachNeighbourhood) {
  const std::vector<mr::Signal> signals = {
      {{1, 100}, 6}, {{1, 200}, 7}, {{1, 300}, 9}, {{1, 401}, 5}, {{2, 400}, 5}};
  EXPECT_EQ(mr::clump(signals, 100), (std::vector<std::size_t>{0, 2, 3, 4}));
}

}  // namespace
}  // namespace mediant::testing
