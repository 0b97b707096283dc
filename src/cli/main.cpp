#include <malloc.h>
#include <sys/mman.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>

#include "cli/command_line.hpp"

// Highway 1.0 spends 3 ms timing its clock as it loads, for benchmarks that are not ours. This
// takes the place of that function.
namespace hwy::platform {
std::uint64_t TimerResolution() {  // NOLINT(readability-identifier-naming): Highway's name
  return 1;
}
}  // namespace hwy::platform

// OpenBLAS starts a thread for each core as it loads, unless this, its reading of the environment,
// says otherwise. They would never be used.
extern "C" [[gnu::weak]] int openblas_num_threads_env() {
  return 1;
}

namespace {

// Blocks of text and features come and go, and faulting their pages in one by one is a tenth of a
// short run. So the heap keeps what is freed, and its start is on huge pages.
void tune_heap() {
  constexpr int largest_block = 32 << 20;  // glibc maps larger ones by themselves
  constexpr int heap_start = 256 << 20;
  constexpr std::uintptr_t huge_page = 2 << 20;
  mallopt(M_MMAP_THRESHOLD, largest_block);
  mallopt(M_TRIM_THRESHOLD, 2 * heap_start);
  mallopt(M_TOP_PAD, heap_start);
  static char* volatile block = static_cast<char*>(std::malloc(huge_page));
  mallopt(M_TOP_PAD, huge_page);
  const std::uintptr_t to_boundary = -reinterpret_cast<std::uintptr_t>(block) % huge_page;
  ::madvise(block + to_boundary, heap_start, MADV_HUGEPAGE);
  // What lies before the boundary stays taken, and is never touched.
  block = static_cast<char*>(std::realloc(block, to_boundary + 1));
}

}  // namespace

int main(int argc, char** argv) {
  tune_heap();
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails the write, as a full disk does
  return mediant::run_command_line({argv + 1, argv + argc});
}
