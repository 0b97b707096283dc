#include "smut/newton.hpp"

#include <algorithm>
#include <utility>

namespace mediant::smut {
namespace {

using Indices = std::vector<Index>;

constexpr double longest_log_step = 1.5;

// H^-1 g, or NaN unless H is positive definite to within rounding.
Vector solve_positive(Matrix h, const Vector& g) {
  h.diagonal().array() += 1e-13 * h.diagonal().cwiseAbs().array();
  if (!blas::cholesky(h)) return Vector::Constant(g.size(), missing);
  return blas::cholesky_solve(h, g);
}

Indices movable(const Laplace& laplace, const ClimbOptions& options) {
  Indices free;
  if (!options.hold_sigma2) free.push_back(sigma2_at);
  if (laplace.family().dispersion_scale() > 0) free.push_back(kappa_at);
  for (Index j = 0; j < options.fixed_effects; ++j) free.push_back(variance_parameters + j);
  return free;
}

// One Newton step. The likelihood is closer to quadratic in log(x + scale) than in a variance
// parameter x, so the step is taken there.
class NewtonStep {
 public:
  NewtonStep(const Laplace& laplace, const Summit& from, const Matrix& information, Indices free)
      : start_(from.mode.parameters),
        stretch_(Vector::Ones(start_.size())),
        step_(Vector::Zero(start_.size())) {
    // Each scale is the size at which its parameter starts to matter. That of sigma2 shrinks as
    // sigma2 grows and the largest eigenvalues saturate.
    const double saturation = 1 / std::max(from.local.decay, 1e-100);
    stretch_[sigma2_at] = std::max(saturation, start_[sigma2_at]);
    stretch_[kappa_at] = start_[kappa_at] + std::max(laplace.family().dispersion_scale(), 1e-100);
    const Vector g = from.local.gradient.cwiseProduct(stretch_);
    Matrix h = stretch_.asDiagonal() * information * stretch_.asDiagonal();
    h.diagonal().head(variance_parameters) -= g.head(variance_parameters);
    std::erase_if(free,
                  [&](Index j) { return j < variance_parameters && start_[j] == 0 && g[j] <= 0; });

    // Curvature is added, to the variances first, until the step is a short one to a maximum.
    for (int attempt = 0; attempt < 50 && std::isnan(gain_); ++attempt) {
      Matrix damped = h;
      const double added = attempt == 0 ? 0 : 1e-3 * std::pow(2.0, attempt);
      damped.diagonal() += 1e-6 * added * h.diagonal().cwiseAbs();
      damped.diagonal().head(variance_parameters).array() += added;
      solve_within_bounds(g, damped, free);
      if (step_.head(variance_parameters).cwiseAbs().maxCoeff() > longest_log_step) gain_ = missing;
    }
  }

  // NaN if there is no step.
  [[nodiscard]] double gain() const { return gain_; }

  [[nodiscard]] Vector parameters(double length) const {
    Vector end = start_ + length * step_;
    for (Index j = 0; j < variance_parameters; ++j) {
      end[j] = start_[j] + stretch_[j] * std::expm1(length * step_[j]);
      if (end[j] < 1e-9 * stretch_[j] && step_[j] != 0) end[j] = 0;
    }
    return end;
  }

 private:
  // The best of the steps that hold neither, one or both variance parameters at 0.
  void solve_within_bounds(const Vector& g, const Matrix& h, const Indices& movable) {
    for (const int held : {0, 1, 2, 3}) {
      Vector step = Vector::Zero(g.size());
      Indices free;
      for (const Index j : movable) {
        if (j >= variance_parameters || (held >> j & 1) == 0) {
          free.push_back(j);
        } else {
          step[j] = lowest(j);
        }
      }
      const Vector pull = g - blas::product(h, step);
      step(free) = solve_positive(h(free, free), pull(free));
      if (!step.allFinite()) return;
      if (step[sigma2_at] < lowest(sigma2_at) || step[kappa_at] < lowest(kappa_at)) continue;
      const double gain = g.dot(step) - step.dot(blas::product(h, step).col(0)) / 2;
      if (gain <= gain_) continue;
      gain_ = gain;
      step_ = step;
      if (held == 0) return;
    }
  }

  [[nodiscard]] double lowest(Index j) const {
    return std::log(std::max(1 - start_[j] / stretch_[j], 1e-12));
  }

