#include "io/parallel.hpp"

#include <gtest/gtest.h>
#include <tbb/global_control.h>

#include <mutex>
#include <thread>
#include <vector>

namespace mediant::testing {
namespace {

TEST(Pipeline, StaysWithinItsMemoryButForOneItemAlone) {
  const std::vector<double> sizes = {1, 1, 0, 1, 1, 2, 2, 2, 2, 1, 9, 9, 3, 3, 1, 1, 4, 1};
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 4);
  std::mutex mutex;
  double in_use = 0;
  std::vector<double> seen;
  std::size_t next = 0;
  const auto take = [&](double size) {
    const std::scoped_lock lock(mutex);
    in_use += size;
    EXPECT_TRUE(size < 0 || in_use <= std::max(4.0, size)) << in_use;
  };
  tbb::task_arena(4).execute([&] {
    pipeline_within_memory(
        [&] { return next < sizes.size() ? std::optional(sizes[next++]) : std::nullopt; },
        [&](double size) {
          take(size);
          std::this_thread::sleep_for(std::chrono::milliseconds(2));
          take(-size);
          return size;
        },
        [&](double size) { seen.push_back(size); }, std::identity(), 1);
  });
  EXPECT_EQ(seen, sizes);
}

}  // namespace
}  // namespace mediant::testing
