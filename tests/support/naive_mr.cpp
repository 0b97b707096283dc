#include "support/naive_mr.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace mediant::testing::naive {
namespace {

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Vector times(const Matrix& a, const Vector& x) {
  Vector product;
  for (const Vector& row : a) product.push_back(dot(row, x));
  return product;
}

// Gauss-Jordan, for positive definite matrices.
Matrix inverse(Matrix a) {
  Matrix result = identity(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < a.size(); ++j) {
      const double factor = i == j ? 1 - 1 / a[i][i] : a[j][i] / a[i][i];
      for (std::size_t k = 0; k < a.size(); ++k) {
        result[j][k] -= factor * result[i][k];
        a[j][k] -= factor * a[i][k];
      }
    }
  }
  return result;
}

Vector betas(const mr::Column& column) {
  Vector values;
  for (const mr::Effect& effect : column) values.push_back(effect.beta);
  return values;
}

Vector generalized_least_squares(const Matrix& weight, const std::vector<mr::Column>& x,
                                 const mr::Column& y) {
  Matrix information;
  Vector score;
  for (const mr::Column& a : x) {
    const Vector weighted = times(weight, betas(a));
    information.emplace_back();
    for (const mr::Column& b : x) information.back().push_back(dot(weighted, betas(b)));
    score.push_back(dot(weighted, betas(y)));
  }
  return solve(information, score);
}

Vector residuals(const std::vector<mr::Column>& x, const mr::Column& y, const Vector& slopes) {
  Vector left = betas(y);
  for (std::size_t j = 0; j < x.size(); ++j) {
    for (std::size_t i = 0; i < y.size(); ++i) left[i] -= slopes[j] * x[j][i].beta;
  }
  return left;
}

Vector centred(Vector values) {
  double sum = 0;
  double called = 0;
  for (const double value : values) {
    sum += std::isnan(value) ? 0 : value;
    called += std::isnan(value) ? 0 : 1;
  }
  for (double& value : values) value = std::isnan(value) ? 0 : value - sum / called;
  return values;
}

}  // namespace

Matrix identity(std::size_t size) {
  Matrix result(size, Vector(size));
  for (std::size_t i = 0; i < size; ++i) result[i][i] = 1;
  return result;
}

Vector dosages(const Panel& panel, VariantIndex variant) {
  Vector values;
  for (std::size_t sample = 0; sample < 4 * panel.sample_mask().size(); ++sample) {
    if (get_call(panel.sample_mask().data(), sample) != Call::no_copy) continue;
    const Call call = get_call(panel.row(variant), sample);
    values.push_back(call == Call::two_copies ? 2
                     : call == Call::one_copy ? 1
                     : call == Call::no_copy  ? 0
                                              : missing);
  }
  return values;
}

double correlation(Vector a, Vector b) {
  a = centred(std::move(a));
  b = centred(std::move(b));
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

Variants prune(const Panel& panel, const Variants& ranked, double r2) {
  Variants kept;
  for (const VariantIndex variant : ranked) {
    const auto is_linked = [&](VariantIndex better) {
      return std::pow(correlation(dosages(panel, variant), dosages(panel, better)), 2) > r2 + 1e-13;
    };
    if (std::ranges::none_of(kept, is_linked)) kept.push_back(variant);
  }
  std::ranges::sort(kept);
  return kept;
}

Matrix shrunk_ld(const Panel& panel, const Variants& variants) {
  const double shrinkage = 2 / std::sqrt(static_cast<double>(panel.samples()));
  Matrix ld = identity(variants.size());
  for (std::size_t i = 0; i < ld.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      ld[i][j] = ld[j][i] =
          (1 - shrinkage) * correlation(dosages(panel, variants[i]), dosages(panel, variants[j]));
    }
  }
  return ld;
}

Vector solve(const Matrix& a, const Vector& b) {
  return times(inverse(a), b);
}

