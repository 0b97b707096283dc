#include <gtest/gtest.h>

#include <vector>

#include "numeric/blas.hpp"
#include "numeric/chi_squared_mixture.hpp"
#include "numeric/random.hpp"
#include "support/each_width.hpp"

namespace mediant::blas {
namespace {

Matrix random_matrix(RandomStream& random, Index rows, Index columns) {
  Matrix a(rows, columns);
  for (double& entry : a.reshaped()) entry = random.normal();
  return a;
}

// H T H'.
Matrix rebuilt(const Tridiagonal& t) {
  const Index size = t.diagonal.size();
  Matrix middle = t.diagonal.asDiagonal();
  for (Index i = 1; i < size; ++i) middle(i, i - 1) = middle(i - 1, i) = t.subdiagonal[i - 1];
  return t.rotate_back(t.rotate_back(middle).transpose());
}

using Reduction = EachWidth;
INSTANTIATE_TEST_SUITE_P(Tridiagonal, Reduction, all_widths);

TEST_P(Reduction, IsOrthogonalAndGivesTheMatrixBack) {
  RandomStream random(1);
  for (const Index size : {1, 2, 3, 15, 16, 17, 18, 33, 64, 107}) {
    for (const Index rank : {Index{1}, size / 2 + 1, 2 * size}) {
      const Matrix z = random_matrix(random, size, rank);
      const Matrix a = random_matrix(random, size, rank % 11);
      const Matrix b = random_matrix(random, size, rank % 11);
      const Matrix expected =
          product(z, z.transpose()) - product(a, b.transpose()) - product(b, a.transpose());
      Matrix lower = outer_gram(z);
      lower.triangularView<Eigen::StrictlyUpper>().setConstant(missing);
      const Tridiagonal t(lower, a, b);
      EXPECT_LT((rebuilt(t) - expected).norm(), 1e-14 * expected.norm()) << size << " " << rank;
      const Matrix identity = Matrix::Identity(size, size);
      const Matrix h = t.rotate_back(identity);
      EXPECT_LT((cross_product(h, h) - identity).norm(), 1e-13);
      EXPECT_LT((t.rotate(h) - identity).norm(), 1e-13);
    }
  }
}

TEST_P(Reduction, TakesColumnsThatAreAlreadyClear) {
  for (const Matrix& s : {Matrix(Matrix::Zero(70, 70)), Matrix(Matrix::Identity(70, 70)),
                          Matrix(Matrix::Ones(300, 300))}) {
    EXPECT_LE((rebuilt(Tridiagonal(s)) - s).norm(),
              static_cast<double>(s.rows()) * 0x1p-52 * s.norm());
  }
}

TEST_P(Reduction, KeepsTenDigitsWithSinglePrecisionForTheSmallRest) {
  RandomStream random(3);
  Matrix z = random_matrix(random, 200, 300);
  z.leftCols(20) *= 100;
  const Matrix s = product(z, z.transpose());
  const Matrix none(200, 0);
  const Tridiagonal mixed(s, none, none, Precision::single);
  const double error = (rebuilt(mixed) - s).norm() / s.norm();
  EXPECT_LT(error, 1e-9);
  EXPECT_GT(error, 1e-13) << "single precision was never used";
}

TEST(Spectrum, FindsTheLeastEigenvalueOfEitherSign) {
  RandomStream random(4);
  for (const int size : {1, 2, 3, 9, 40}) {
    for (const double shift : {-3.0, 0.0, 50.0}) {
      Matrix s = outer_gram(random_matrix(random, size, size));
      s.diagonal().array() += shift;
      const Tridiagonal t(s);
      const auto count = static_cast<std::size_t>(size);
      EXPECT_NEAR(Spectrum({t.diagonal.data(), count}, {t.subdiagonal.data(), count}).least(),
                  t.eigenvalues()[0], 1e-10);
    }
  }
}

TEST(Spectrum, FindsALeastEigenvalueThatIsOftenRepeated) {
  std::vector<double> diagonal(6000, 5.01);
  std::vector<double> subdiagonal(5999);
  for (std::size_t i = 0; i < subdiagonal.size(); i += 2) subdiagonal[i] = 5;
  EXPECT_NEAR(Spectrum(diagonal, subdiagonal).least(), 0.01, 1e-10);
}

// A dense matrix with known eigenvalues over nine orders of magnitude, some repeated and some 0.
TEST(Spectrum, GivesWhatTheEigenvaluesWould) {
  RandomStream random(2);
  std::vector<double> weights{40, 40};
  for (int i = 0; i < 88; ++i) weights.push_back(50 * std::pow(0.79, i));
  const Eigen::Map<const Eigen::ArrayXd> w(weights.data(), 90);
  const Matrix roots = Matrix::Identity(130, 90) * w.sqrt().matrix().asDiagonal();
  const Tridiagonal t(outer_gram(Tridiagonal(random_matrix(random, 130, 130)).rotate(roots)));
  const Spectrum spectrum({t.diagonal.data(), 130}, {t.subdiagonal.data(), 130});

  EXPECT_NEAR(spectrum.largest(), 50, 1e-12);
  EXPECT_NEAR(t.eigenvalues()[40], weights.back(), 1e-12);
  EXPECT_NEAR(spectrum.sum_of_squares(), w.square().sum(), 1e-10);
  for (const double level : {1e-10, 1e-3, 39.9, 40.1}) {
    EXPECT_EQ(spectrum.count_above(level), (w > level).count());
  }
  for (const double ratio : {-0.0199, 0.0, 1.0, 1e4}) {
    const Eigen::ArrayXd shrunk = w / (1 + ratio * w);
    EXPECT_NEAR(spectrum.shrunk(ratio).sum / shrunk.sum(), 1, 1e-10);
    EXPECT_NEAR(spectrum.shrunk(ratio).sum_of_squares / shrunk.square().sum(), 1, 1e-10);
  }
  EXPECT_TRUE(std::isnan(spectrum.shrunk(-0.021).sum));
  const Spectrum::Batch<std::complex<double>> ratios = {{{-3, -0.5},
                                                         {0.2, -40},
                                                         {5, 0},
                                                         {0, 0},
                                                         {-300, -2000},
                                                         {-0.0199, 0},
                                                         {-0.5, -1e-3},
                                                         {1, -1}}};
  for (const int bytes : {16, 32, 64}) {
    simd::most_bytes = bytes;
    const auto found = spectrum.inverse_root_determinants(ratios);
    for (std::size_t i = 0; i < ratios.size(); ++i) {
      std::complex<double> log = 0;
      for (const double weight : weights) log += std::log(1.0 + ratios[i] * weight);
      EXPECT_LT(std::abs(found[i].factor * std::exp(found[i].log_scale + log / 2.0) - 1.0), 5e-11)
          << ratios[i];
    }
  }
  for (const double statistic : {1e-30, 1e-9, 30.0, 318.0, 319.0, 2e3, 1e6}) {
    EXPECT_NEAR(chi_squared_mixture_tail(statistic, spectrum).log,
                chi_squared_mixture_tail(statistic, weights).log, 1e-9);
  }
}

}  // namespace
}  // namespace mediant::blas
