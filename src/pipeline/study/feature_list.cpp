#include "pipeline/study/feature_list.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_join.h>

#include <algorithm>

namespace mediant {
namespace {

absl::string_view beginning_of(std::string_view name) {
  const auto is_gap = [](char c) {
    return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '_';
  };
  return {name.data(), static_cast<std::size_t>(std::ranges::find_if(name, is_gap) - name.begin())};
}

}  // namespace

FeatureList::FeatureList(const std::string& path) : path_(path), list_(path) {
  for (const Words& fields : list_.as_written()) {
    for (const std::string& word : words_of(fields)) beginnings_.emplace(beginning_of(word));
  }
}

bool FeatureList::may_choose(std::string_view name) const {
  return path_.empty() || beginnings_.contains(beginning_of(name));
}

std::vector<bool> FeatureList::choose(std::span<const Feature> features, Log* log) const {
  std::vector<bool> chosen(features.size(), path_.empty());
  if (path_.empty()) return chosen;
  absl::flat_hash_map<std::string, std::vector<std::size_t>> called;
  // BESD has underscores for the spaces in a name.
  for (std::size_t i = 0; i < features.size(); ++i) {
    for (const std::string* name : {&features[i].id, &features[i].name}) {
      if (may_choose(*name)) called[absl::StrJoin(words_of({name, 1}), "_")].push_back(i);
    }
  }
  const std::vector<Words> lines = list_.lines([&](WordSpan fields) {
    const Words words = words_of(fields);
    const std::size_t count = longest_name(words, called, "_").second;
    return count == 0 ? 0 : count < words.size() ? 1 : 2;
  });
  std::vector<std::string> unknown;
  bool first_is_unknown = false;
  for (const Words& fields : lines) {
    const Words line = words_of(fields);
    std::size_t named = 0;
    for (std::size_t next = 0; next < line.size();) {
      const auto [found, count] = longest_name(std::span(line).subspan(next), called, "_");
      if (count > 0) {
        for (const std::size_t i : found->second) chosen[i] = true;
      }
      named += count;
      next += std::max<std::size_t>(count, 1);
    }
    if (named > 0) continue;
    unknown.push_back(absl::StrJoin(line, " "));
    first_is_unknown |= &fields == lines.data();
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
