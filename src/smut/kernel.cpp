#include "smut/kernel.hpp"

namespace mediant::smut {
namespace {

// Leaves Z Z' in `outer` if it has to be formed.
Matrix at_most_square(Matrix z, Matrix& outer) {
  if (z.cols() <= z.rows()) return z;
  outer = blas::outer_gram(z);
  z.resize(0, 0);
  return blas::semidefinite_root(outer);
}

}  // namespace

Kernel::Kernel(Matrix variants, const Design& design)
    : root_(at_most_square(std::move(variants), matrix_)),
      gram_(blas::gram(root_)),
      diagonal_(Vector::Zero(root_.rows())),
      loadings_(blas::cross_product(root_, design.basis().rightCols(design.basis().cols() - 1))),
      reduced_(gram_ - blas::outer_gram(loadings_)),
      eigenvalues_(reduced_.eigenvalues().cwiseMax(0)) {
  for (const auto& column : root_.colwise()) diagonal_ += column.cwiseAbs2();
  loadings_ = reduced_.rotate(std::move(loadings_));
}

const Matrix& Kernel::matrix() const {
  std::call_once(matrix_formed_, [this] {
    if (matrix_.size() == 0) matrix_ = blas::outer_gram(root_);
  });
  return matrix_;
}

RidgeProfile::RidgeProfile(const Kernel& kernel, View y)
    : kernel_(kernel),
      products_(blas::gram(y)),
      rotated_(kernel.loadings_.cols() + y.cols(), kernel.root().cols()) {
  rotated_.topRows(kernel.loadings_.cols()) = kernel.loadings_.transpose();
  rotated_.bottomRows(y.cols()) =
      kernel.reduced_.rotate(blas::cross_product(kernel.root(), y)).transpose();
}

// With L L' = I + ratio T, C = H'Z'Q and U = H'Z'Y, Woodbury's identity gives
//   products = Y'Y - ratio |L^-1 U|^2   and   det V = det(L)^2 det(I + ratio |L^-1 C|^2).
RidgeProfile::Value RidgeProfile::at(double ratio) const {
  const blas::Tridiagonal& t = kernel_.reduced_;
  Matrix solved = rotated_;
  double log_determinant = 0;
  double below = 0;  // the subdiagonal of L
  for (Index i = 0; i < solved.cols(); ++i) {
    const double pivot = 1 + ratio * t.diagonal[i] - below * below;
    const double inverse_root = 1 / std::sqrt(pivot);
    if (i > 0) solved.col(i) -= below * solved.col(i - 1);
    solved.col(i) *= inverse_root;
    log_determinant += std::log(pivot);
    below = ratio * t.subdiagonal[i] * inverse_root;
  }
  const Index responses = products_.rows();
  Matrix covariates = ratio * blas::outer_gram(solved.topRows(solved.rows() - responses));
  covariates.diagonal().array() += 1;
  log_determinant +=
      blas::cholesky(covariates) ? 2 * covariates.diagonal().array().log().sum() : missing;
  return {log_determinant, products_ - ratio * blas::outer_gram(solved.bottomRows(responses))};
}

}  // namespace mediant::smut