// The iteration of Denman and Beavers.
Matrix square_root(const Matrix& a) {
  Matrix root = a;
  Matrix inverse_root = identity(a.size());
  for (int step = 0; step < 16; ++step) {
    const Matrix first = inverse(inverse_root);
    const Matrix second = inverse(root);
    for (std::size_t i = 0; i < a.size(); ++i) {
      for (std::size_t j = 0; j < a.size(); ++j) {
        root[i][j] = (root[i][j] + first[i][j]) / 2;
        inverse_root[i][j] = (inverse_root[i][j] + second[i][j]) / 2;
      }
    }
  }
  return root;
}

mr::Effect ivw(const Matrix& ld, const mr::Column& x, const mr::Column& y) {
  const Vector slope = generalized_least_squares(inverse(ld), {x}, y);
  const Vector left = residuals({x}, y, slope);
  const double scatter =
      y.size() > 1 ? dot(left, solve(ld, left)) / static_cast<double>(y.size() - 1) : 0;
  const Vector u = solve(square_root(ld), betas(x));
  double filling = 0;
  for (std::size_t i = 0; i < y.size(); ++i)
    filling += u[i] * u[i] * std::max(scatter, y[i].se * y[i].se);
  return {slope[0], std::sqrt(filling) / dot(u, u)};
}

mr::Column mvmr(const Matrix& ld, const std::vector<mr::Column>& x, const mr::Column& y) {
  const Matrix weight = inverse(ld);
  const Vector slopes = generalized_least_squares(weight, x, y);
  const Vector left = residuals(x, y, slopes);
  const double scatter = dot(left, left) / static_cast<double>(y.size() - x.size() - 1);
  std::vector<mr::Column> all = x;
  all.push_back(y);
  for (mr::Effect& effect : all.back()) effect.se = std::max(effect.se, std::sqrt(scatter));

  Vector variances(x.size());
  for (mr::Column& noisy : all) {
    Matrix gradients(x.size());  // per standard error
    for (mr::Effect& effect : noisy) {
      const auto refit = [&](double step) {
        const double held = std::exchange(effect.beta, effect.beta + step * effect.se);
        Vector moved = generalized_least_squares(weight, {all.begin(), all.end() - 1}, all.back());
        effect.beta = held;
        return moved;
      };
      const Vector up = refit(1e-4);
      const Vector down = refit(-1e-4);
      for (std::size_t j = 0; j < x.size(); ++j) gradients[j].push_back((up[j] - down[j]) / 2e-4);
    }
    for (std::size_t j = 0; j < x.size(); ++j)
      variances[j] += dot(gradients[j], times(ld, gradients[j]));
  }
  mr::Column effects;
  for (std::size_t j = 0; j < x.size(); ++j)
    effects.push_back({slopes[j], std::sqrt(variances[j])});
  return effects;
}

double cochran_q(const Matrix& ld, const std::vector<mr::Column>& x, const mr::Column& y) {
  Matrix covariance = ld;
  for (std::size_t i = 0; i < y.size(); ++i) {
    for (std::size_t j = 0; j < y.size(); ++j) covariance[i][j] *= y[i].se * y[j].se;
  }
  const Vector left = residuals(x, y, generalized_least_squares(inverse(covariance), x, y));
  return dot(left, solve(covariance, left));
}

double conditional_f(const std::vector<mr::Column>& x, const Matrix& correlation) {
  const std::vector<mr::Column> others(x.begin() + 1, x.end());
  const Vector slopes = generalized_least_squares(identity(x[0].size()), others, x[0]);
  const Vector left = residuals(others, x[0], slopes);
  double sum = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    Vector errors = {x[0][i].se};
    for (std::size_t j = 0; j < others.size(); ++j) errors.push_back(-slopes[j] * others[j][i].se);
    sum += left[i] * left[i] / dot(errors, times(correlation, errors));
  }
  return sum / static_cast<double>(left.size());
}

}  // namespace mediant::testing::naive
