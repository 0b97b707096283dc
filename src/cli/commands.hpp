#pragma once

#include "cli/command.hpp"

// Each is defined in the file of its name.
namespace mediant {

void add_simulate_command(const CommandParent& parent);
void add_smut_command(const CommandParent& parent);

}  // namespace mediant
