#pragma once

#include <array>
#include <string_view>

// Each target writes its input to files in the working directory and reads them as a run would.
// An InputError is a right answer; any other exception, or a crash, is a fault. Where a format has
// several files, the input holds them one after another, separated by "\n--\n".
namespace mediant::fuzz {

struct Target {
  std::string_view name;  // of its folder in corpus/
  void (*read)(std::string_view input);
};

extern const std::array<Target, 3> targets;

// Whether the input was accepted.
bool run(const Target& target, std::string_view input);

}  // namespace mediant::fuzz
