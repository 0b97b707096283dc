#include "smut/kernel.hpp"

#include <gtest/gtest.h>

#include "smut/mediator_model.hpp"
#include "smut/random_locus.hpp"
#include "support/each_width.hpp"

namespace mediant::smut {
namespace {

Matrix both_triangles(const Matrix& lower) {
  return lower.selfadjointView<Eigen::Lower>();
}

void expect_close(const Matrix& actual, const Matrix& expected, double tolerance = 1e-12) {
  ASSERT_EQ(actual.rows(), expected.rows());
  ASSERT_EQ(actual.cols(), expected.cols());
  EXPECT_LE((actual - expected).norm(), tolerance * expected.norm());
}

// Centred and weighted, one number at a time.
Matrix plain_dosages(const RandomLocus& locus, const std::vector<Index>& rows, double b) {
  Matrix g(std::ssize(rows), std::ssize(locus.genotypes));
  Array log_weights(g.cols());
  for (Index j = 0; j < g.cols(); ++j) {
    const Array x =
        Eigen::Map<const Eigen::ArrayXf>(locus.genotypes[j].data(), locus.mediator.size())(rows)
            .cast<double>();
    const double mean = x.isNaN().select(0, x).sum() / static_cast<double>((!x.isNaN()).count());
    g.col(j) = x.isNaN().select(0, x - mean);
    log_weights[j] = (b - 1) * std::log1p(-std::min(mean, 2 - mean) / 2);
  }
  return g * (log_weights - log_weights.maxCoeff()).exp().matrix().asDiagonal();
}

using Packing = EachWidth;
INSTANTIATE_TEST_SUITE_P(HardCalls, Packing, all_widths);

TEST_P(Packing, RememberedProductsAreThoseCountedAfresh) {
  RandomLocus locus(1, Model::gaussian, {.samples = 2100, .variants = 90});
  ProductMemory::Lines all;
  for (const std::vector<float>& dosages : locus.genotypes)
    all.push_back(std::make_shared<HardCalls>(HardCalls::of(dosages).value_or(HardCalls(0))));
  ProductMemory memory;
  for (const auto& [first, count] :
       {std::pair(0, 50), {7, 60}, {7, 60}, {20, 32}, {3, 80}, {85, 5}, {0, 90}}) {
    ProductMemory::Lines window(all.begin() + first, all.begin() + first + count);
    if (first == 3) std::swap(window[20], window[25]);
    std::vector<const HardCalls*> lines(window.size());
    std::ranges::transform(window, lines.begin(), [](const auto& line) { return line.get(); });
    EXPECT_EQ(both_triangles(memory.products(window)), both_triangles(call_products(lines)));
  }
}

TEST_P(Packing, GivesTheProductsOfThePlainMatrix) {
  int seed = 0;
  for (const auto& [samples, variants] : {std::pair(64, 1), {70, 130}, {1300, 70}}) {
    for (const double missing_share : {0.0, 0.04}) {
      RandomLocus locus(++seed, Model::gaussian, {.samples = samples, .variants = variants});
      std::vector<Index> rows;  // some samples, and not in order
      for (const Index row : locus.rows()) {
        if (samples == 64 || locus.random.uniform() < 0.9) rows.push_back((row + 9) % samples);
      }
      for (std::vector<float>& dosages : locus.genotypes) {
        for (float& dosage : dosages) {
          if (locus.random.uniform() < missing_share) dosage = static_cast<float>(missing);
        }
      }
      locus.genotypes.push_back(locus.genotypes[0]);
      const std::vector<StoredDosages> stored(locus.genotypes.begin(), locus.genotypes.end());
      std::vector<Dosages> views;
      views.reserve(stored.size());
      for (const StoredDosages& dosages : stored) views.push_back(dosages.view());
      ASSERT_TRUE(std::holds_alternative<const HardCalls*>(views[0]));

      for (const double b : {1.0, 25.0}) {
        const auto packed = UsableVariants(views, rows, {.missing_share = 1}).merged({1, b});
        const Matrix& z = packed->dense();
        ASSERT_EQ(z.cols(), variants);
        const Matrix k = both_triangles(blas::outer_gram(plain_dosages(locus, rows, b)));
        expect_close(both_triangles(blas::outer_gram(z)), k);
        expect_close(both_triangles(packed->outer_gram()), k);
        expect_close(both_triangles(packed->gram()), blas::cross_product(z, z));
        expect_close(packed->squared_norms(), blas::gram(z).diagonal());
        for (const Index count : {1, 7}) {
          const Matrix right = locus.normals(z.cols() * count).reshaped(z.cols(), count);
          const Matrix left = locus.normals(z.rows() * count).reshaped(z.rows(), count);
          expect_close(packed->times(right), blas::product(z, right));
          expect_close(packed->transposed_times(left), blas::cross_product(z, left));
        }
      }
    }
  }
}

TEST_P(Packing, LeavesFractionalDosagesAsTheyAre) {
  RandomLocus locus(1, Model::gaussian, {.samples = 130});
  locus.genotypes[3][129] = 0.25;
  EXPECT_FALSE(HardCalls::of(locus.genotypes[3]));
  const StoredDosages stored(locus.genotypes[3]);
  std::vector<Dosages> views = locus.dosages();
  views[3] = stored.view();
  expect_close(UsableVariants(views, locus.rows(), {}).merged()->dense(),
               plain_dosages(locus, locus.rows(), 1));
}

TEST(Kernel, MatchesDenseLeastSquaresWhetherNarrowOrWide) {
  for (const Index variants : {8, 59, 60, 61, 200}) {
    RandomLocus locus(3, Model::gaussian, {.variants = variants});
    const Design design(locus.covariates);
    const Matrix& q = design.basis();
    const Kernel kernel(UsableVariants(locus.dosages(), locus.rows(), {}).merged(), design);
    const Matrix k = both_triangles(blas::outer_gram(locus.centred()));
    expect_close(both_triangles(blas::outer_gram(kernel.root())), k);
    EXPECT_EQ(kernel.dimension(), kernel.root().cols());

    const Matrix y = design.residuals(locus.normals(120).reshaped(60, 2));
    const RidgeProfile profile(kernel, y);
    const Matrix pushed = design.residuals(blas::product(k, y));
    expect_close(both_triangles(profile.moments()[1]), blas::cross_product(y, pushed));
    expect_close(both_triangles(profile.moments()[2]), blas::cross_product(pushed, pushed));
    for (const double ratio : {1e-3, 1.0, 100.0}) {
      Matrix l = ratio * k + Matrix::Identity(60, 60);
      ASSERT_TRUE(blas::cholesky(l));
      const Matrix inverse = blas::cholesky_solve(l, Matrix::Identity(60, 60));
      const Matrix along = blas::product(inverse, q);
      Matrix information = blas::cross_product(q, along);
      ASSERT_TRUE(blas::cholesky(information));
      const Matrix precision =
          inverse - blas::product(along, blas::cholesky_solve(information, along.transpose()));
      const Matrix residuals = blas::product(precision, y);
      const auto [log_determinant, products] = profile.at(ratio);
      EXPECT_NEAR(log_determinant, 2 * l.diagonal().array().log().sum(), 1e-8);
      expect_close(both_triangles(products), blas::cross_product(y, residuals), 1e-9);
      expect_close(kernel.ridge_residuals(design, ratio, y), residuals, 1e-9);
      EXPECT_NEAR(kernel.ridge_trace(design, ratio), precision.trace(), 1e-9);
      EXPECT_NEAR(kernel.ridge_trace(design, ratio, true), precision.squaredNorm(), 1e-9);
    }
  }
}

// 2,000 variants that are near copies of 40, so that most of the reduction is in single precision.
// Columns of zeros make the same kernel wide, and that is reduced in double precision.
TEST(Kernel, SinglePrecisionLeavesALargeSetItsResults) {
  RandomLocus locus(1, Model::gaussian, {.samples = 2100, .variants = 40, .direct = 0.5});
  for (int j = 40; j < 2000; ++j) {
    std::vector<float> copy = locus.genotypes[j % 40];
    for (const int i : {j, 7 * j % 2100}) copy[i] = copy[i] == 1 ? 0 : 1;
    locus.genotypes.push_back(copy);
  }
  const MediationTest mixed = locus.test();
  ASSERT_EQ(mixed.status, Status::ok);

  Matrix padded = Matrix::Zero(2100, 2101);
  padded.leftCols(2000) = locus.centred();
  const Design design(locus.covariates);
  const Kernel wide(padded, design);
  const OutcomeTest full = test_outcome(wide, design, locus.mediator, locus.response, false, 0,
                                        find_eqtl_signals(wide, design, locus.mediator));
  const MediatedShare share =
      mediated_share(wide, design, locus.mediator, locus.response.values, 1);
  EXPECT_NEAR(mixed.p_beta.log, skat(wide, design, locus.mediator).log, 1e-6);
  EXPECT_NEAR(mixed.outcome.null.log_likelihood, full.null.log_likelihood, 1e-5);
  EXPECT_NEAR(mixed.outcome.lrt, full.lrt, 1e-6);
  EXPECT_NEAR(mixed.outcome.alternative.theta, full.alternative.theta, 1e-7);
  EXPECT_NEAR(mixed.outcome.p_corrected.log, full.p_corrected.log, 1e-4);
  EXPECT_NEAR(mixed.share.estimate, share.estimate, 1e-6);
  EXPECT_NEAR(mixed.share.upper, share.upper, 1e-6);
}

}  // namespace
}  // namespace mediant::smut
