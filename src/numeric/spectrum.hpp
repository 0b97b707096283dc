#pragma once

#include <array>
#include <complex>
#include <span>
#include <vector>

namespace mediant {

// Sums over the eigenvalues w of a semidefinite tridiagonal matrix T. Each takes one recurrence
// down T, where finding the eigenvalues would take one for each of them.
class Spectrum {
 public:
  // Sums of w / (1 + ratio w).
  struct Shrunk {
    double sum = 0;
    double sum_of_squares = 0;
  };

  // T is diagonal if the subdiagonal is empty.
  explicit Spectrum(std::span<const double> diagonal, std::span<const double> subdiagonal = {});

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] double sum() const { return plain_.sum; }
  [[nodiscard]] double sum_of_squares() const { return plain_.sum_of_squares; }
  [[nodiscard]] double largest() const;
  // For this alone, T may have negative eigenvalues.
  [[nodiscard]] double least() const;
  [[nodiscard]] std::size_t count_above(double level) const;

  // NaN unless I + ratio T is positive definite.
  [[nodiscard]] Shrunk shrunk(double ratio) const;

  // The number factor * exp(log_scale).
  struct Scaled {
    std::complex<double> factor;
    double log_scale;
  };
  template <class Value>
  using Batch = std::array<Value, 8>;
  // For each ratio, the product of (1 + ratio w)^(-1/2), with each root on the principal branch. No
  // ratio may be above the real axis.
  [[nodiscard]] Batch<Scaled> inverse_root_determinants(
      const Batch<std::complex<double>>& ratios) const;

 private:
  struct Row {
    double diagonal;
    double coupling;  // the square of the entry to its left
  };

  std::vector<Row> rows_;
  Shrunk plain_;
};

}  // namespace mediant
