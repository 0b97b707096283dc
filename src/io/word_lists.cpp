#include "io/word_lists.hpp"

#include <algorithm>
#include <span>

#include "io/table_reader.hpp"

namespace mediant {
namespace {

using Words = std::vector<std::string>;

// Whole numbers, before names, in a column that the header leaves unnamed.
bool has_row_numbers(std::span<const Words> lines) {
  if (lines.size() < 2) return false;
  const Words& header = lines[0];
  const auto is_numbered = [&](const Words& line) {
    return line.size() > 1 && is_whole_number(line[0]) && could_be_name(line[1]) &&
           (header[0].empty() || line.size() == header.size() + 1);
  };
  return !is_whole_number(header[0]) && std::ranges::all_of(lines.subspan(1), is_numbered);
}

}  // namespace

std::vector<Words> read_word_lists(const std::string& path) {
  TableReader table(path, Headerless{});
  std::vector<Words> lines;
  if (table.starts_with("#IID")) lines.push_back({"IID"});  // PLINK 2's header is no mere comment
  const bool may_be_numbered = lines.empty();
  table.for_each_row(
      [&](const Row& row) { lines.emplace_back(row.fields().begin(), row.fields().end()); });
  if (may_be_numbered && has_row_numbers(lines)) {
    for (Words& line : std::span(lines).subspan(1)) line.erase(line.begin());
  }
  for (Words& line : lines) std::erase(line, "");
  std::erase(lines, Words());
  return lines;
}

}  // namespace mediant
