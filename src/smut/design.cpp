#include "smut/design.hpp"

namespace mediant::smut {

Design::Design(View covariates)
    : basis_(Matrix::Constant(covariates.rows(), 1,
                              1 / std::sqrt(static_cast<double>(covariates.rows())))) {
  for (Index j = 0; j < covariates.cols(); ++j) {
    if (extend(covariates.col(j)) == 0) redundant_.push_back(j);
  }
}

Matrix Design::residuals(View a) const {
  return a - blas::product(basis_, blas::cross_product(basis_, a));
}

// Gram-Schmidt, run twice to keep the basis orthogonal. A column is redundant to the precision of
// a text file, as in R's lm.
double Design::extend(Vector column) {
  const double size = column.norm();
  if (size == 0) return 0;
  column.array() -= column.mean();
  const double spread = column.norm();
  column = residuals(residuals(column));
  const double length = column.norm();
  if (!(length > 1e-7 * spread && spread > 1e-13 * size)) return 0;
  basis_.conservativeResize(Eigen::NoChange, basis_.cols() + 1);
  basis_.rightCols(1) = column / length;
  return length;
}

}  // namespace mediant::smut
