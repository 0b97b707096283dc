#include <gtest/gtest.h>

#include <limits>
#include <map>
#include <utility>

#include "simulate/causal_model.hpp"
#include "simulate/outcomes.hpp"
#include "simulate/sample.hpp"

namespace mediant::testing {
namespace {

using simulate::CausalModel;

TEST(Outcomes, HaveTheMomentsOfTheirModels) {
  RandomStream random(1);
  constexpr double eta = 0.7;
  const double mu = std::exp(eta);
  const auto expect_mean = [](double expected, auto draw) {
    const Sample sample = repeat(40'000, draw);
    EXPECT_NEAR(mean(sample), expected, sampling_margin(sample));
  };
  const auto count_error = [&](double size) {
    return static_cast<double>(simulate::draw_count(random, eta, size)) - mu;
  };
  const double poisson = std::numeric_limits<double>::infinity();
  expect_mean(eta, [&] { return simulate::draw_continuous(random, eta); });
  expect_mean(1, [&] { return std::pow(simulate::draw_continuous(random, eta) - eta, 2); });
  expect_mean(mu / (1 + mu), [&] { return simulate::draw_binary(random, eta); });
  expect_mean(0, [&] { return count_error(2); });
  expect_mean(mu + mu * mu / 2, [&] { return std::pow(count_error(2), 2); });
  expect_mean(mu, [&] { return std::pow(count_error(poisson), 2); });
  expect_mean(1 / (mu + 3), [&] { return simulate::draw_survival(random, eta, 1, 3).time; });
  expect_mean(mu / (mu + 3), [&] { return simulate::draw_survival(random, eta, 1, 3).event; });
}

double effect_at(const simulate::PlacedEffects& effects, Locus locus) {
  double sum = 0;
  for (const auto& effect : effects) sum += effect.locus == locus ? effect.beta : 0;
  return sum;
}

TEST(CausalModel, CarriesEachProbesEffectsToTheTraitAsItsTruthSays) {
  const CausalModel model = simulate::draw_causal_model({.mb = 20, .chromosomes = 2, .mp = 0.6});
  ASSERT_GT(model.chains.size(), 50);
  std::map<std::pair<int, int>, double> mediated_share;
  for (const auto& [trait, link, total, direct, alpha_my] : model.chains) {
    mediated_share[{trait, link.probe}] += link.alpha_em * alpha_my / total;
    EXPECT_NEAR(1 - direct / total, 0.6, 1e-12);
    const auto& probe = model.probes[link.probe];
    EXPECT_TRUE(probe.locus.within(500'000, model.genes[link.gene].locus));
    for (const auto& [locus, beta] : probe.effects) {
      if (locus.position == 1 || locus.position == 20'000'000) continue;  // effects pile up here
      EXPECT_NEAR(effect_at(model.genes[link.gene].effects, locus), link.alpha_em * beta, 1e-12);
      EXPECT_NEAR(effect_at(model.traits[trait], locus), total * beta, 1e-12);
    }
  }
  for (const auto& [pair, share] : mediated_share) EXPECT_NEAR(share, 0.6, 1e-12);
}

TEST(CausalModel, PlantsMediatorsAndAsManyGenesWithDirectEffectsAlone) {
  const CausalModel model = simulate::draw_causal_model({.cohort_mediators = 2});
  std::map<std::pair<double, bool>, int> genes;
  for (const auto& [theta, direct] : model.cohort_roles) {
    ++genes[{std::abs(theta), !direct.empty()}];
    EXPECT_NEAR(simulate::explained_variance(direct), direct.empty() ? 0 : 0.02, 1e-12);
  }
  EXPECT_EQ(genes, (decltype(genes){{{0.3, true}, 2}, {{0, true}, 2}, {{0, false}, 24}}));
}

}  // namespace
}  // namespace mediant::testing
