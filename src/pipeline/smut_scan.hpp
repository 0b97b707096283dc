#pragma once

#include "pipeline/run.hpp"
#include "pipeline/smut_options.hpp"

namespace mediant {

// Tests every mediator against every outcome, and writes PREFIX.smut.tsv.
void run_smut(const SmutOptions& options, Run& run);

}  // namespace mediant
