#include "smut/likelihood_ratio.hpp"

#include "smut/generalised_mixed.hpp"
#include "smut/linear_mixed.hpp"

namespace mediant::smut {
namespace {

// An event carries information only if someone outlives it or is censored with it.
bool has_variation(const Response& response) {
  const Array values = response.values;
  if (!is_cox(response.model)) return values.minCoeff() < values.maxCoeff();
  const Array events = response.events;
  return events.sum() > 0 && (events.minCoeff() == 0 || values.minCoeff() < values.maxCoeff());
}

}  // namespace

OutcomeTest test_outcome(const Kernel& kernel, Design design, View mediators,
                         const Response& response, bool approximate) {
  const Index count = mediators.cols();
  if (!has_variation(response)) return {.status = Status::constant_outcome};
  Vector residuals;
  if (response.model == Model::gaussian) {
    residuals = response.values;
    if (response.offset.size() > 0) residuals -= response.offset;
    residuals = design.residuals((residuals.array() - residuals.mean()).matrix());
  }
  double length = 0;  // of the last mediator, whose effect is fitted on a unit vector
  for (Index j = 0; j < count; ++j) {
    length = design.extend(mediators.col(j));
    if (length == 0) return {.status = Status::constant_mediator};
  }

  NestedFits fits;
  if (response.model == Model::gaussian) {
    if (Design(design).extend(response.values) == 0) return {.status = Status::constant_outcome};
    fits = fit_linear_mixed(kernel, design.basis().rightCols(count), residuals);
  } else {
    fits = fit_generalised_mixed(kernel, design, count, response, approximate);
  }
  auto& [null, alternative] = fits;
  if (alternative.status != Status::ok) return {.status = alternative.status};
  if (null.status != Status::ok) return {.status = null.status};
  // The climb from the null ran away, and another start found a lesser maximum.
  if (!approximate && alternative.log_likelihood < null.log_likelihood - 1e-3) {
    return {.status = Status::separation};
  }
  alternative.theta /= length;
  alternative.se_theta /= length;
  const double lrt = std::max(0.0, 2 * (alternative.log_likelihood - null.log_likelihood));
  return {Status::ok, null, alternative, lrt, chi_squared_tail(lrt, static_cast<double>(count))};
}

}  // namespace mediant::smut
