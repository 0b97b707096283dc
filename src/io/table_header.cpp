#include "io/table_header.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <optional>
#include <span>

#include "io/error.hpp"
#include "io/row.hpp"

namespace mediant {
namespace {

using Fields = std::vector<std::string>;

constexpr std::size_t most_title_lines = 30;
constexpr std::size_t rows_compared = 12;

Fields split_line(std::string_view line, char delimiter) {
  TextBlock block{std::string(line) + '\n'};
  const TableFormat format{.delimiter = delimiter};
  RowSplitter splitter(block, format);
  try {
    const Row* row = splitter.next();
    return row == nullptr ? Fields() : Fields(row->fields().begin(), row->fields().end());
  } catch (const InputError&) {
    return {};  // the quotes make no sense under this delimiter
  }
}

// Spreadsheets leave empty fields at the end of a line.
Fields without_empty_end(Fields fields) {
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

Fields split_names(std::string_view line, char delimiter) {
  return without_empty_end(split_line(line, delimiter));
}

char delimiter_of(std::string_view line) {
  for (const char delimiter : {'\t', ';', ','}) {
    if (split_line(line, delimiter).size() > 1) return delimiter;
  }
  return ' ';
}

bool holds_numbers(std::string_view line) {
  return std::ranges::any_of(split_line(line, delimiter_of(line)), [](const std::string& field) {
    return !field.empty() && parse_number(field).has_value();
  });
}

// Whether the first of these rows has words above a column of numbers, as a header does.
bool starts_with_header(std::span<const std::string_view> rows) {
  const Fields first = split_line(rows[0], delimiter_of(rows[0]));
  const auto below = rows.subspan(1, std::min(rows.size() - 1, rows_compared));
  std::vector<std::size_t> numbers(first.size());
  for (const std::string_view row : below) {
    const Fields fields = split_line(row, delimiter_of(row));
    for (std::size_t i = 0; i < std::min(first.size(), fields.size()); ++i) {
      numbers[i] += static_cast<std::size_t>(!parse_number(first[i]) && !is_missing(fields[i]) &&
                                             parse_number(fields[i]));
    }
  }
  return std::ranges::any_of(numbers, [&](std::size_t count) { return 2 * count > below.size(); });
}

bool most_rows_fit(std::span<const std::string_view> rows, char delimiter, std::size_t width) {
  rows = rows.first(std::min(rows.size(), rows_compared));
  std::size_t fitting = 0;
  for (const std::string_view row : rows) {
    Fields fields = split_line(row, delimiter);
    fitting += static_cast<std::size_t>(fields.size() >= width &&
                                        without_empty_end(std::move(fields)).size() <= width);
    if (2 * fitting > rows.size()) return true;
  }
  return false;
}

// The first lines that hold anything. Of the comments above them only the last is kept, since it
// may be the header.
std::vector<std::string_view> leading_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty() && lines.size() < most_title_lines + rows_compared) {
    std::string_view line = text.substr(0, text.find('\n'));
    line = line.substr(0, line.find('\r'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (line.find_first_not_of(" \t,;\"") == std::string_view::npos) continue;
    if (line.starts_with("##")) continue;
    if (lines.size() == 1 && lines[0].starts_with('#') && line.starts_with('#')) lines.clear();
    lines.push_back(line);
  }
  return lines;
}

// The header that `line` makes if the rows below have its shape.
std::optional<TableHeader> as_header(std::string_view line,
                                     std::span<const std::string_view> rows) {
  const char own = delimiter_of(line);
  Fields names = split_names(line, own);
  const auto blanks = static_cast<std::size_t>(std::ranges::count(names, ""));
  if (names.size() < 2 || 2 * blanks > names.size()) return std::nullopt;
  if (rows.empty()) return TableHeader{names, own};
  // A title can have as many words as the table has columns, but the header still follows it.
  const bool may_be_title = own == ' ' || own != delimiter_of(rows[0]) || line.starts_with('#');
  if (may_be_title && !holds_numbers(rows[0]) && starts_with_header(rows)) return std::nullopt;

  const char spaced = own == ' ' ? delimiter_of(rows[0]) : ' ';
  for (const char delimiter : {own, spaced}) {
    const bool blank_delimited = delimiter == ' ' || delimiter == '\t';
    if ((delimiter == own || blank_delimited) && most_rows_fit(rows, delimiter, names.size())) {
      return TableHeader{names, delimiter};
    }
  }
  // Names above numbers are the header even if they do not fit: its rows then get an exact error.
  const bool is_comment = line.starts_with('#') && !line.starts_with("#chr");
  if (is_comment || holds_numbers(line) || !holds_numbers(rows[0]) || own != delimiter_of(rows[0]))
    return std::nullopt;
  // R's write.table leaves the column of row names unnamed.
  const bool has_point =
      std::ranges::any_of(split_line(rows[0], own), [](const std::string& field) {
        return field.find('.') != std::string::npos && !could_be_name(field);
      });
  const bool may_be_decimal_comma = own == ',' && !rows[0].starts_with("\"1\",") && !has_point;
  if (!may_be_decimal_comma && most_rows_fit(rows, own, names.size() + 1))
    names.insert(names.begin(), "");
  return TableHeader{names, own};
}

}  // namespace

TableHeader find_header(std::string_view text, std::string_view known_column) {
  const std::vector<std::string_view> lines = leading_lines(text);
  const auto placed = [text](TableHeader header, std::string_view line) {
    header.begin = static_cast<std::size_t>(line.data() - text.data());
    header.end = header.begin + line.size();
    return header;
  };
  for (std::size_t i = 0; i < std::min(lines.size(), most_title_lines); ++i) {
    const auto header = as_header(lines[i], std::span(lines).subspan(i + 1));
    if (header) return placed(*header, lines[i]);
    if (known_column.empty()) continue;
    const char own = delimiter_of(lines[i]);
    const Fields names = split_names(lines[i], own);
    if (lines[i][0] != '#' && std::ranges::count(names, known_column, fold_name) > 0)
      return placed({names, names.size() == 1 ? '\t' : own}, lines[i]);
  }
  // A single column.
  const auto first = std::ranges::find_if(lines, [](auto line) { return line[0] != '#'; });
  if (first == lines.end()) return {};
  return placed({split_names(*first, '\t'), '\t'}, *first);
}

char find_delimiter(std::string_view text) {
  std::vector<std::string_view> lines = leading_lines(text);
  std::erase_if(lines, [](std::string_view line) { return line.starts_with('#'); });
  // PLINK's and SMR's files mix spaces and tabs freely. A spreadsheet's header can be as wordy.
  if (lines.empty() || lines[0].find('\t') != std::string_view::npos) return ' ';
  const auto is_wordy = [](std::string_view line) { return split_line(line, ' ').size() >= 4; };
  if (is_wordy(lines[0]) &&
      (is_wordy(lines.back()) || lines.back().find(' ') <= lines.back().find_first_of(",;")))
    return ' ';
  // After another separator, a semicolon that only some lines have is within an ID: gene rs1;rs2.
  const auto has_semicolon = [](std::string_view line) { return split_line(line, ';').size() > 1; };
  const bool comes_first = lines[0].find(';') < lines[0].find_first_of(" ,");
  if (comes_first ? has_semicolon(lines[0]) : std::ranges::all_of(lines, has_semicolon)) return ';';
  return split_line(lines[0], ',').size() > 1 ? ',' : ' ';
}

std::string fold_name(std::string_view name) {
  name = bare_name(name);
  return absl::AsciiStrToLower({name.data(), name.size()});
}

}  // namespace mediant