  Vector start_;
  Vector stretch_;  // dx / dt
  Vector step_;
  double gain_ = missing;
};

// What a step must not lower. Approximate derivatives are those of the likelihood with W frozen at
// `from`, whose log-determinant is continued in sigma2 from its first two derivatives.
double merit(const Laplace& laplace, const Summit& from, const Mode& mode) {
  if (!laplace.approximate()) return mode.log_likelihood();
  const double decay = std::max(from.local.decay, 1e-100);
  const double change = std::max(decay * (mode.sigma2() - from.mode.sigma2()), -1 + 1e-12);
  return mode.penalised - from.local.trace / decay * std::log1p(change) / 2;
}

std::optional<Mode> search_line(const Laplace& laplace, const Summit& from, const NewtonStep& step,
                                double length) {
  const double tolerance = std::clamp(1e-10 * step.gain(), 1e-14, 1e-8);
  // The merit is known only as well as the mode, and to rounding.
  const double slack = 2 * std::abs(from.local.log_likelihood - from.mode.log_likelihood()) +
                       10 * std::sqrt(tolerance) + from.mode.expansion.rounding +
                       2 * from.mode.factor->rounding;
  const double floor = merit(laplace, from, from.mode) - slack;

  for (int attempt = 0; attempt < 25; ++attempt, length /= 3) {
    std::optional<Mode> mode = laplace.find_mode(step.parameters(length), &from.mode, tolerance);
    if (mode && merit(laplace, from, *mode) >= floor + length * step.gain() / 10) return mode;
  }
  return std::nullopt;
}

// What BFGS updates add to the information for the error of its modelled part, after one more step.
// A long step starts afresh, as the error of the trapezoid rule would swamp that.
Matrix updated_correction(const Summit& from, const Summit& to, const Matrix& correction) {
  const Matrix h = to.local.information + correction;
  const Vector s = to.mode.parameters - from.mode.parameters;
  const Vector hs = blas::product(h, s);
  const Vector drift = blas::product(to.local.information - from.local.information, s) / 2;
  const Vector y = from.local.gradient - to.local.gradient + drift;
  const double modelled = s.dot(hs);
  const double observed = s.dot(y);
  if (!(modelled < 0.25 && modelled > 1e-10 && observed > 0.05 * modelled)) return 0 * correction;
  return correction + blas::product(y, y.transpose()) / observed -
         blas::product(hs, hs.transpose()) / modelled;
}

// H d, from the exact gradient a hundredth of a standard error along d.
Vector measured_information_times(const Laplace& laplace, const Summit& summit, const Vector& d) {
  const Vector& at = summit.mode.parameters;
  double length = 0.01 / std::sqrt(d.dot(blas::product(summit.local.information, d).col(0)));
  // Towards larger variances: away from the boundary, and the same way whatever the mediator's
  // sign.
  const Index leading = d[sigma2_at] != 0 ? sigma2_at : kappa_at;
  length = std::copysign(length, d[leading] != 0 ? d[leading] : d.dot(at));
  if (length * d[kappa_at] < -at[kappa_at] / 2) length = -at[kappa_at] / d[kappa_at] / 2;
  const Vector moved = at + length * d;
  const std::optional<Mode> mode = laplace.find_mode(moved, &summit.mode, 1e-14);
  if (!mode) return Vector::Constant(d.size(), missing);
  return (summit.local.gradient - laplace.differentiate(*mode).gradient) / length;
}

Summit summit_at(const Laplace& laplace, Mode mode) {
  LocalModel local = laplace.differentiate(mode);
  return {.mode = std::move(mode), .local = std::move(local), .step = Vector::Zero(laplace.size())};
}

}  // namespace

std::optional<Summit> start_at(const Laplace& laplace, const Vector& parameters, const Mode* near) {
  std::optional<Mode> mode = laplace.find_mode(parameters, near, 1e-10);
  return mode ? std::optional(summit_at(laplace, std::move(*mode))) : std::nullopt;
}

bool has_run_away(const Laplace& laplace, const Summit& summit) {
  return summit.mode.sigma2() * laplace.kernel().diagonal().mean() > 300;
}

Summit climb(const Laplace& laplace, Summit start, const ClimbOptions& options) {
  Summit here = std::move(start);
  here.converged = false;
  Matrix correction = Matrix::Zero(laplace.size(), laplace.size());
  double length = 1;
  double last_gain = missing;
  const Indices free = movable(laplace, options);
  for (int iteration = 0; iteration < 150; ++iteration) {
    const NewtonStep step(laplace, here, here.local.information + correction, free);
    if (!std::isfinite(step.gain())) break;
    // Rounding can keep the gradient from the tolerance where the weights are very large.
    if (2 * step.gain() < (iteration < 80 ? options.tolerance : 1e-5)) {
      here.converged = true;
      here.step = step.parameters(1) - here.mode.parameters;
      here.gain = step.gain();
      break;
    }
    // The approximate equations have no objective that would keep steps from cycling.
    if (laplace.approximate())
      length = step.gain() > last_gain ? length / 2 : std::min(1.0, 1.2 * length);
    last_gain = step.gain();
    std::optional<Mode> mode = search_line(laplace, here, step, length);
    if (!mode) break;
    Summit next = summit_at(laplace, std::move(*mode));
    if (!laplace.approximate()) correction = updated_correction(here, next, correction);
    here = std::move(next);
    if (has_run_away(laplace, here)) break;
  }
  return here;
}

double last_parameter_variance(const Laplace& laplace, const Summit& summit) {
  const Vector& at = summit.mode.parameters;
  Indices free = movable(laplace, {.fixed_effects = at.size() - variance_parameters});
  std::erase_if(free, [&](Index j) {
    return j < variance_parameters && (at[j] == 0 || summit.parameters()[j] == 0);
  });
  const Matrix information = summit.local.information(free, free);
  const auto precondition = [&](const Vector& residual) {
    Vector solved = Vector::Zero(at.size());
    solved(free) = solve_positive(information, residual(free));
    return solved;
  };
  Vector residual = Vector::Unit(at.size(), at.size() - 1);
  Vector direction = precondition(residual);
  double remaining = residual.dot(direction);
  const Vector reach = direction.cwiseAbs();
  const double doubt = reach.dot(blas::product(summit.local.modelled.cwiseAbs(), reach).col(0));
  if (!(doubt > 0.1 * remaining)) return remaining;

  // The modelled part matters, so e'H^-1 e is summed by conjugate gradients on the true H.
  double variance = 0;
  for (int step = 0; step < 6 && remaining > 1e-3 * variance; ++step) {
    const Vector product = measured_information_times(laplace, summit, direction);
    const double length = remaining / direction.dot(product);
    if (!(length > 0)) return variance + remaining;
    variance += length * remaining;
    residual -= length * product;
    const Vector solved = precondition(residual);
    const double before = std::exchange(remaining, residual.dot(solved));
    direction = solved + remaining / before * direction;
  }
  return variance + remaining;
}

}  // namespace mediant::smut
