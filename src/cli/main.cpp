#include <malloc.h>

#include <csignal>

#include "cli/command_line.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): OpenBLAS's name, absent from its serial build
extern "C" [[gnu::weak]] int blas_thread_shutdown_();

int main(int argc, char** argv) {
  // OpenBLAS starts a thread for each core as it loads. None is used, but each would spin a while.
  if (blas_thread_shutdown_ != nullptr) blas_thread_shutdown_();
  // Blocks of text and features come and go; handing each back to the kernel costs a tenth of a
  // run.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails the write, as a full disk does
  return mediant::run_command_line({argv + 1, argv + argc});
}
