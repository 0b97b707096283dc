#include "mr/corrected_fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <map>

#include "mr/ld_factor.hpp"
#include "mr/matrices.hpp"
#include "numeric/blas.hpp"

namespace mediant::mr {
namespace {

using Indices = std::vector<Index>;
using RowList = std::span<const Index>;  // Eigen would copy a vector into each view

// Of Z = [X y], n rows of effects on k exposures and the outcome, each row over its outcome's
// error.
struct Moments {
  MatrixXd products;  // Z' D^-1 Z
  VectorXd noise;     // what sampling error adds to its diagonal, on average
  double rows = 0;
  double prediction_noise = 0;  // the sum of the variances of the exposure's predicted effects
};

// Solves (X' D^-1 X - kappa S) theta = X' D^-1 y, where S is one row's noise. Fuller's kappa is the
// least value of Q, less 1. Pleiotropy would pass for noise there, so Q counts only to a little
// above its expectation. One object serves many fits of one size without allocating.
class FullerFit {
 public:
  // Uses up the moments.
  void solve(Moments& moments) {
    const Index k = moments.noise.size() - 1;
    MatrixXd& products = moments.products;
    // What prediction misses of the exposure is in the mediators and the outcome all the same.
    if (moments.prediction_noise != 0) {
      loadings_ = products.col(0).tail(k) / products(0, 0);
      for (Index j = 0; j < k; ++j)
        products.col(j + 1).tail(k) -= moments.prediction_noise * loadings_ * loadings_[j];
    }
    moments.noise /= moments.rows;
    double q = moments.rows - static_cast<double>(k) + 3;
    scale_ = moments.noise.cwiseSqrt().cwiseInverse();
    standardised_ = scale_.asDiagonal() * products * scale_.asDiagonal();
    if (excess_.compute(standardised_ - q * MatrixXd::Identity(k + 1, k + 1)).info() !=
        Eigen::Success)
      q = spectrum_of(standardised_).least();
    products.diagonal() -= (q - 1) * moments.noise;
    effects = information.compute(products.topLeftCorner(k, k)).solve(products.col(k).head(k));
  }

  VectorXd effects;
  Eigen::LLT<MatrixXd> information;

 private:
  VectorXd loadings_;
  VectorXd scale_;
  MatrixXd standardised_;
  Eigen::LLT<MatrixXd> excess_;
};

// The outcome on some exposures, over some rows.
class NoisyRegression {
 public:
  // The outcome is the last column of `effects` and `errors`.
  NoisyRegression(LdFactor::View ld, const MatrixXd& effects, MatrixXd errors,
                  VectorXd prediction_variance)
      : factor_(ld),
        weighted_(factor_.solve(effects)),
        errors_(std::move(errors)),
        prediction_variance_(std::move(prediction_variance)),
        moments_{blas::cross_product(effects, weighted_), errors_.cwiseAbs2().colwise().sum(),
                 static_cast<double>(effects.rows()), prediction_variance_.sum()} {
    Moments copy = moments_;
    fit_.solve(copy);
  }

  // Of D^-1.
  [[nodiscard]] const VectorXd& precisions() const {
    if (precisions_.size() == 0) precisions_ = factor_.diagonal_of_inverse();
    return precisions_;
  }
  [[nodiscard]] const MatrixXd& weighted() const { return weighted_; }
  [[nodiscard]] const VectorXd& effects() const { return fit_.effects; }

  // d theta / d y, transposed: n x k.
  [[nodiscard]] MatrixXd influence() const {
    return fit_.information.solve(MatrixXd(weighted_.leftCols(effects().size()).transpose()))
        .transpose();
  }

  // The variance of one row's residual that sampling error explains.
  [[nodiscard]] double residual_noise() const {
    return contrast().cwiseAbs2().dot(moments_.noise) / moments_.rows;
  }

  // Q over its degrees of freedom, and at least 1.
  [[nodiscard]] double dispersion() const {
    const double freedom = std::max(moments_.rows - static_cast<double>(effects().size()), 1.0);
    return std::max(1.0,
                    contrast().dot(moments_.products * contrast()) / residual_noise() / freedom);
  }

  // The first effect without each row in turn.
  [[nodiscard]] VectorXd first_effects_without_each() const {
    VectorXd first(weighted_.rows());
    Moments rest;
    FullerFit fit;
    VectorXd own;
    VectorXd scaled;
    for (Index row = 0; row < first.size(); ++row) {
      own = weighted_.row(row);
      scaled = own / precisions()[row];
      rest.products = moments_.products - scaled.lazyProduct(own.transpose());
      rest.noise = moments_.noise - errors_.row(row).transpose().cwiseAbs2();
      rest.rows = moments_.rows - 1;
      rest.prediction_noise = moments_.prediction_noise - prediction_variance_[row];
      fit.solve(rest);
      first[row] = fit.effects[0];
    }
    return first;
  }

 private:
  // Z times this is the residual.
  [[nodiscard]] VectorXd contrast() const {
    VectorXd weights(effects().size() + 1);
    weights << -effects(), 1;
    return weights;
  }

