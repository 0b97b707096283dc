#pragma once

#include <vector>

#include "smut/kernel.hpp"

namespace mediant::smut {

// SKAT: Q = |Z'e|^2 / s^2, for the mediator's residuals e and their variance s^2, against its null
// law, the mixture of chi-squares weighted by the kernel's eigenvalues.
PValue skat(const Kernel& kernel, const Design& design, const Vector& mediator);

// The columns of `variants` (centred dosages) whose t-test in a regression of the mediator on that
// variant and the covariates has a Benjamini-Hochberg FDR within the set of at most `fdr`.
std::vector<Index> select_eqtls(const Matrix& variants, const Design& design,
                                const Vector& mediator, double fdr);

}  // namespace mediant::smut
