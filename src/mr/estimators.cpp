#include "mr/estimators.hpp"

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <numbers>

#include "mr/matrices.hpp"
#include "mr/prepared_ivw.hpp"

namespace mediant::mr {
namespace {

VectorXd least_squares(const MatrixXd& x, const VectorXd& y) {
  if (x.cols() == 1) return VectorXd::Constant(1, x.col(0).dot(y) / x.squaredNorm());
  return x.colPivHouseholderQr().solve(y);
}

// Whitening by diag(s_y) and then by D's factor turns the generalized problem into an ordinary one.
Heterogeneity heterogeneity(const LdFactor& factor, const MatrixXd& x, const VectorXd& y,
                            const VectorXd& se_y) {
  if (x.rows() <= x.cols()) return {};
  MatrixXd white(x.rows(), x.cols() + 1);
  white << x, y;
  white = factor.whiten(white.array().colwise() / se_y.array());
  const MatrixXd white_x = white.leftCols(x.cols());
  const VectorXd white_y = white.rightCols(1);
  return {(white_y - white_x * least_squares(white_x, white_y)).squaredNorm(),
          static_cast<double>(x.rows() - x.cols())};
}

// D^(-1/2) x, with the symmetric root. For any c > 0, w^(-1/2) is the mean of
// c sec^2 a / (w + c^2 tan^2 a) over the angles a up to pi / 2. With c^4 the product of the extreme
// eigenvalues, the error of n midpoints is 2 exp(-4 n / condition^(1/4)). On D's tridiagonal form
// T each takes one short solve, where its eigenvectors would take several times as long.
VectorXd inverse_root_times(const LdMatrix& ld, const VectorXd& x) {
  const Eigen::Tridiagonalization<MatrixXd> reduced(as_matrix(ld));
  const VectorXd diagonal = reduced.diagonal();
  const VectorXd beside = reduced.subDiagonal();
  const Spectrum spectrum(as_span(diagonal), as_span(beside));
  const double least = spectrum.least();
  const double most = std::sqrt(spectrum.sum_of_squares());
  if (!(least > 1e-16 * most)) return VectorXd::Constant(x.size(), missing);
  const double c = std::pow(least * most, 0.25);
  const int nodes = static_cast<int>(9 * std::pow(most / least, 0.25)) + 1;

  const VectorXd b = reduced.matrixQ().transpose() * x;
  const Index n = x.size();
  VectorXd sum = VectorXd::Zero(n);
  VectorXd solved(n);
  VectorXd slopes(n);  // of the elimination
  for (int node = 0; node < nodes; ++node) {
    const double tangent = std::tan(std::numbers::pi / 2 * (node + 0.5) / nodes);
    const double shift = c * c * tangent * tangent;
    for (Index i = 0; i < n; ++i) {
      const double inverse =
          1 / (diagonal[i] + shift - (i > 0 ? beside[i - 1] * slopes[i - 1] : 0));
      solved[i] = (b[i] - (i > 0 ? beside[i - 1] * solved[i - 1] : 0)) * inverse;
      if (i + 1 < n) slopes[i] = beside[i] * inverse;
    }
    for (Index i = n - 2; i >= 0; --i) solved[i] -= slopes[i] * solved[i + 1];
    sum += c * (1 + tangent * tangent) / nodes * solved;
  }
  return reduced.matrixQ() * sum;
}

}  // namespace

PreparedIvw::PreparedIvw(const LdMatrix& ld, std::span<const Effect> exposure,
                         std::span<const Effect> outcome)
    : ld_(ld),
      factor_(as_matrix(ld)),
      x_(as_vector(exposure, &Effect::beta)),
      white_x_(whiten(x_)),
      information_(white_x_.squaredNorm()) {
  use_errors_of(outcome);
}

void PreparedIvw::use_errors_of(std::span<const Effect> outcome) {
  variance_y_ = as_vector(outcome, &Effect::se).cwiseAbs2();
  least_variance_ = variance_y_.minCoeff();
  most_variance_ = variance_y_.maxCoeff();
}

VectorXd PreparedIvw::whiten(const VectorXd& y) const {
  return factor_.whiten(y);
}

Effect PreparedIvw::estimate(const VectorXd& white_y) {
  const double beta = white_x_.dot(white_y) / information_;
  const auto freedom = static_cast<double>(x_.size() - 1);
  const double residual_variance =
      freedom > 0 ? (white_y - beta * white_x_).squaredNorm() / freedom : 0;
  if (ld_.ignored) {  // as in the authors' program: (sum x_i^2 / v_i)^(-1/2)
    const VectorXd variance = variance_y_.cwiseMax(residual_variance);
    return {beta, 1 / std::sqrt(x_.cwiseAbs2().cwiseQuotient(variance).sum())};
  }
  // The sandwich's filling is sum u_i^2 v_i with u = D^(-1/2) x. Where all v_i are equal, as they
  // often are, it needs no root.
  const double least = std::max(least_variance_, residual_variance);
  double filling = least * information_;
  if (least < most_variance_) {
    if (squared_root_x_.size() == 0) squared_root_x_ = inverse_root_times(ld_, x_).cwiseAbs2();
    filling = squared_root_x_.dot(variance_y_.cwiseMax(residual_variance));
  }
  return {beta, std::sqrt(filling) / information_};
}

std::vector<UnivariableFit> ivw_of_each(const LdMatrix& ld, std::span<const Effect> exposure,
                                        std::span<const std::span<const Effect>> outcomes) {
  PreparedIvw prepared(ld, exposure, outcomes[0]);
  const MatrixXd x = as_vector(exposure, &Effect::beta);
  std::vector<UnivariableFit> fits;
  for (const std::span<const Effect> outcome : outcomes) {
    if (!fits.empty()) prepared.use_errors_of(outcome);
    const VectorXd y = as_vector(outcome, &Effect::beta);
    fits.push_back({prepared.estimate(prepared.whiten(y)),
                    heterogeneity(prepared.factor(), x, y, as_vector(outcome, &Effect::se))});
  }
  return fits;
}

UnivariableFit ivw(const LdMatrix& ld, std::span<const Effect> exposure,
                   std::span<const Effect> outcome) {
  return ivw_of_each(ld, exposure, {&outcome, 1})[0];
}

std::optional<MultivariableFit> mvmr(const LdMatrix& ld, std::span<const Column> exposures,
                                     std::span<const Effect> outcome) {
  const MatrixXd x = as_matrix(exposures, &Effect::beta);  // n x k
  const MatrixXd se_x = as_matrix(exposures, &Effect::se);
  const VectorXd y = as_vector(outcome, &Effect::beta);
  const VectorXd se_y = as_vector(outcome, &Effect::se);
  const Index k = x.cols();
  const LdFactor factor(as_matrix(ld));
  const MatrixXd weighted_x = factor.solve(x);

  Eigen::ColPivHouseholderQR<MatrixXd> information(MatrixXd(x.transpose() * weighted_x));
  if (!information.setThreshold(1e-11).isInvertible()) return std::nullopt;
  const MatrixXd bread = information.inverse();
  const MatrixXd projection = bread * weighted_x.transpose();  // k x n: d beta / d y
  const VectorXd beta = projection * y;
  const VectorXd residual = y - x * beta;
  const VectorXd weighted_residual = factor.solve(residual);

  // Each sample's noise adds G D G', where G is d beta / d (its effects) times their errors.
  VectorXd variance = VectorXd::Zero(k);
  const auto add_noise = [&](const MatrixXd& gradient, const VectorXd& se) {
    const MatrixXd scaled = gradient * se.asDiagonal();
    variance += MatrixXd(scaled * as_matrix(ld)).cwiseProduct(scaled).rowwise().sum();
  };
  // Unweighted, and on n - k - 1 degrees of freedom, as in the authors' program.
  const double residual_variance = residual.squaredNorm() / static_cast<double>(x.rows() - k - 1);
  add_noise(projection, se_y.cwiseMax(std::sqrt(residual_variance)));
  for (Index j = 0; j < k; ++j) {
    add_noise(bread.col(j) * weighted_residual.transpose() - beta[j] * projection, se_x.col(j));
  }

  MultivariableFit fit{.heterogeneity = heterogeneity(factor, x, y, se_y)};
  for (Index j = 0; j < k; ++j) fit.effects.push_back({beta[j], std::sqrt(variance[j])});
  return fit;
}

double conditional_f(std::span<const Column> exposures, std::span<const double> correlation) {
  const MatrixXd x = as_matrix(exposures, &Effect::beta);
  const Index k = x.cols();
  VectorXd contrast = VectorXd::Ones(k);  // x contrast is the first column's residual
  contrast.tail(k - 1) = -least_squares(x.rightCols(k - 1), x.col(0));
  const MatrixXd error = as_matrix(exposures, &Effect::se) * contrast.asDiagonal();
  MatrixXd correlated = error;
  if (!correlation.empty()) correlated *= Eigen::Map<const MatrixXd>(correlation.data(), k, k);
  const VectorXd variance = correlated.cwiseProduct(error).rowwise().sum();
  return VectorXd(x * contrast).cwiseAbs2().cwiseQuotient(variance).mean();
}

}  // namespace mediant::mr
