#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace mediant {

// A fault in the command line or an input file, which the user can mend: exit status 2.
// The message names the file, the line and the remedy.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace mediant
