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

// pandas numbers the columns that have no names.
bool has_default_names(const Words& header) {
  return !header.empty() && header[0] == "0" && counts_up(header);
}

bool leaves_first_column_unnamed(const Words& header, Rows rows) {
  const auto is_longer = [&](const Words& row) { return row.size() == header.size() + 1; };
  return header[0].empty() || ((has_default_names(header) || !is_whole_number(header[0])) &&
                               std::ranges::all_of(rows, is_longer));
}

// As R and pandas name a vector's one column, or as users name one of IDs.
bool announces_names(const std::string& header) {
  constexpr std::array parts = {"id",         "sample", "subject", "participant", "person",
                                "individual", "gene",   "feature", "probe"};
  const std::string name = fold_name(header);
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  return name == "x" || name == "0" || name == "v1" || std::ranges::any_of(parts, has);
}

// A subset of a table keeps the numbers of its rows, which then look like names.
bool row_names_are_numbers(const Words& header, Rows rows, Fit fit, const std::string& path) {
  if (counts_up(column_of(rows, 0)) || total_fit(rows, fit, 0, 1) == 0) return true;
  const bool announced = std::ranges::any_of(header, announces_names);
  for (std::size_t column = 1; column < rows[0].size(); ++column) {
    const int total = total_fit(rows, fit, column);
    const bool is_text = !std::ranges::all_of(column_of(rows, column), is_whole_number);
    if (total > (announced || is_text ? 0 : std::ssize(rows))) return true;
  }
  if (!std::ranges::all_of(column_of(rows, 1), could_be_name)) return false;
  throw InputError("{}: the first column could be IDs or row numbers; call the right column ID",
                   path);
}

// The numbers could be family IDs, so the lines must fit far better without them.
bool is_numbered_without_header(Rows rows, Fit fit) {
  if (rows.size() < 2 || !start_with_numbers(rows) || !counts_up(column_of(rows, 0)) ||
      column_of(rows, 0) == column_of(rows, 1))
    return false;
  std::set<Words> distinct;
  for (const Words& row : rows) distinct.emplace(row.begin() + 1, row.end());
  return distinct.size() == rows.size() &&
         total_fit(rows, fit, 1) >= std::max(1, 2 * total_fit(rows, fit, 0));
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
  // PLINK 2's header is no mere comment.
  const bool has_family = table.starts_with("#FID");
  if (lines_.empty() || !(has_family || table.starts_with("#IID"))) return;
  Words header = has_family ? Words{"FID", "IID"} : Words{"IID"};
  header.resize(lines_[0].size(), "other");
  lines_.insert(lines_.begin(), std::move(header));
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
      lines[0] = {"ID"};
    }
    if (std::erase(lines[0], ""); has_default_names(lines[0])) lines[0].clear();
  } else if (is_numbered_without_header(lines, fit)) {
    numbered = lines;
  }
  for (Words& line : numbered) line.erase(line.begin());
  for (Words& line : lines) std::erase(line, "");
  std::erase(lines, Words());
  return lines;
}

}  // namespace mediant
