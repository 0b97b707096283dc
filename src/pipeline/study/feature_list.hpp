#pragma once

#include <absl/container/flat_hash_set.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "genome/feature.hpp"
#include "io/log.hpp"
#include "io/word_lists.hpp"

namespace mediant {

// The features that a file lists by ID or by name, or all of them without a file. A line may list
// several, and a name may have several words, so the longest run of words that is a name is taken.
class FeatureList {
 public:
  explicit FeatureList(const std::string& path);

  // Whether each is listed. A log is told of the lines that name none of them.
  [[nodiscard]] std::vector<bool> choose(std::span<const Feature> features, Log* log) const;
  // False only for a name that choose() cannot take, whatever the other features are.
  [[nodiscard]] bool may_choose(std::string_view name) const;

 private:
  std::string path_;
  WordLists list_;
  absl::flat_hash_set<std::string> beginnings_;  // of each word, up to any underscore
};

// Warns that a list's lines are left out. The first alone is taken for a header.
void report_unknown_lines(const std::string& path, std::span<const std::string> lines,
                          bool has_first, std::string_view what, Log& log);

}  // namespace mediant
