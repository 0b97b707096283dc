#include "simulate/lasso.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "smut/newton.hpp"

namespace mediant::simulate {
namespace {

using smut::Index;
using smut::Matrix;
using smut::Vector;

// Eigen's own indexing by a list would be compiled once for each kind of expression.
Matrix columns_at(smut::View x, const std::vector<Index>& columns) {
  Matrix picked(x.rows(), std::ssize(columns));
  for (Index j = 0; j < picked.cols(); ++j) picked.col(j) = x.col(columns[j]);
  return picked;
}

Matrix rows_at(smut::View x, const std::vector<Index>& rows) {
  Matrix picked(x.rows() > 0 ? std::ssize(rows) : 0, x.cols());
  for (Index j = 0; j < picked.cols(); ++j) {
    for (Index i = 0; i < picked.rows(); ++i) picked(i, j) = x(rows[i], j);
  }
  return picked;
}

double soft_threshold(double value, double threshold) {
  return std::copysign(std::max(std::abs(value) - threshold, 0.0), value);
}

// Coordinate descent on (b - start)'H(b - start) / 2 - g'(b - start) + penalty |b|_1, where the
// first coefficient has no penalty. Cox's likelihood is flat in that one.
Vector solve_quadratic_lasso(const Matrix& h, Vector g, Vector b, double penalty, double slack) {
  double largest_move = slack;
  for (int sweep = 0; sweep < 10'000 && largest_move >= slack; ++sweep) {
    largest_move = 0;
    for (Index j = 0; j < b.size(); ++j) {
      if (!(h(j, j) > 1e-10)) continue;
      const double next = soft_threshold(g[j] + h(j, j) * b[j], j == 0 ? 0 : penalty) / h(j, j);
      if (next == b[j]) continue;
      g -= (next - b[j]) * h.col(j);
      largest_move = std::max(largest_move, h(j, j) * std::abs(next - b[j]));
      b[j] = next;
    }
  }
  return b;
}

double l1_norm_of_slopes(const Vector& b) {
  return b.tail(b.size() - 1).cwiseAbs().sum();
}

std::vector<Lasso> lassos_without_each_fold(const Matrix& x, const smut::Response& response,
                                            std::size_t folds) {
  std::vector<Lasso> fits;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    std::vector<Index> rows;
    for (Index i = 0; i < x.rows(); ++i) {
      if (static_cast<std::size_t>(i) % folds != fold) rows.push_back(i);
    }
    fits.emplace_back(rows_at(x, rows),
                      smut::Response{response.model, rows_at(response.values, rows),
                                     rows_at(response.events, rows)});
  }
  return fits;
}

// The outcome model of `smut` with the variance of the direct effects held at 0.
ThetaTest wald_test(const smut::Kernel& kernel, smut::Design design, const Vector& mediator,
                    const smut::Response& response) {
  const double length = design.extend(mediator);
  if (length == 0) return {};
  const Index columns = design.basis().cols() - (is_cox(response.model) ? 1 : 0);
  const smut::Laplace mixed(kernel, response, design.basis().rightCols(columns), false);
  const smut::Laplace plain = mixed.without_variants();
  Vector start = Vector::Zero(plain.size());
  start[smut::variance_parameters] = plain.family().start_intercept(plain.offset()).value_or(0) *
                                     std::sqrt(static_cast<double>(mediator.size()));
  start[smut::kappa_at] = plain.family().dispersion_scale();
  std::optional<smut::Summit> origin = start_at(plain, start, nullptr);
  if (!origin) return {};
  const smut::Summit summit = climb(plain, std::move(*origin), {columns, true, 1e-7});
  if (!summit.converged) return {};
  const double effect = summit.parameters()[plain.size() - 1];
  return {effect / length,
          two_sided_normal(effect / std::sqrt(last_parameter_variance(plain, summit)))};
}

}  // namespace

Matrix standardised(Matrix columns) {
  for (Index j = 0; j < columns.cols(); ++j) {
    auto column = columns.col(j).array();
    column -= column.mean();
    const double spread = std::sqrt(column.square().mean());
    column *= spread > 1e-12 ? 1 / spread : 0;
  }
  return columns;
}

Lasso::Lasso(smut::View x, const smut::Response& response)
    : x_(x.rows(), x.cols() + 1), family_(smut::make_family(response)) {
  x_.col(0).setOnes();
  x_.rightCols(x.cols()) = x;
  Vector b = Vector::Zero(x_.cols());
  b[0] = family_->start_intercept(Vector::Zero(x.rows())).value_or(0);
  move_to(b, family_->expand(Vector::Constant(x.rows(), b[0]), 0));
  largest_penalty_ = gradient_.tail(x.cols()).cwiseAbs().maxCoeff();
}

