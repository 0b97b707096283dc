#pragma once

#include "smut/kernel.hpp"

namespace mediant::smut {

// The likelihood-ratio test of the mediators' effect on the outcome, given the variants' direct
// effects. All else is missing unless the status is ok.
struct OutcomeTest {
  Status status = Status::ok;
  ModelFit null;
  ModelFit alternative;
  double lrt = missing;
  PValue p;
};

// `mediators` is n x k and is tested on k degrees of freedom. The kernel must come from this
// design.
OutcomeTest test_outcome(const Kernel& kernel, Design design, View mediators,
                         const Response& response, bool approximate = false);

}  // namespace mediant::smut
