#include "io/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/error.hpp"
#include "io/parallel.hpp"
#include "io/table_header.hpp"
#include "io/text_scan.hpp"

namespace mediant {
namespace {

constexpr std::size_t lines_at_hand = 50;

}  // namespace

TableReader::TableReader(const std::string& path, std::string_view known_column)
    : file_(path), format_{.path = path} {
  read_first_lines();
  TableHeader header = find_header(first_lines_, known_column);
  if (header.names.empty()) throw InputError("{}: expected a table, found no header line", path);
  format_.delimiter = header.delimiter;
  format_.header = std::move(header.names);
  header_begin_ = header.begin;
  rows_begin_ = header.end;
  width_ = format_.header.size();
}

TableReader::TableReader(const std::string& path, Headerless shape)
    : file_(path), format_{.path = path}, width_(shape.fields) {
  read_first_lines();
  format_.delimiter = find_delimiter(first_lines_);
}

// Enough to hold the header and some rows, past a VCF's long list of contigs too.
void TableReader::read_first_lines() {
  TextBlock block;
  std::size_t lines = 0;
  while (lines < lines_at_hand && first_lines_.size() < TextFile::longest_line &&
         file_.read(block)) {
    first_lines_ += block.text;
    const std::size_t last_comment =
        block.text.find('#') == std::string::npos ? std::string::npos : block.text.rfind("\n##");
    const std::string_view below =
        std::string_view(block.text).substr(last_comment == std::string::npos ? 0 : last_comment);
    const std::size_t feeds = count_line_feeds(below);
    lines += feeds > 0 ? feeds : static_cast<std::size_t>(std::ranges::count(below, '\r'));
  }
  if (first_lines_.empty()) throw InputError("{}: the file is empty", path());
}

std::string_view TableReader::preamble() const {
  return std::string_view(first_lines_).substr(0, header_begin_);
}

std::optional<std::size_t> TableReader::find_column(std::string_view name) const {
  const std::string folded = fold_name(name);
  for (const bool exactly : {true, false}) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < header().size(); ++i) {
      if (exactly ? header()[i] != name : fold_name(header()[i]) != folded) continue;
      if (found) throw InputError("{}: two columns are called '{}'; rename one", path(), name);
      found = i;
    }
    if (found) return found;
  }
  return std::nullopt;
}

std::size_t TableReader::column(std::string_view name, std::string_view remedy) const {
  if (const auto found = find_column(name)) return *found;
  const auto shown = std::span(header()).first(std::min<std::size_t>(header().size(), 30));
  throw InputError("{}: no column '{}' among {}{}{}{}", path(), name, fmt::join(shown, ", "),
                   shown.size() < header().size() ? ", ..." : "", remedy.empty() ? "" : "; ",
                   remedy);
}

void TableReader::impose_header(std::vector<std::string> names) {
  format_.header = std::move(names);
  width_ = format_.header.size();
  rows_begin_ = header_begin_;
}

// Whole lines to a little past `bytes`, and enough of a wide table's to judge a column by.
TextBlock TableReader::first_rows(std::size_t bytes) const {
  const std::string_view above = std::string_view(first_lines_).substr(0, rows_begin_);
  const std::string_view rows = std::string_view(first_lines_).substr(rows_begin_);
  const char line_end = rows.find('\n') == std::string_view::npos ? '\r' : '\n';
  std::size_t last = 0;
  for (std::size_t line = 1; line < lines_at_hand; ++line)
    last = std::min(rows.find(line_end, last + 1), rows.size());
  last = std::min(rows.find(line_end, std::max(last, bytes)), rows.size());
  return {std::string(rows.substr(0, last + 1)), 1 + count_line_feeds(above)};
}

void TableReader::peek_rows(absl::FunctionRef<void(const Row&)> visit) const {
  TextBlock block = first_rows(std::size_t{16} << 10);
  RowSplitter rows(block, format_);
  while (const Row* row = next_row(rows)) visit(*row);
}

std::optional<TextBlock> TableReader::next_block() {
  if (!std::exchange(first_lines_taken_, true)) return first_rows(first_lines_.size());
  TextBlock block;
  return file_.read(block) ? std::optional(std::move(block)) : std::nullopt;
}

bool TableReader::is_data(const Row& row) const {
  if (row[0].starts_with('#') && !is_missing(row[0])) return false;
  if (row.size() == width_) return true;
  if (row.size() > width_ && (header().empty() || std::ranges::all_of(row.fields().subspan(width_),
                                                                      &std::string_view::empty))) {
    return true;
  }
  const bool commas = row.size() > width_ && format_.delimiter == ',';
  row.fail(fmt::format(
      "expected {} fields, found {}; {}", width_, row.size(),
      commas ? "if numbers have decimal commas, save the file with tabs or decimal points"
             : "the line is cut short, or a field is empty or holds the delimiter"));
}

void TableReader::for_each_row(absl::FunctionRef<void(const Row&)> visit) {
  while (std::optional<TextBlock> block = next_block()) {
    RowSplitter rows(*block, format_);
    while (const Row* row = next_row(rows)) visit(*row);
  }
}

void TableReader::for_each_block(absl::FunctionRef<std::any(TextBlock&)> parse,
                                 absl::FunctionRef<void(std::any&)> commit) {
  ordered_pipeline([this] { return next_block(); }, parse, commit);
}

}  // namespace mediant
