#pragma once

#include <cstdint>

#include "numeric/random.hpp"

// One person's covariates, and outcomes given the linear predictor eta, after section 3.1 of
// Zhong et al.
namespace mediant::simulate {

struct Covariates {
  double x1 = 0;  // N(0, 1)
  int x2 = 0;     // 0 or 1

  // On the mediator, and on the outcome's linear predictor.
  [[nodiscard]] double effect() const { return 0.5 * x1 - 0.5 * x2; }
};
Covariates draw_covariates(RandomStream& random);

// N(eta, 1).
double draw_continuous(RandomStream& random, double eta);

// True with probability 1 / (1 + exp(-eta)).
bool draw_binary(RandomStream& random, double eta);

// Negative binomial with mean mu = exp(eta) and variance mu + mu^2 / size. An infinite size gives
// the Poisson distribution.
std::int64_t draw_count(RandomStream& random, double eta, double size = 10);

struct FollowUp {
  double time = 0;
  bool event = false;
};
// An event with hazard baseline * exp(eta), unless censoring at a constant hazard comes first.
FollowUp draw_survival(RandomStream& random, double eta, double baseline = 0.01,
                       double censoring = 0.001);

}  // namespace mediant::simulate
