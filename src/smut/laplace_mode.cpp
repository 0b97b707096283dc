#include "smut/laplace.hpp"

namespace mediant::smut {

// Maximises h by conjugate gradients, preconditioned with a factor from nearby parameters. A step
// then costs two products with Z or K, and a new factor is formed only when the old one is stale.
class ModeSearch {
 public:
  ModeSearch(const Laplace& laplace, const Vector& parameters)
      : family_(*laplace.family_),
        space_(*laplace.space_),
        parameters_(parameters),
        sigma2_(parameters[sigma2_at]),
        fixed_part_(laplace.offset_ +
                    blas::product(laplace.fixed_, parameters.tail(laplace.fixed_.cols()))) {}

  std::optional<Mode> run(const Mode* near, double tolerance) {
    mode_ = at(Vector::Zero(space_.size()), Vector::Zero(fixed_part_.size()));
    if (sigma2_ > 0 && near != nullptr && near->sigma2() > 0) resume(*near);
    if (!std::isfinite(mode_.penalised)) return std::nullopt;
    if (sigma2_ == 0) {
      mode_.z = space_.pull(mode_.expansion.score);
      mode_.pushed = space_.push(mode_.z);
    } else if (!converge(tolerance)) {
      return std::nullopt;
    }
    factor_.reset();
    mode_.factor = space_.factorise(mode_.expansion, sigma2_);
    return mode_.factor ? std::optional(std::move(mode_)) : std::nullopt;
  }

 private:
  [[nodiscard]] Mode at(Vector z, Vector pushed) const {
    Mode mode{parameters_, std::move(z), std::move(pushed)};
    mode.eta = fixed_part_ + sigma2_ * mode.pushed;
    mode.expansion = family_.expand(mode.eta, parameters_[kappa_at]);
    mode.penalised =
        mode.expansion.log_likelihood - sigma2_ * space_.inner(mode.z, mode.z, mode.pushed) / 2;
    return mode;
  }

  // From the same gamma.
  void resume(const Mode& near) {
    const double ratio = near.sigma2() / sigma2_;
    Mode resumed = at(ratio * near.z, ratio * near.pushed);
    if (!(resumed.penalised > mode_.penalised) && std::isfinite(mode_.penalised)) return;
    mode_ = std::move(resumed);
    if (ratio < 5 && ratio > 0.2) factor_ = near.factor;
  }

  bool converge(double tolerance) {
    if (!factor_) factor_ = space_.rough_factor(mode_.expansion, sigma2_);
    for (int round = 0; round < 30; ++round) {
      const bool fresh = !factor_;
      if (fresh) factor_ = space_.factorise(mode_.expansion, sigma2_);
      if (!factor_) return false;
      const double first_gap = descend(tolerance, round == 0 ? 25 : 6);
      // With a fresh factor, a gap that is still above the tolerance is rounding error.
      if (first_gap == 0 || (fresh && first_gap < 1e-9)) return true;
      factor_.reset();
    }
    return false;
  }

  // Polak-Ribiere steps. Returns 0 on convergence, and otherwise the gap that it started from.
  double descend(double tolerance, int steps) {
    Vector direction;
    Vector pushed_direction;
    Vector last_residual;
    double first_gap = missing;
    double last_gap = 0;
    for (int step = 0; step < steps; ++step) {
      const Vector residual = space_.pull(mode_.expansion.score) - mode_.z;
      const Vector newton = space_.solve(*factor_, residual);
      const Vector pushed = space_.push(newton);
      const double gap = space_.inner(residual, newton, pushed);
      if (sigma2_ * gap <= tolerance) return 0;
      if (step == 0) {
        first_gap = sigma2_ * gap;
        direction = newton;
        pushed_direction = pushed;
      } else {
        const double memory =
            std::max(0.0, (gap - space_.inner(last_residual, newton, pushed)) / last_gap);
        direction = newton + memory * direction;
        pushed_direction = pushed + memory * pushed_direction;
      }
      if (!advance(residual, direction, pushed_direction)) break;
      last_residual = residual;
      last_gap = gap;
    }
    return first_gap;
  }

  // Newton's step along one direction, halved until h does not fall.
  bool advance(const Vector& residual, const Vector& direction, const Vector& pushed) {
    const double curvature = space_.inner(direction, direction, pushed) +
                             sigma2_ * pushed.dot(mode_.expansion.curvature_times(pushed).col(0));
    double length = space_.inner(residual, direction, pushed) / curvature;
    const double floor = mode_.penalised - mode_.expansion.rounding;
    for (int halving = 0; halving < 40; ++halving, length /= 2) {
      Mode trial = at(mode_.z + length * direction, mode_.pushed + length * pushed);
      if (trial.penalised >= floor) {
        mode_ = std::move(trial);
        return true;
      }
    }
    return false;
  }

  const Family& family_;
  const EffectSpace& space_;
  const Vector& parameters_;
  double sigma2_;
  Vector fixed_part_;
  Mode mode_;
  std::shared_ptr<const Factor> factor_;
};

Laplace::Laplace(const Kernel& kernel, const Response& response, Matrix fixed, bool approximate)
    : kernel_(kernel),
      family_(make_family(response)),
      space_(make_effect_space(kernel, response.model)),
      fixed_(std::move(fixed)),
      offset_(response.offset.size() > 0 ? response.offset : Vector::Zero(fixed_.rows())),
      approximate_(approximate) {}

Laplace Laplace::without_variants() const {
  Laplace plain = *this;
  plain.space_ = make_empty_space(kernel_);
  return plain;
}

std::optional<Mode> Laplace::find_mode(const Vector& parameters, const Mode* near,
                                       double tolerance) const {
  return ModeSearch(*this, parameters).run(near, tolerance);
}

}  // namespace mediant::smut
