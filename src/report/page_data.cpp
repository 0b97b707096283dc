#include "report/page_data.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <map>

#include "genome/short_text.hpp"

namespace mediant::report {
namespace {

bool needs_escape(char c) {
  return c == '%' || c == '<' || static_cast<unsigned char>(c) < ' ';
}

std::size_t count_escapes(std::string_view text) {
  std::uint32_t count = 0;  // narrow, so that many characters go at once
  for (const char c : text) count += static_cast<std::uint32_t>(needs_escape(c));
  return count;
}

void append_cell(std::string& text, std::string_view cell) {
  if (count_escapes(cell) == 0) {
    text += cell;
  } else {
    for (const char c : cell)
      text += needs_escape(c) ? fmt::format("%{:02X}", int{c}) : std::string(1, c);
  }
  text += '\t';
}

}  // namespace

void append_line(std::string& text, Cells cells) {
  const std::size_t start = text.size();
  std::size_t size = start;
  for (const std::string_view cell : cells) size += cell.size() + 1;
  text.resize(size, '\t');
  char* next = text.data() + start;
  for (const std::string_view cell : cells) next = copy_short(cell, next) + 1;
  if (count_escapes(std::string_view(text).substr(start)) > cells.size()) {  // more than the tabs
    text.resize(start);
    for (const std::string_view cell : cells) append_cell(text, cell);
  }
  text.back() = '\n';
}

std::string header_line(const TableReader& table) {
  std::string line;
  append_line(line, std::vector<std::string_view>(table.header().begin(), table.header().end()));
  return line;
}

void PageData::add(std::string_view name, std::string_view lines) {
  elements_ += fmt::format(R"(<script type="text/tab-separated-values" id="table-{}">)", name);
  elements_ += lines;
  elements_ += "</script>\n";
}

std::string PageData::finish() && {
  add("about", about_);
  return std::move(elements_);
}

ColumnChoice::ColumnChoice(const TableReader& table,
                           std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (const auto column = table.find_column(name)) {
      names_.push_back(name);
      columns_.push_back(*column);
    }
  }
}

void ColumnChoice::append_names(std::string& text) const {
  for (const std::string_view name : names_) append_cell(text, name);
}

void ColumnChoice::append_cells(std::string& text, const Row& row) const {
  for (const std::size_t column : columns_) append_cell(text, row[column]);
}

std::string tally(const std::string& path, std::initializer_list<std::string_view> names) {
  struct Batch {
    std::string key;
    absl::flat_hash_map<std::string, std::size_t> counts;
  };
  TableReader table(path);
  const ColumnChoice columns(table, names);
  std::map<std::string, std::size_t> counts;
  table.for_each_batch<Batch>(
      [&](const Row& row, Batch& batch) {
        batch.key.clear();
        columns.append_cells(batch.key, row);
        ++batch.counts[batch.key];
      },
      [&](const Batch& batch) {
        for (const auto& [key, count] : batch.counts) counts[key] += count;
      });
  std::string text;
  columns.append_names(text);
  text += "n\n";
  for (const auto& [key, count] : counts) text += fmt::format("{}{}\n", key, count);
  return text;
}

}  // namespace mediant::report
