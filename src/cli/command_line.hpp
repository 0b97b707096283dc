#pragma once

#include <string>
#include <vector>

namespace mediant {

// Runs the program on its arguments, without its own name, and returns the exit status.
int run_command_line(const std::vector<std::string>& arguments);

}  // namespace mediant
