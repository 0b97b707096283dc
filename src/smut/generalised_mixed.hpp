#pragma once

#include "smut/kernel.hpp"

namespace mediant::smut {

// Maximises the Laplace likelihood of a binary, count or survival outcome without and with the
// mediators, which are the last `mediators` columns of the design. The kernel was adjusted for the
// others. With `approximate`, it solves the paper's approximate score equations instead.
NestedFits fit_generalised_mixed(const Kernel& kernel, const Design& design, Index mediators,
                                 const Response& response, bool approximate);

}  // namespace mediant::smut
