#include "io/word_lists.hpp"

#include <absl/strings/str_split.h>

#include <array>
#include <set>

#include "io/error.hpp"
#include "io/table_header.hpp"
#include "io/table_reader.hpp"

namespace mediant {
namespace {

using Rows = std::span<const Words>;
using Fit = absl::FunctionRef<int(WordSpan)>;

Words column_of(Rows rows, std::size_t column) {
  Words entries;
  for (const Words& row : rows) entries.push_back(column < row.size() ? row[column] : "");
  return entries;
}

// Of `count` words of each row, or of all that are left.
int total_fit(Rows rows, Fit fit, std::size_t first, std::size_t count = std::dynamic_extent) {
  int total = 0;
  for (const WordSpan row : rows) {
    if (first < row.size()) total += fit(row.subspan(first, std::min(count, row.size() - first)));
  }
  return total;
}

bool start_with_numbers(Rows rows) {
  return !rows.empty() && std::ranges::all_of(rows, [](const Words& row) {
    return row.size() > 1 && is_whole_number(row[0]);
  });
}

// pandas calls a column without a name 0.
bool leaves_first_column_unnamed(const Words& header, Rows rows) {
  const auto is_longer = [&](const Words& row) { return row.size() == header.size() + 1; };
  return header[0].empty() || ((header[0] == "0" || !is_whole_number(header[0])) &&
                               std::ranges::all_of(rows, is_longer));
}

// As R and pandas name a vector's one column, or as users name one of IDs.
bool announces_names(const std::string& header) {
  const std::string name = fold_name(header);
  return name == "x" || name == "0" || name == "v1" ||
         std::ranges::any_of(std::array{"id", "sample", "subject", "gene", "feature", "probe"},
                             [&](const char* part) { return name.find(part) != name.npos; });
}

// A subset of a table keeps the numbers of its rows, which then look like names.
bool row_names_are_numbers(const Words& header, Rows rows, Fit fit, const std::string& path) {
  if (counts_up(column_of(rows, 0)) || total_fit(rows, fit, 0, 1) == 0 ||
      std::ranges::any_of(header, announces_names))
    return true;
  bool has_rival = false;
  for (std::size_t column = 1; column < rows[0].size(); ++column) {
    const Words entries = column_of(rows, column);
    if (!std::ranges::all_of(entries, is_whole_number) && total_fit(rows, fit, column) > 0)
      return true;
    has_rival |= std::ranges::all_of(entries, could_be_name);
  }
  if (!has_rival) return false;
  throw InputError("{}: the first column could be IDs or row numbers; call the right column ID",
                   path);
}

bool is_numbered_without_header(Rows rows, Fit fit) {
  if (rows.size() < 2 || !start_with_numbers(rows) || !counts_up(column_of(rows, 0))) return false;
  std::set<Words> distinct;
  for (const Words& row : rows) distinct.emplace(row.begin() + 1, row.end());
  return distinct.size() == rows.size() &&
         total_fit(rows, fit, 1) >= std::max(1, total_fit(rows, fit, 0));
}

}  // namespace

Words words_of(WordSpan fields) {
  return absl::StrSplit(absl::StrJoin(fields, " "), absl::ByAnyChar(" \t,;"), absl::SkipEmpty());
}

WordLists::WordLists(std::string path) : path_(std::move(path)) {
  if (path_.empty()) return;
  TableReader table(path_, Headerless{});
  table.for_each_row(
      [&](const Row& row) { lines_.emplace_back(row.fields().begin(), row.fields().end()); });
  if (table.starts_with("#IID") && !lines_.empty()) {  // PLINK 2's header is no mere comment
    Words header(lines_[0].size(), "other");
    header[0] = "IID";
    lines_.insert(lines_.begin(), std::move(header));
  }
}

std::vector<Words> WordLists::lines(Fit fit) const {
  std::vector<Words> lines = lines_;
  if (lines.empty()) return lines;
  const std::span<Words> rows = std::span(lines).subspan(1);
  std::span<Words> numbered;
  if (start_with_numbers(rows) && leaves_first_column_unnamed(lines[0], rows)) {
    if (row_names_are_numbers(lines[0], rows, fit, path_)) {
      numbered = rows;
    } else {
      lines[0].insert(lines[0].begin(), "ID");
    }
    if (std::erase(lines[0], ""); lines[0] == Words{"0"}) lines[0].clear();
  } else if (is_numbered_without_header(lines, fit)) {
    numbered = lines;
  }
  for (Words& line : numbered) line.erase(line.begin());
  for (Words& line : lines) std::erase(line, "");
  std::erase(lines, Words());
  return lines;
}

}  // namespace mediant
