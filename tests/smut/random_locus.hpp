#pragma once

#include <boost/random/gamma_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <numeric>

#include "numeric/random.hpp"
#include "smut/mediation.hpp"

namespace mediant::smut {

inline constexpr std::array all_models = {Model::gaussian,  Model::binomial,
                                          Model::poisson,   Model::negative_binomial,
                                          Model::cox_efron, Model::cox_breslow};

struct LocusShape {
  Index samples = 60;
  Index variants = 8;
  double theta = 0.4;
  double direct = 0.8;  // the standard deviation that the variants add to the linear predictor
  double eqtl = 0.8;    // and to the mediator
};

// Variants in LD, two covariates, a mediator and an outcome. Survival times are tied.
struct RandomLocus {
  RandomLocus(std::uint64_t seed, Model model, LocusShape shape = {}) : random(seed) {
    const Index n = shape.samples;
    for (Index j = 0; j < shape.variants; ++j) {
      std::vector<float>& dosages = genotypes.emplace_back(n);
      const double frequency = 0.1 + 0.8 * random.uniform();
      for (Index i = 0; i < n; ++i) {
        const int drawn = int{random.uniform() < frequency} + int{random.uniform() < frequency};
        dosages[i] =
            j > 0 && random.uniform() < 0.6 ? genotypes[j - 1][i] : static_cast<float>(drawn);
      }
    }
    covariates = Matrix(n, 2);
    covariates.col(0) = normals(n);
    covariates.col(1) = normals(n);
    const Matrix g = centred();
    const double unit = std::sqrt(static_cast<double>(n)) / g.norm();
    const auto effect = [&] { return Vector(unit * blas::product(g, normals(g.cols()))); };
    mediator = shape.eqtl * effect();
    mediator += covariates.col(0) / 2 + normals(n);
    draw_response(model, shape.theta * mediator + shape.direct * effect() + covariates.col(0) / 3);
  }

  [[nodiscard]] std::vector<Index> rows() const {
    std::vector<Index> all(covariates.rows());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  [[nodiscard]] std::vector<Dosages> dosages() const {
    return {genotypes.begin(), genotypes.end()};
  }
  [[nodiscard]] Matrix centred() const { return UsableVariants(dosages(), rows(), {}).centred(); }
  [[nodiscard]] MediationTest test(const TestOptions& options = {}) const {
    return PreparedSet(dosages(), rows(), covariates, options).test(mediator, response);
  }

  Vector normals(Index count) {
    Vector values(count);
    for (double& value : values) value = random.normal();
    return values;
  }

  void draw_response(Model model, const Vector& eta) {
    response = {model, eta, is_cox(model) ? eta : Vector()};
    for (Index i = 0; i < eta.size(); ++i) {
      double& y = response.values[i];
      double rate = std::exp(eta[i]);
      if (model == Model::gaussian) {
        y += random.normal();
      } else if (model == Model::binomial) {
        y = static_cast<double>(random.uniform() < rate / (1 + rate));
      } else if (is_cox(model)) {
        y = std::ceil(-30 * std::log(1 - random.uniform()) / rate);
        response.events[i] = static_cast<double>(y < 60 && random.uniform() < 0.9);
        y = std::min(y, 60.0);
      } else {
        if (model != Model::poisson) rate *= boost::random::gamma_distribution<>(2, 0.5)(random);
        y = boost::random::poisson_distribution<>(2 * rate)(random);
      }
    }
  }

  RandomStream random;
  std::vector<std::vector<float>> genotypes;
  Matrix covariates;
  Vector mediator;
  Response response;
};

}  // namespace mediant::smut
