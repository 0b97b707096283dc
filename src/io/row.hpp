#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text_file.hpp"

namespace mediant {

// Whether a field says that there is no value: empty, ".", NA, NaN, NULL, #N/A and the like.
bool is_missing(std::string_view field);

// The number that a field holds, NaN if it is missing, or nothing if it is other text.
// A decimal comma is understood.
std::optional<double> parse_number(std::string_view field);

// What every row of a table shares.
struct TableFormat {
  std::string path;
  char delimiter = ' ';  // a space stands for any run of spaces and tabs
  std::vector<std::string> header;
};

// The fields of one line, unquoted and trimmed. They are valid until the next row is read.
class Row {
 public:
  [[nodiscard]] std::size_t size() const { return fields_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t column) const { return fields_[column]; }
  [[nodiscard]] std::span<const std::string_view> fields() const { return fields_; }
  [[nodiscard]] std::size_t line() const { return line_; }

  // NaN if the field is missing. Text that is no number is an error.
  [[nodiscard]] double number(std::size_t column) const;
  // As number(), for a size or a position, where "11,045" is eleven thousand and forty-five.
  [[nodiscard]] double count(std::size_t column) const;
  // A base-pair position, 0 if it is missing.
  [[nodiscard]] std::uint32_t position(std::size_t column) const;

  // Throw an InputError that names the file and line, or the column and its text too.
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail(std::size_t column, std::string_view expected) const;

 private:
  friend class RowSplitter;
  const TableFormat* format_ = nullptr;
  std::span<const std::string_view> fields_;
  std::size_t line_ = 0;
};

// Cuts a block into rows, passing over those with nothing in them. Quoted fields are unescaped
// in place, so the block can be split only once.
class RowSplitter {
 public:
  RowSplitter(TextBlock& block, const TableFormat& format);

  // Null after the last row.
  const Row* next();

 private:
  bool scan_more();
  void split_plain_line();
  void split_any_line();
  std::string_view unquote(std::size_t begin, std::size_t& end);

  std::string& text_;
  bool split_on_runs_;
  std::size_t scanned_ = 0;  // how much of the text has been searched for separators
  std::size_t field_start_ = 0;
  std::size_t line_;
  std::vector<std::uint32_t> separators_;
  std::size_t next_separator_ = 0;
  std::size_t separator_count_ = 0;
  char* window_ = nullptr;  // what the separators are offsets into
  bool window_is_plain_ = true;
  std::vector<std::string_view> fields_;
  Row row_;
};

}  // namespace mediant