  LdFactor factor_;
  mutable VectorXd precisions_;  // computed when first needed
  MatrixXd weighted_;            // D^-1 Z
  MatrixXd errors_;
  VectorXd prediction_variance_;
  Moments moments_;
  FullerFit fit_;
};

// The rows whose error is NaN.
Indices unknown_rows(const Eigen::Ref<const VectorXd>& errors) {
  Indices rows;
  for (Index row = 0; row < errors.size(); ++row) {
    if (std::isnan(errors[row])) rows.push_back(row);
  }
  return rows;
}

// Gives the unknown rows of each column their mean given the known ones, D_uk D_kk^-1 b_k. Returns
// b_k' D_kk^-1 b_k for the first column.
double predict_unknown(const LdMatrix& ld, const Indices& unknown, MatrixXd& effects) {
  const RowList absent(unknown);
  effects(absent, Eigen::all).setZero();
  Indices rest;
  rest.reserve(effects.rows());
  for (Index row = 0; row < effects.rows(); ++row) {
    if (!std::ranges::binary_search(unknown, row)) rest.push_back(row);
  }
  if (unknown.empty() || rest.empty()) return 0;
  const RowList known(rest);
  const MatrixXd given = effects(known, Eigen::all);
  const MatrixXd joint = LdFactor(as_matrix(ld)(known, known)).solve(given);
  effects(absent, Eigen::all) = MatrixXd(as_matrix(ld)(absent, known)).lazyProduct(joint);
  return joint.col(0).dot(given.col(0));
}

// The effects with none unknown, and every row over its outcome's error.
struct CompleteDesign {
  MatrixXd effects;  // n x (k + 1), with the outcome last
  MatrixXd errors;
  VectorXd prediction_variance;
  Indices own_rows;

  CompleteDesign(const LdMatrix& ld, const CorrectionInput& input)
      : effects(std::ssize(input.outcome), std::ssize(input.columns) + 1),
        errors(effects.rows(), effects.cols()),
        prediction_variance(VectorXd::Zero(effects.rows())) {
    const VectorXd se_y = as_vector(input.outcome, &Effect::se);
    effects << as_matrix(input.columns, &Effect::beta), as_vector(input.outcome, &Effect::beta);
    errors << as_matrix(input.columns, &Effect::se), se_y;
    predict_exposure(ld, input);
    std::map<Indices, Indices> mediators_lacking;  // by the rows that they lack
    for (Index j = 1; j + 1 < effects.cols(); ++j)
      mediators_lacking[unknown_rows(errors.col(j))].push_back(j);
    mediators_lacking.erase(Indices());
    for (const auto& [rows, columns] : mediators_lacking) {
      MatrixXd alike = effects(Eigen::all, RowList(columns));
      predict_unknown(ld, rows, alike);
      effects(Eigen::all, RowList(columns)) = alike;
    }
    errors = errors.array().isNaN().select(0, errors);  // a prediction has no sampling error
    effects.array().colwise() /= se_y.array();
    errors.array().colwise() /= se_y.array();
    prediction_variance.array() /= se_y.array().square();
    for (Index row = 0; row < effects.rows(); ++row) {
      if (input.for_exposure[row]) own_rows.push_back(row);
    }
  }

  // The panel's own noise gives a prediction the variance h2 / people. That the effect went
  // unreported is a second measurement: of 0, with the variance of a uniform within the limit.
  void predict_exposure(const LdMatrix& ld, const CorrectionInput& input) {
    MatrixXd all(ld.size, 1);
    all << effects.col(0), as_vector(input.also_reported, &Effect::beta);
    const Indices unknown = unknown_rows(errors.col(0));
    const double variance = predict_unknown(ld, unknown, all) / input.panel_samples;
    const double limit = input.unreported_limit;
    const double trust = 1 / (1 + 3 * variance / (limit * limit));
    for (const Index row : unknown) {
      effects(row, 0) = std::clamp(trust * all(row), -limit, limit);
      // It is 0 if it has no LD with the rest, as on another chromosome.
      if (all(row) != 0) prediction_variance[row] = trust * variance;
    }
  }
};

// The direct and the total regression of one pair.
class PairRegressions {
 public:
  PairRegressions(const LdMatrix& ld, const CorrectionInput& input)
      : input_(input),
        design_(ld, input),
        ld_(as_matrix(ld).topLeftCorner(design_.effects.rows(), design_.effects.rows())),
        direct_(ld_, design_.effects, design_.errors, design_.prediction_variance),
        total_(ld_(own(), own()), design_.effects(own(), ends()), design_.errors(own(), ends()),
               design_.prediction_variance(own())) {}

  [[nodiscard]] double proportion() const { return 1 - direct_.effects()[0] / total_.effects()[0]; }

  [[nodiscard]] std::vector<double> proportions_without_each() const {
    VectorXd totals = VectorXd::Constant(ld_.rows(), total_.effects()[0]);
    totals(own()) = total_.first_effects_without_each();
    const VectorXd proportions = 1 - direct_.first_effects_without_each().array() / totals.array();
    return {proportions.begin(), proportions.end()};
  }

