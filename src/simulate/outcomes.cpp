#include "simulate/outcomes.hpp"

#include <algorithm>
#include <cmath>

#include "simulate/draws.hpp"

namespace mediant::simulate {
namespace {

// Bounded so that counts fit their integers and times stay positive and finite.
double bounded_exp(double eta) {
  return std::exp(std::clamp(eta, -30.0, 30.0));
}

}  // namespace

Covariates draw_covariates(RandomStream& random) {
  return {random.normal(), static_cast<int>(draw_event(random, 0.5))};
}

double draw_continuous(RandomStream& random, double eta) {
  return eta + random.normal();
}

bool draw_binary(RandomStream& random, double eta) {
  return draw_event(random, 1 / (1 + std::exp(-eta)));
}

std::int64_t draw_count(RandomStream& random, double eta, double size) {
  const double frailty = std::isinf(size) ? 1 : draw_gamma(random, size) / size;
  return draw_poisson(random, frailty * bounded_exp(eta));
}

FollowUp draw_survival(RandomStream& random, double eta, double baseline, double censoring) {
  const double hazard = baseline * bounded_exp(eta);
  return {draw_exponential(random, hazard + censoring),
          draw_event(random, hazard / (hazard + censoring))};
}

}  // namespace mediant::simulate
