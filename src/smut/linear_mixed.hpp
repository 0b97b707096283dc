#pragma once

#include "smut/kernel.hpp"

namespace mediant::smut {

// Maximum likelihood for y ~ N(Q b + M theta, phi (I + ratio K)), without and with the mediators M.
// Both y and M must be orthogonal to the covariates Q.
NestedFits fit_linear_mixed(const Kernel& kernel, View mediators, const Vector& outcome);

}  // namespace mediant::smut