  [[nodiscard]] CorrectedFit fit() const {
    const double t = total_.effects()[0];
    const double d = direct_.effects()[0];
    const MatrixXd influence = direct_.influence();
    const VectorXd on_direct = influence.col(0);
    VectorXd on_total = VectorXd::Zero(on_direct.size());
    on_total(own()) = total_.influence();
    // A squared coefficient is too large by its variance, which matters where most are zero.
    double from_mediators = 0;
    for (Index j = 1; j < outcome(); ++j) {
      const double variance =
          direct_.residual_noise() * shared_noise(influence.col(j), influence.col(j), outcome());
      from_mediators +=
          (std::pow(direct_.effects()[j], 2) - variance) * shared_noise(on_direct, on_direct, j);
    }
    const auto covariance = [&](const VectorXd& a, const VectorXd& b, double slopes) {
      return shared_noise(a, b, outcome()) + slopes * shared_noise(a, b, 0);
    };
    const double dispersion = direct_.dispersion();
    const VectorXd products =
        MatrixXd(design_.effects(own(), Eigen::all)).transpose() * total_.weighted().col(0);
    const double information = products[0];
    const VectorXd slopes = products.segment(1, outcome() - 1) / information;
    return {{t, std::sqrt(dispersion * covariance(on_total, on_total, t * t) +
                          variance_from_own_qtls(slopes) / (information * information))},
            {d, std::sqrt(dispersion * (covariance(on_direct, on_direct, d * d) +
                                        std::max(from_mediators, 0.0)) +
                          variance_from_left_out(slopes))},
            dispersion * covariance(on_total, on_direct, t * d),
            outcome() > 1};
  }

 private:
  [[nodiscard]] RowList own() const { return design_.own_rows; }
  [[nodiscard]] Index outcome() const { return design_.effects.cols() - 1; }
  [[nodiscard]] Indices ends() const { return {0, outcome()}; }
  // The mediators' effects on the outcome.
  [[nodiscard]] VectorXd alpha() const { return direct_.effects().tail(outcome() - 1); }

  // Each estimate moves with its residual's noise, which has the covariance S D S in each sample.
  [[nodiscard]] double shared_noise(const VectorXd& a, const VectorXd& b, Index sample) const {
    const auto errors = design_.errors.col(sample);
    return a.cwiseProduct(errors).dot(ld_ * VectorXd(b.cwiseProduct(errors)));
  }

  // Of x'g, by which the mediators' own QTLs reach the total if their joint effects on the outcome
  // are g. Their signs are taken as random, and their squares from what the mediators pass on
  // beyond their `slopes` on the exposure, less its sampling noise.
  [[nodiscard]] double variance_from_own_qtls(const VectorXd& slopes) const {
    VectorXd contrast(outcome() + 1);
    contrast << -slopes.dot(alpha()), alpha(), 0;
    const VectorXd joint = direct_.weighted() * contrast;
    const VectorXd noise = design_.errors.cwiseAbs2() * contrast.cwiseAbs2();
    const VectorXd squares = joint.cwiseAbs2() - noise(own()).mean() * direct_.precisions();
    return std::max(0.0, design_.effects.col(0).cwiseAbs2().dot(squares));
  }

  // A candidate that could not enter may act on the outcome as strongly as those that did.
  [[nodiscard]] double variance_from_left_out(const VectorXd& slopes) const {
    if (!(slopes.squaredNorm() > 0)) return 0;
    return input_.left_out_squares * slopes.cwiseProduct(alpha()).squaredNorm() /
           slopes.squaredNorm();
  }

  const CorrectionInput& input_;
  CompleteDesign design_;
  MatrixXd ld_;
  NoisyRegression direct_;
  NoisyRegression total_;
};

bool can_be_fitted(const CorrectionInput& input) {
  return input.outcome.size() > input.columns.size() &&
         std::ranges::count(input.for_exposure, true) > 0 &&
         std::ranges::any_of(input.columns[0], &Effect::known);
}

}  // namespace

Effect CorrectedFit::indirect() const {
  const double variance = total.se * total.se + direct.se * direct.se - 2 * covariance;
  return {total.beta - direct.beta, has_mediators ? std::sqrt(std::max(variance, 0.0)) : missing};
}

Interval CorrectedFit::proportion_interval() const {
  if (!total.known() || !has_mediators) return {};
  const auto [lower, upper] = ratio_interval(direct.beta, total.beta, direct.se * direct.se,
                                             total.se * total.se, covariance);
  return {1 - upper, 1 - lower};
}

CorrectedFit corrected_fit(const LdMatrix& ld, const CorrectionInput& input) {
  return can_be_fitted(input) ? PairRegressions(ld, input).fit() : CorrectedFit();
}

double corrected_proportion(const LdMatrix& ld, const CorrectionInput& input) {
  return can_be_fitted(input) ? PairRegressions(ld, input).proportion() : missing;
}

LeaveOneOut corrected_fit_without_each(const LdMatrix& ld, const CorrectionInput& input) {
  if (!can_be_fitted(input)) return {{}, std::vector(input.outcome.size(), missing)};
  const PairRegressions regressions(ld, input);
  return {regressions.fit(), regressions.proportions_without_each()};
}

}  // namespace mediant::mr
