#include "simulate/mediation_model.hpp"

#include <gtest/gtest.h>

#include "mr/instruments.hpp"
#include "simulate/sample.hpp"
#include "support/naive_mr.hpp"
#include "support/text_study.hpp"

namespace mediant::testing {
namespace {

constexpr simulate::MediationModel noiseless{
    .candidates = 3, .rho = 0.6, .n_exposure = 1e20, .n_mediator = 1e20, .n_outcome = 1e20};

double sum_of_squares(const mr::Column& column, std::size_t first, std::size_t end) {
  double sum = 0;
  for (std::size_t i = first; i < end; ++i) sum += column[i].beta * column[i].beta;
  return sum;
}

TEST(MediationModel, HasTheHeritabilitiesAndProportionAskedFor) {
  RandomStream random(1);
  const simulate::SimulatedPair pair = draw_pair(noiseless, random);
  ASSERT_EQ(pair.first_rows, (std::vector<std::uint32_t>{6, 11, 16, 21}));
  EXPECT_NEAR(sum_of_squares(pair.exposure, 0, 6), 0.3, 1e-8);
  EXPECT_EQ(sum_of_squares(pair.exposure, 6, 21), 0);
  EXPECT_NEAR(sum_of_squares(pair.candidates[1], 11, 16), 0.05, 1e-8);
  EXPECT_NEAR(sum_of_squares(pair.candidates[2], 0, 16), 0, 1e-8);
  EXPECT_NEAR(sum_of_squares(pair.outcome, 16, 21), 0, 1e-8);

  const simulate::PairEstimate estimate = estimate_pair(pair, 1e-6);
  EXPECT_EQ(estimate.selected, (std::vector<std::size_t>{0, 1}));
  EXPECT_NEAR(estimate.total.beta, pair.theta_total, 1e-8);
  EXPECT_NEAR(estimate.direct.beta, 0.65 * pair.theta_total, 1e-8);
}

TEST(MediationModel, CausalEffectsHaveTheCovarianceAskedFor) {
  RandomStream random(2);
  Sample em_squared, my_squared, products;
  for (int i = 0; i < 2000; ++i) {
    const simulate::SimulatedPair pair = draw_pair(noiseless, random);
    const double em = pair.candidates[0][0].beta / pair.exposure[0].beta;
    const double my = pair.outcome[6].beta / pair.candidates[0][6].beta;
    em_squared.push_back(em * em);
    my_squared.push_back(my * my);
    products.push_back(em * my);
  }
  EXPECT_NEAR(mean(em_squared), 0.05, sampling_margin(em_squared));
  EXPECT_NEAR(mean(my_squared), 0.003, sampling_margin(my_squared));
  EXPECT_NEAR(mean(products), 0.6 * std::sqrt(0.05 * 0.003), sampling_margin(products));
}

TEST(MediationModel, EstimatesAgreeWithNaiveTwins) {
  RandomStream random(3);
  const simulate::SimulatedPair pair = simulate::draw_pair({.candidates = 3}, random);
  const simulate::PairEstimate estimate = estimate_pair(pair, 1);
  const mr::Rows own{0, 1, 2, 3, 4, 5};
  const mr::Effect total =
      naive::ivw(naive::identity(6), mr::pick(pair.exposure, own), mr::pick(pair.outcome, own));
  std::vector<mr::Column> columns = pair.candidates;
  columns.insert(columns.begin(), pair.exposure);
  EXPECT_NEAR(estimate.total.beta, total.beta, 1e-12);
  EXPECT_NEAR(estimate.total.se, total.se, 1e-12);
  EXPECT_NEAR(estimate.direct.beta, naive::mvmr(naive::identity(21), columns, pair.outcome)[0].beta,
              1e-12);
  EXPECT_NEAR(estimate.conditional_f, naive::conditional_f(columns, naive::identity(4)), 1e-8);
}

std::vector<ResultRow> simulated_proportions(const std::string& options) {
  return run_and_read("simulate mediation " + options, "simulation.tsv");
}

TEST(MediationCommand, ListsMakeAGridWhoseRowsStandAlone) {
  const Workspace workspace;
  const auto grid =
      simulated_proportions("--replicates 300 --mp 0.2,0.8 --n-mediator 1e3,1e7 --threads 3");
  ASSERT_EQ(grid.size(), 4);
  EXPECT_EQ(simulated_proportions("--replicates 300 --mp 0.8 --n-mediator 1000 --threads 1")[0],
            grid[2]);
  EXPECT_NE(simulated_proportions("--replicates 300 --mp 0.8 --n-mediator 1000 --seed 2")[0],
            grid[2]);
  for (const ResultRow& row : grid) {
    const double bias = (row.number("mp") - row.number("true_mp")) / row.number("mc_se_mp");
    EXPECT_TRUE(row.number("n_mediator") > 1e6 ? std::abs(bias) < 4 : bias < -4) << bias;
  }
}

TEST(MediationCommand, MonteCarloErrorIsTheSpreadOverSeeds) {
  const Workspace workspace;
  Sample estimates, variances;
  for (int seed = 0; seed < 30; ++seed) {
    const ResultRow row = simulated_proportions(
        "--replicates 100 --candidates 2 --threads 1 --seed " + std::to_string(seed))[0];
    estimates.push_back(row.number("mp"));
    variances.push_back(std::pow(row.number("mc_se_mp"), 2));
  }
  // Three standard errors of the logarithm of a variance on 29 degrees of freedom.
  EXPECT_NEAR(std::log(mean(variances) / variance(estimates)), 0, 3 * std::sqrt(2.0 / 29));
}

TEST(MediationCommand, CountsPairsThatCannotBeFitted) {
  const Workspace workspace;
  const ResultRow row = simulated_proportions(
      "--replicates 5 --other-instruments 0 --candidates 20 --p-mediator 1")[0];
  EXPECT_EQ(row.at("n_pairs"), "0");
  EXPECT_EQ(row.at("mp"), "NA");
}

TEST(MediationCommand, RefusesImpossibleModels) {
  const Workspace workspace;
  expect_refusal("simulate mediation --mediators 2,13", {"--mediators 13", "--candidates 12"});
  expect_refusal("simulate mediation --candidates 2.5", {"--candidates", "whole number"});
  expect_refusal("simulate mediation --rho 0,nan", {"--rho", "from -1 to 1"});
}

}  // namespace
}  // namespace mediant::testing
