#include "simulate/lasso.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "simulate/sample.hpp"
#include "smut/dosages.hpp"
#include "support/workspace.hpp"

namespace mediant::testing {
namespace {

// A stored case, with the matrix on which the LASSO selects.
struct LassoCase {
  explicit LassoCase(const std::string& name) {
    const auto samples = read_results(test_data("smut/" + name + "/samples.tsv"));
    const auto genotypes = read_results(test_data("smut/" + name + "/genotypes.tsv.gz"));
    const auto column = [&](const std::string& heading) {
      smut::Vector values(samples.size());
      for (smut::Index i = 0; i < values.size(); ++i) values[i] = samples[i].number(heading);
      return values;
    };
    std::vector<std::vector<float>> dosages;
    for (const auto& [variant, first] : genotypes[0]) {
      if (variant == "id") continue;
      dosages.emplace_back();
      for (const ResultRow& row : genotypes) dosages.back().push_back(std::stof(row.at(variant)));
    }
    std::vector<smut::Index> rows(samples.size());
    std::iota(rows.begin(), rows.end(), 0);
    const std::vector<smut::Dosages> spans(dosages.begin(), dosages.end());
    variants = smut::UsableVariants(spans, rows, {}).merged();
    covariates.resize(variants.rows(), 2);
    covariates << column("x1"), column("x2");
    mediator = column("mediator");
    x.resize(variants.rows(), variants.cols() + 3);
    x << variants, covariates, mediator;
    x = simulate::standardised(x);
    const smut::Model model = name[0] == 'b' ? smut::Model::binomial : smut::Model::poisson;
    response = name[0] == 's'
                   ? smut::Response{smut::Model::cox_efron, column("time"), column("status")}
                   : smut::Response{model, column("outcome")};
  }

  smut::Matrix variants, covariates, x;
  smut::Vector mediator;
  smut::Response response;
};

// d l / d eta from each model's definition, for survival times without ties.
Sample naive_score(const smut::Response& response, const smut::Vector& eta) {
  const smut::Vector& y = response.values;
  Sample score(y.size());
  for (smut::Index i = 0; i < y.size(); ++i) {
    if (!is_cox(response.model)) {
      const double rate = std::exp(eta[i]);
      score[i] = y[i] - (response.model == smut::Model::poisson ? rate : rate / (1 + rate));
      continue;
    }
    double at_risk = 0;
    for (smut::Index k = 0; k < y.size(); ++k) at_risk += y[k] >= y[i] ? std::exp(eta[k]) : 0;
    score[i] += response.events[i];
    for (smut::Index k = 0; k < y.size(); ++k)
      score[k] -= y[k] >= y[i] ? response.events[i] * std::exp(eta[k]) / at_risk : 0;
  }
  return score;
}

// The objective is convex, so these conditions define its minimum.
TEST(Lasso, MeetsTheOptimalityConditionsOfANaiveScore) {
  for (const char* name : {"bin_qgtn", "count_small_null", "surv_qgtn"}) {
    const LassoCase data(name);
    simulate::Lasso lasso(data.x, data.response);
    const double penalty = lasso.largest_penalty() / 5;
    lasso.fit(penalty, 1e-5);
    const Sample score = naive_score(data.response, lasso.predict(data.x));
    const smut::Vector b = lasso.coefficients();
    EXPECT_NEAR(mean(score), 0, 1e-4 * penalty) << name;
    EXPECT_GT((b.array() != 0).count(), 5) << name;
    for (smut::Index j = 0; j < b.size(); ++j) {
      const double slope = covariance({data.x.col(j).begin(), data.x.col(j).end()}, score);
      EXPECT_NEAR(slope, b[j] == 0 ? 0 : std::copysign(penalty, b[j]),
                  (b[j] == 0 ? penalty : 0) + 1e-4 * penalty)
          << name << ' ' << j;
    }
  }
}

TEST(Lasso, AgreesWithGlmnetAndItsRefitWithGlmAndCoxph) {
  const auto cases = read_results(test_data("lasso/expected.tsv"));
  ASSERT_EQ(cases.size(), 3);
  for (const ResultRow& expected : cases) {
    SCOPED_TRACE(expected.at("case"));
    const LassoCase data(expected.at("case"));
    EXPECT_NEAR(simulate::Lasso(data.x, data.response).largest_penalty(),
                expected.number("largest_penalty"), 1e-7);
    const smut::Vector b = simulate::cross_validated_lasso(data.x, data.response, 5);
    EXPECT_NEAR(b.cwiseAbs().sum(), expected.number("l1_norm"), 1e-4);
    EXPECT_NEAR(b[b.size() - 1], expected.number("mediator"), 1e-4);

    const smut::Kernel kernel(data.variants, smut::Design(data.covariates));
    const simulate::ThetaTest test = simulate::test_after_lasso(
        kernel, data.variants, data.covariates, data.mediator, data.response, 5);
    EXPECT_EQ(test.variants, expected.number("selected"));
    EXPECT_NEAR(test.theta, expected.number("theta"), 1e-6);
    EXPECT_NEAR(test.p.log, std::log(expected.number("p")), 1e-3);
  }
}

}  // namespace
}  // namespace mediant::testing
