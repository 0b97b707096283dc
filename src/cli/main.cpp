#include <csignal>

#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails the write, as a full disk does
  return mediant::run_command_line({argv + 1, argv + argc});
}
