#include <gtest/gtest.h>

#include <filesystem>

#include "support/workspace.hpp"
#include "targets.hpp"

namespace mediant::testing {
namespace {

// The seeds are sound files. The rest of the corpus once crashed a reader, and must not again.
TEST(FuzzCorpus, SeedsAreReadAndNothingCrashes) {
  const Workspace workspace;
  for (const fuzz::Target& target : fuzz::targets) {
    int seeds = 0;
    for (const auto& entry : std::filesystem::directory_iterator(
             test_data("../../fuzz/corpus/" + std::string(target.name)))) {
      const std::string input = read_file(entry.path());
      const bool is_seed = entry.path().filename().string().starts_with("seed");
      seeds += static_cast<int>(is_seed);
      EXPECT_TRUE(fuzz::run(target, input) || !is_seed) << entry.path();
      for (std::size_t size = 0; size < input.size(); size += 7)
        fuzz::run(target, input.substr(0, size));
    }
    EXPECT_GT(seeds, 1) << target.name;
  }
}

}  // namespace
}  // namespace mediant::testing
