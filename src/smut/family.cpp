#include "smut/family.hpp"

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <map>

namespace mediant::smut {
namespace {

using Quietly = boost::math::policies::policy<
    boost::math::policies::promote_double<false>,
    boost::math::policies::domain_error<boost::math::policies::ignore_error>,
    boost::math::policies::pole_error<boost::math::policies::ignore_error>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>>;

// Each log-likelihood has terms of about y eta, which largely cancel.
double rounding_of(const Array& y, const Vector& eta) {
  return 1e-13 * ((y.abs() + 1) * (eta.array().abs() + 1)).sum();
}

class Binomial final : public Family {
 public:
  explicit Binomial(const Vector& y) : sign_(2 * y.array() - 1) {}

  [[nodiscard]] Expansion expand(const Vector& eta, double /*kappa*/) const override {
    const Array margin = sign_ * eta.array();
    const Array odds = (-margin.abs()).exp();
    const Array likelier = 1 / (1 + odds);
    const Array rarer = odds * likelier;
    const Array miss = (margin > 0).select(rarer, likelier);  // P(the other outcome)
    const Array weight = likelier * rarer;
    return {(margin.min(0) + likelier.log()).sum(), rounding_of(sign_, eta),  sign_ * miss, weight,
            weight * sign_ * (2 * miss - 1),        weight * (1 - 6 * weight)};
  }

  [[nodiscard]] std::optional<double> start_intercept(const Vector& offset) const override {
    return 2 * std::atanh(sign_.mean()) - offset.mean();
  }

 private:
  Array sign_;
};

// log(1 + x) / x and its derivative, which stay finite at the Poisson limit x = 0.
double relative_log(double x) {
  return x == 0 ? 1 : std::log1p(x) / x;
}
double relative_log_slope(double x) {
  if (x < 1e-3) return -1. / 2 + x * (2. / 3 - x * (3. / 4 - x * (4. / 5 - x * 5. / 6)));
  return (1 / (1 + x) - relative_log(x)) / x;
}

// sum_{j < y} log(1 + j kappa) and its derivative. For small kappa the gamma functions would
// cancel, so Stirling's series is differenced by hand.
std::pair<double, double> log_rising_factorial(double y, double kappa) {
  if (kappa > 1.0 / 30) {
    using boost::math::digamma;
    using boost::math::lgamma;
    const double size = 1 / kappa;
    return {lgamma(y + size, Quietly()) - lgamma(size, Quietly()) + y * std::log(kappa),
            size * (y - size * (digamma(y + size, Quietly()) - digamma(size, Quietly())))};
  }
  const auto series = [](double u) { return u * (1. / 12 - u * u * (1. / 360 - u * u / 1260)); };
  const auto slope = [](double u) { return 1. / 12 - u * u * (1. / 120 - u * u / 252); };
  const double x = y * kappa;
  const double shrink = 1 / (1 + x);
  return {y * (relative_log(x) - 1) + (y - 0.5) * std::log1p(x) + series(kappa * shrink) -
              series(kappa),
          y * y * relative_log_slope(x) + (y - 0.5) * y * shrink +
              slope(kappa * shrink) * shrink * shrink - slope(kappa)};
}

// The negative binomial with variance mu + kappa mu^2, and so Poisson at kappa = 0.
class Counts final : public Family {
 public:
  Counts(const Vector& y, bool overdispersed) : y_(y), overdispersed_(overdispersed) {
    for (const double count : y) {
      log_factorials_ += boost::math::lgamma(count + 1, Quietly());
      if (count > 1) ++tally_[count];
    }
  }

  [[nodiscard]] Expansion expand(const Vector& eta, double kappa) const override {
    const Array mu = eta.array().exp();
    const Array x = kappa * mu;
    const Array shrink = 1 / (1 + x);
    const Array weight = mu * (1 + kappa * y_) * shrink.square();  // observed, not expected
    double log_likelihood =
        (y_ * eta.array() - (y_ * x + mu) * x.unaryExpr(&relative_log)).sum() - log_factorials_;
    for (const auto& [count, times] : tally_) {
      log_likelihood += times * log_rising_factorial(count, kappa).first;
    }
    return {log_likelihood, rounding_of(y_, eta),      (y_ - mu) * shrink,
            weight,         weight * (2 * shrink - 1), weight * (1 - 6 * x * shrink.square())};
  }

