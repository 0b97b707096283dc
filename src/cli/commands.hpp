#pragma once

#include "cli/command.hpp"

// Each is defined in the file of its name.
namespace mediant {}  // namespace mediant
