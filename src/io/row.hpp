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

// Digits and nothing else.
bool is_whole_number(std::string_view field);

// Names are text or whole numbers, and a measurement seldom is.
bool could_be_name(std::string_view field);

// Whether they are the numbers of rows, from 0 or from 1.
bool counts_up(std::span<const std::string> entries);

// What every row of a table shares.
struct TableFormat {
  std::string path;
  char delimiter = ' ';  // a space stands for any run of spaces and tabs
  std::vector<std::string> header;
};

// The fields of one line, unquoted and trimmed. They are valid until the next row is read.
class Row {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    const std::uint32_t begin = before_[column] + 1;
    return {text_ + begin, ends_[column] - begin};
  }
  [[nodiscard]] std::span<const std::string_view> fields() const;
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
  // Of each field, the offsets in `text_` of the characters before and after it. On most lines both
  // lists are the separators as they were found, so a field that nobody asks for costs nothing.
  const char* text_ = nullptr;
  const std::uint32_t* before_ = nullptr;
  const std::uint32_t* ends_ = nullptr;
  std::size_t size_ = 0;
  std::size_t line_ = 0;
  mutable std::vector<std::string_view> listed_;
};

// Cuts a block into rows, passing over those with nothing in them. The block is padded, and quoted
// fields are unescaped in place, so it can be split only once.
class RowSplitter {
 public:
  RowSplitter(TextBlock& block, const TableFormat& format);

  // Null after the last row.
  [[gnu::always_inline]] const Row* next() {
    while (next_line_ < lines_ || scan_more()) {
      const std::uint32_t* const first = separators_.data() + line_ends_[next_line_];
      const std::uint32_t* const last = separators_.data() + line_ends_[++next_line_];
      row_.line_ = line_;
      line_ += static_cast<std::size_t>(window_[*last] == '\n');
      row_.before_ = first;
      row_.ends_ = first + 1;
      row_.size_ = static_cast<std::size_t>(last - first);
      if (needs_tidying_ ? tidy_row() : *last - *first > row_.size_) return &row_;
    }
    return nullptr;
  }

 private:
  bool scan_more();
  bool tidy_row();
  std::string_view unquote(const char* quote, const std::uint32_t*& end);

  std::string& text_;
  std::size_t size_;  // without the padding
  bool split_on_runs_;
  std::size_t scanned_ = 0;  // how much of the text has been searched for separators
  std::size_t line_;
  char* window_ = nullptr;                 // what the separators are offsets into
  std::vector<std::uint32_t> separators_;  // -1, then those of the window
  std::vector<std::uint32_t> line_ends_;   // 0, then the place among those of each line break
  std::size_t lines_ = 0;
  std::size_t next_line_ = 0;
  bool needs_tidying_ = false;  // the window has quotes, spaces to trim, or runs of them
  std::vector<std::uint32_t> tidy_before_, tidy_ends_;
  Row row_;
};

}  // namespace mediant
