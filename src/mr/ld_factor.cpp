#include "mr/ld_factor.hpp"

#include <algorithm>
#include <cmath>

#include "mr/matrices.hpp"
#include "numeric/blas.hpp"
#include "numeric/simd.hpp"

namespace mediant::mr {
namespace {

constexpr Index most_lanes = 8;
constexpr Index rows_for_lapack = 200;  // from here L outgrows the cache

// Takes from column j its products with the earlier ones, in `Count` registers from row `top`.
template <int Count, class W>
MEDIANT_INLINE inline void reduce_column(W /*width*/, Eigen::Map<MatrixXd> l, Index j, Index top) {
  using L = simd::Lanes<W>;
  typename L::Vector sums[Count] = {};
  for (Index k = 0; k < j; ++k) {
#pragma GCC unroll 4
    for (Index i = 0; i < Count; ++i) sums[i] += L::at(&l(top + i * L::lanes, k)).values * l(j, k);
  }
#pragma GCC unroll 4
  for (Index i = 0; i < Count; ++i) L::at(&l(top + i * L::lanes, j)).values -= sums[i];
}

}  // namespace

LdFactor::Columns::Columns(Index least_rows, Index columns)
    : rows((least_rows + most_lanes - 1) / most_lanes * most_lanes),
      count(columns),
      values(rows * columns) {}

LdFactor::LdFactor(View ld) : below_(ld.rows(), ld.rows()), inverse_diagonal_(ld.rows()) {
  const Index n = ld.rows();
  auto below = below_.matrix();
  if (n >= rows_for_lapack) {
    MatrixXd l = ld;
    if (!blas::cholesky(l)) l.setConstant(missing);
    below.topRows(n) = l.triangularView<Eigen::StrictlyLower>();
    inverse_diagonal_ = l.diagonal().cwiseInverse();
    return;
  }
  below.topRows(n) = ld;
  simd::run([&](auto width) MEDIANT_INLINE {
    using L = simd::Lanes<decltype(width)>;
    const Index rows = below.rows();
    for (Index j = 0; j < n; ++j) {
      const Index first = j - j % L::lanes;
      Index top = first;
      for (; top + 4 * L::lanes <= rows; top += 4 * L::lanes)
        reduce_column<4>(width, below, j, top);
      for (; top + 2 * L::lanes <= rows; top += 2 * L::lanes)
        reduce_column<2>(width, below, j, top);
      if (top < rows) reduce_column<1>(width, below, j, top);
      const double scale = below(j, j) > 0 ? 1 / std::sqrt(below(j, j)) : missing;
      inverse_diagonal_[j] = scale;
      for (top = first; top < rows; top += L::lanes) L::at(&below(top, j)).values *= scale;
      std::fill_n(&below(0, j), j + 1, 0);
    }
  });
}

MatrixXd LdFactor::substitute(View b, bool back_as_well) const {
  const auto below = below_.matrix();
  const Index n = below.cols();
  const Index rows = below.rows();
  Columns padded(n, b.cols());
  auto x = padded.matrix();
  x.topRows(n) = b;
  // The diagonal is applied between the passes, so that no number is stored by itself in the first.
  simd::run([&](auto width) MEDIANT_INLINE {
    using L = simd::Lanes<decltype(width)>;
    const Index height = rows;  // copies, which no store can be thought to change
    for (Index j = 0; j < n; ++j) {
      const double* const multiples = below.data() + j * height;
      const double inverse = inverse_diagonal_[j];
      for (double *own = x.data(), *const end = own + x.size(); own != end; own += height) {
        const double solved = own[j] * inverse;
        if (solved == 0) continue;
        for (Index top = j - j % L::lanes; top < height; top += L::lanes)
          L::at(own + top).values -= L::at(multiples + top).values * solved;
      }
    }
  });
  x.topRows(n).array().colwise() *= inverse_diagonal_.array();
  simd::run([&](auto width) MEDIANT_INLINE {
    using L = simd::Lanes<decltype(width)>;
    for (Index j = n - 1; back_as_well && j >= 0; --j) {
      for (Index column = 0; column < x.cols(); ++column) {
        typename L::Vector sum = {};
        for (Index top = j - j % L::lanes; top < rows; top += L::lanes)
          sum += L::at(below.data() + j * rows + top).values * L::at(&x(top, column)).values;
        x(j, column) = (x(j, column) - L::sum(sum)) * inverse_diagonal_[j];
      }
    }
  });
  return x.topRows(n);
}

MatrixXd LdFactor::whiten(View b) const {
  return substitute(b, false);
}

MatrixXd LdFactor::solve(View b) const {
  return substitute(b, true);
}

VectorXd LdFactor::diagonal_of_inverse() const {
  return whiten(MatrixXd::Identity(below_.count, below_.count)).colwise().squaredNorm();
}

}  // namespace mediant::mr