  [[nodiscard]] std::optional<double> start_intercept(const Vector& offset) const override {
    const double top = offset.maxCoeff();
    return std::log(y_.sum() / (offset.array() - top).exp().sum()) - top;
  }

  [[nodiscard]] double dispersion_scale() const override {
    return overdispersed_ ? 1 / (1 + y_.mean()) : 0;
  }

  [[nodiscard]] DispersionTerms dispersion_terms(const Vector& eta, double kappa) const override {
    DispersionTerms terms(eta.size());
    if (!overdispersed_) return terms;
    const Array mu = eta.array().exp();
    const Array shrink = 1 / (1 + kappa * mu);
    const Array damped_mu = mu * shrink;
    const Array damped_y = y_ / (1 + kappa * y_);
    const Array weight = damped_mu * shrink * (1 + kappa * y_);
    const Array rate = damped_y - 2 * damped_mu;
    const double step = 1e-5 * (kappa + dispersion_scale());
    terms.likelihood_slope = likelihood_slope(mu, kappa);
    terms.likelihood_bend = (likelihood_slope(mu, kappa + step) - terms.likelihood_slope) / step;
    terms.score_slope = (mu - y_) * shrink * damped_mu;
    terms.score_bend = -2 * terms.score_slope * damped_mu;
    terms.weight_slope = weight * rate;
    terms.weight_bend = weight * (rate.square() - damped_y.square() + 2 * damped_mu.square());
    terms.weight_cross = terms.weight_slope * (2 * shrink - 1) - 2 * weight * damped_mu * shrink;
    return terms;
  }

 private:
  [[nodiscard]] double likelihood_slope(const Array& mu, double kappa) const {
    const Array x = kappa * mu;
    double slope = -(y_ * mu / (1 + x) + mu.square() * x.unaryExpr(&relative_log_slope)).sum();
    for (const auto& [count, times] : tally_) {
      slope += times * log_rising_factorial(count, kappa).second;
    }
    return slope;
  }

  Array y_;
  bool overdispersed_;
  double log_factorials_ = 0;
  std::map<double, int> tally_;  // how often each count occurs
};

// The partial likelihood. The weights are the expected events P'1, and their derivatives are given
// with the baseline hazard held fixed.
class Cox final : public Family {
 public:
  explicit Cox(const Response& response)
      : events_(response.events),
        sets_(response.values, response.events, response.model == Model::cox_efron) {}

  [[nodiscard]] Expansion expand(const Vector& eta, double /*kappa*/) const override {
    const HazardShares shares(sets_, eta);
    const Vector expected = shares.spread(Vector::Ones(sets_.discount.size()));
    return {events_.dot(eta) - shares.sum_of_log_totals(),
            rounding_of(events_, eta),
            events_ - expected,
            expected,
            expected,
            expected,
            shares};
  }

  [[nodiscard]] std::optional<double> start_intercept(const Vector& /*offset*/) const override {
    return std::nullopt;
  }

 private:
  Vector events_;
  RiskSets sets_;
};

}  // namespace

Matrix Expansion::curvature_times(View a) const {
  Matrix product = weight.asDiagonal() * a;
  if (shares) product -= shares->spread(shares->average(a));
  return product;
}

DispersionTerms::DispersionTerms(Index samples) {
  score_slope = score_bend = weight_slope = weight_bend = weight_cross = Array::Zero(samples);
}

std::unique_ptr<Family> make_family(const Response& response) {
  if (is_cox(response.model)) return std::make_unique<Cox>(response);
  if (response.model == Model::binomial) return std::make_unique<Binomial>(response.values);
  return std::make_unique<Counts>(response.values, response.model == Model::negative_binomial);
}

}  // namespace mediant::smut
