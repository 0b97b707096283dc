#pragma once

#include "cli/command.hpp"

// The commands under `simulate`, each defined in the file of its name.
namespace mediant {

void add_simulate_linkage(const CommandParent& parent);
void add_simulate_mediation(const CommandParent& parent);
void add_simulate_smut(const CommandParent& parent);

}  // namespace mediant
