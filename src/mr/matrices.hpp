#pragma once

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <span>

#include "genome/ld.hpp"
#include "mr/effects.hpp"
#include "numeric/spectrum.hpp"

// Effects and LD as Eigen sees them.
namespace mediant::mr {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

inline Eigen::Map<const MatrixXd> as_matrix(const LdMatrix& ld) {
  return {ld.values.data(), static_cast<Index>(ld.size), static_cast<Index>(ld.size)};
}

inline std::span<const double> as_span(const VectorXd& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

inline Spectrum spectrum_of(const MatrixXd& symmetric) {
  const Eigen::Tridiagonalization<MatrixXd> reduced(symmetric);
  return Spectrum(as_span(reduced.diagonal()), as_span(reduced.subDiagonal()));
}

inline VectorXd as_vector(std::span<const Effect> column, double Effect::*member) {
  VectorXd values(column.size());
  for (Index i = 0; i < values.size(); ++i) values[i] = column[i].*member;
  return values;
}

inline MatrixXd as_matrix(std::span<const Column> columns, double Effect::*member) {
  MatrixXd values(columns[0].size(), columns.size());
  for (Index j = 0; j < values.cols(); ++j) {
    for (Index i = 0; i < values.rows(); ++i) values(i, j) = columns[j][i].*member;
  }
  return values;
}

}  // namespace mediant::mr
