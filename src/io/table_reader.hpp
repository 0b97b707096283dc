#pragma once

#include <absl/functional/function_ref.h>

#include <any>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/row.hpp"
#include "io/text_file.hpp"

namespace mediant {

// Says that a table has no header, and how many fields each row has at least.
struct Headerless {
  std::size_t fields = 1;
};

// Every text table enters here. Compression, line endings, the delimiter, quotes, comments and
// titles are dealt with, and each row passed on has a field for each column. The rows can be read
// once.
class TableReader {
 public:
  // A column that the table must have helps to tell its header from a title.
  explicit TableReader(const std::string& path, std::string_view known_column = "");
  TableReader(const std::string& path, Headerless shape);

  [[nodiscard]] const std::string& path() const { return format_.path; }
  [[nodiscard]] const std::vector<std::string>& header() const { return format_.header; }
  [[nodiscard]] const TextFile& file() const { return file_; }
  [[nodiscard]] bool starts_with(std::string_view text) const {
    return first_lines_.starts_with(text);
  }
  // The text above the header.
  [[nodiscard]] std::string_view preamble() const;

  // The column of this name, or else the one that differs from it only by letter case or a
  // leading '#'. Two such columns are an error.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const;
  // As find_column(), where absence is an error that lists the columns and gives `remedy`.
  [[nodiscard]] std::size_t column(std::string_view name, std::string_view remedy = "") const;

  // Takes what looked like the header as the first row, and names the columns.
  void impose_header(std::vector<std::string> names);

  // Visits some rows from the top, which will still be read afterwards.
  void peek_rows(absl::FunctionRef<void(const Row&)> visit) const;

  void for_each_row(absl::FunctionRef<void(const Row&)> visit);

  // Calls parse(row, batch) on all threads, with a fresh Batch for each block of rows, and
  // commit(batch) on one thread at a time, in the order of the file.
  template <class Batch, class Parse, class Commit>
  void for_each_batch(Parse parse, Commit commit) {
    for_each_block(
        [&](TextBlock& block) {
          Batch batch{};
          RowSplitter rows(block, format_);
          while (const Row* row = next_row(rows)) parse(*row, batch);
          return std::any(std::move(batch));
        },
        [&](std::any& batch) { commit(std::any_cast<Batch&>(batch)); });
  }

 private:
  void read_first_lines();
  [[nodiscard]] TextBlock first_rows(std::size_t bytes) const;
  std::optional<TextBlock> next_block();
  [[gnu::always_inline]] const Row* next_row(RowSplitter& rows) const {
    while (const Row* row = rows.next()) {
      const bool fits = row->size() == width_ || (row->size() > width_ && header().empty());
      if ((fits && !(*row)[0].starts_with('#')) || is_data(*row)) return row;
    }
    return nullptr;
  }
  // False for a comment. A row of the wrong width is an error.
  [[nodiscard]] bool is_data(const Row& row) const;
  void for_each_block(absl::FunctionRef<std::any(TextBlock&)> parse,
                      absl::FunctionRef<void(std::any&)> commit);

  TextFile file_;
  TableFormat format_;
  std::string first_lines_;
  std::size_t header_begin_ = 0;
  std::size_t rows_begin_ = 0;
  bool first_lines_taken_ = false;
  std::size_t width_ = 0;
};

}  // namespace mediant