void Lasso::fit(double penalty, double tolerance) {
  const double slack = tolerance * penalty;
  for (int iteration = 0; iteration < 50; ++iteration) {
    std::vector<Index> active{0};
    double violation = std::abs(gradient_[0]);
    for (Index j = 1; j < b_.size(); ++j) {
      const double excess = b_[j] == 0 ? std::abs(gradient_[j]) - penalty
                                       : std::abs(gradient_[j] - std::copysign(penalty, b_[j]));
      if (b_[j] != 0 || excess > 0) active.push_back(j);
      violation = std::max(violation, excess);
    }
    if (!(violation > slack) || !step(active, penalty, slack / 10)) return;
  }
}

// False if no fraction of the step lowers the objective.
bool Lasso::step(const std::vector<Index>& active, double penalty, double slack) {
  const auto n = static_cast<double>(x_.rows());
  const Matrix x = columns_at(x_, active);
  const Vector start = rows_at(b_, active);
  const Vector change =
      solve_quadratic_lasso(blas::cross_product(x, expansion_.curvature_times(x)) / n,
                            rows_at(gradient_, active), start, penalty, slack) -
      start;
  const double before = penalty * l1_norm_of_slopes(start) - log_likelihood() / n;
  for (int halvings = 0; halvings < 20; ++halvings) {
    const Vector moved = start + std::ldexp(1.0, -halvings) * change;
    smut::Expansion expansion = family_->expand(blas::product(x, moved), 0);
    if (!(penalty * l1_norm_of_slopes(moved) - expansion.log_likelihood / n <= before)) continue;
    Vector b = b_;
    for (Index j = 0; j < moved.size(); ++j) b[active[j]] = moved[j];
    move_to(std::move(b), std::move(expansion));
    return true;
  }
  return false;
}

void Lasso::move_to(Vector b, smut::Expansion expansion) {
  b_ = std::move(b);
  expansion_ = std::move(expansion);
  gradient_ = blas::cross_product(x_, expansion_.score) / static_cast<double>(x_.rows());
}

Vector Lasso::predict(smut::View x) const {
  Vector eta = Vector::Constant(x.rows(), b_[0]);
  for (Index j = 0; j < x.cols(); ++j) {
    if (b_[j + 1] != 0) eta += b_[j + 1] * x.col(j);
  }
  return eta;
}

Vector cross_validated_lasso(const Matrix& x, const smut::Response& response, std::size_t folds) {
  constexpr double ratio = 0.8;
  constexpr int patience = 3;
  constexpr int most_steps = 42;  // down to 1e-4 of the largest penalty
  Lasso whole(x, response);
  const auto penalty = [&](int step) { return whole.largest_penalty() * std::pow(ratio, step); };
  const std::unique_ptr<smut::Family> family = smut::make_family(response);
  std::vector<Lasso> parts = lassos_without_each_fold(x, response, folds);

  int best_step = 0;
  double best = -HUGE_VAL;
  for (int step = 0; step < most_steps && step <= best_step + patience; ++step) {
    // What each fold adds to the likelihood of the others, which is defined for Cox too.
    double held_out = 0;
    for (Lasso& part : parts) {
      part.fit(penalty(step), 0.02);
      held_out += family->expand(part.predict(x), 0).log_likelihood - part.log_likelihood();
    }
    if (!(held_out > best)) continue;
    best = held_out;
    best_step = step;
  }
  for (int step = 1; step <= best_step; ++step)
    whole.fit(penalty(step), step < best_step ? 0.1 : 1e-4);
  return whole.coefficients();
}

ThetaTest test_after_lasso(const smut::Kernel& kernel, smut::View variants, smut::View covariates,
                           const Vector& mediator, const smut::Response& response,
                           std::size_t folds) {
  Matrix x(variants.rows(), variants.cols() + covariates.cols() + 1);
  x.leftCols(variants.cols()) = variants;
  x.middleCols(variants.cols(), covariates.cols()) = covariates;
  x.col(x.cols() - 1) = mediator;
  const Vector coefficients = cross_validated_lasso(standardised(std::move(x)), response, folds);
  smut::Design design(covariates);
  Index selected = 0;
  for (Index j = 0; j < variants.cols(); ++j) {
    if (coefficients[j] != 0 && design.extend(variants.col(j)) > 0) ++selected;
  }
  ThetaTest test = wald_test(kernel, std::move(design), mediator, response);
  test.variants = selected;
  return test;
}

}  // namespace mediant::simulate
