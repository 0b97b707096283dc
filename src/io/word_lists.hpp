#pragma once

#include <absl/functional/function_ref.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace mediant {

using Words = std::vector<std::string>;
using WordSpan = std::span<const std::string>;

// A list of names, as --keep and --sets take, with each line cut into its words.
class WordLists {
 public:
  // Empty without a path.
  explicit WordLists(std::string path);

  // A header is among them, and the numbers that R and pandas give the rows are not. Names can be
  // numbers too, so `fit` tells whether some words start with a name in the data: 0 if not, 1 if
  // they do, and 2 if that can hardly be chance.
  [[nodiscard]] std::vector<Words> lines(absl::FunctionRef<int(WordSpan)> fit) const;
  [[nodiscard]] const std::vector<Words>& as_written() const { return lines_; }

 private:
  std::string path_;
  std::vector<Words> lines_;
};

// Cut at every space, comma and semicolon.
Words words_of(WordSpan fields);

// The longest of the `names` that the words start with, and how many words it has: 0 if none.
template <class Map>
auto longest_name(WordSpan words, const Map& names, const char* gap = " ") {
  constexpr std::size_t most_words = 24;
  for (std::size_t count = std::min(words.size(), most_words); count > 0; --count) {
    const auto found = names.find(absl::StrJoin(words.first(count), gap));
    if (found != names.end()) return std::pair(found, count);
  }
  return std::pair(names.end(), std::size_t{0});
}

}  // namespace mediant
