#include "pipeline/study/feature_list.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "io/word_lists.hpp"

namespace mediant {
namespace {

constexpr std::size_t most_words_in_name = 24;

std::vector<std::string> words_of(std::string_view text) {
  return absl::StrSplit(absl::string_view(text.data(), text.size()), absl::ByAnyChar(" \t,;"),
                        absl::SkipEmpty());
}

// BESD has underscores for the spaces in a name.
std::string joined_words(std::span<const std::string> words) {
  return absl::StrJoin(words, "_");
}

absl::string_view beginning_of(std::string_view name) {
  const auto is_gap = [](char c) {
    return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '_';
  };
  return {name.data(), static_cast<std::size_t>(std::ranges::find_if(name, is_gap) - name.begin())};
}

}  // namespace

FeatureList::FeatureList(const std::string& path) : path_(path) {
  if (path.empty()) return;
  for (const std::vector<std::string>& fields : read_word_lists(path)) {
    for (const std::string& word : lines_.emplace_back(words_of(absl::StrJoin(fields, " "))))
      beginnings_.emplace(beginning_of(word));
  }
}

bool FeatureList::may_choose(std::string_view name) const {
  return path_.empty() || beginnings_.contains(beginning_of(name));
}

std::vector<bool> FeatureList::choose(std::span<const Feature> features, Log* log) const {
  std::vector<bool> chosen(features.size(), path_.empty());
  if (path_.empty()) return chosen;
  absl::flat_hash_map<std::string, std::vector<std::size_t>> called;
  for (std::size_t i = 0; i < features.size(); ++i) {
    for (const std::string* name : {&features[i].id, &features[i].name}) {
      if (may_choose(*name)) called[joined_words(words_of(*name))].push_back(i);
    }
  }
  // Chooses by the longest name that the words start with, and returns its length.
  const auto take_name = [&](std::span<const std::string> words) -> std::size_t {
    for (std::size_t count = std::min(words.size(), most_words_in_name); count > 0; --count) {
      const auto found = called.find(joined_words(words.first(count)));
      if (found == called.end()) continue;
      for (const std::size_t i : found->second) chosen[i] = true;
      return count;
    }
    return 0;
  };
  std::vector<std::string> unknown;
  bool first_is_unknown = false;
  for (const std::vector<std::string>& line : lines_) {
    std::size_t named = 0;
    for (std::size_t next = 0; next < line.size();) {
      const std::size_t count = take_name(std::span(line).subspan(next));
      named += count;
      next += std::max<std::size_t>(count, 1);
    }
    if (named > 0) continue;
    unknown.push_back(absl::StrJoin(line, " "));
    first_is_unknown |= &line == lines_.data();
  }
  if (log != nullptr) report_unknown_lines(path_, unknown, first_is_unknown, "feature", *log);
  return chosen;
}

void report_unknown_lines(const std::string& path, std::span<const std::string> lines,
                          bool has_first, std::string_view what, Log& log) {
  if (has_first) {
    log.note("{}: '{}' is no {}, and is taken for a header", path, lines[0], what);
    lines = lines.subspan(1);
  }
  if (!lines.empty()) {
    log.warn("{}: {} of its lines, such as '{}', name no {}, and are left out", path, lines.size(),
             lines[0], what);
  }
}

}  // namespace mediant
