#pragma once

#include <absl/container/inlined_vector.h>

#include <concepts>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "io/output_files.hpp"
#include "numeric/tails.hpp"

namespace mediant {

// A number written with 12 significant digits in place of 8, such as a log-likelihood.
struct Precise {
  double value = missing;
};

// Several numbers in one cell, separated by commas.
struct NumberList {
  absl::InlinedVector<float, 16> values;
};

// One line of a result table. A table is defined by one function that calls record(name, value) for
// each column, so that a name and its value cannot drift apart:
//
//   void describe(Record& record, const Fit& fit) {
//     record("beta", fit.beta);
//     record("p", fit.p);
//   }
//
// NaN, an empty optional and empty text are written as NA.
class Record {
 public:
  enum class Part { names, values };

  Record(std::string& text, Part part) : text_(text), part_(part) {}

  template <class Value>
  void operator()(std::string_view name, const Value& value) {
    part_ == Part::names ? put(name) : put(value);
    text_ += '\t';
  }

  void end_line() { text_.back() = '\n'; }

 private:
  void put(std::string_view text);
  void put(double value) { put_number(value, 8); }
  void put(float value);  // with the digits that read back exactly
  void put(Precise number) { put_number(number.value, 12); }
  void put(PValue p);
  void put(const NumberList& list);
  void put(std::integral auto value) { put_integer(static_cast<std::int64_t>(value)); }
  template <class Value>
  void put(const std::optional<Value>& value) {
    value ? put(*value) : put(missing);
  }
  void put_number(double value, int digits);
  void put_integer(std::int64_t value);

  std::string& text_;
  Part part_;
};

// Spreadsheets run a cell that starts with =, +, - or @ as a formula, so Record puts an apostrophe
// before such text. This takes it off again.
std::string_view unguarded(std::string_view cell);

// A result table whose rows are Items. The header comes from describing a default Item.
template <class Item>
class TableWriter {
 public:
  using Describe = void (*)(Record&, const Item&);

  TableWriter(OutputFile& file, Describe describe) : file_(file), describe_(describe) {
    std::string header;
    append(header, Item{}, Record::Part::names);
    file_.write(header);
  }

  // Adds the item's line to `text`. Any thread may call this.
  void format(std::string& text, const Item& item) const {
    append(text, item, Record::Part::values);
  }

  void write_formatted(std::string_view text) { file_.write(text); }

  void write(const Item& item) {
    line_.clear();
    format(line_, item);
    file_.write(line_);
  }

  void write_all(const std::ranges::range auto& items) {
    for (const Item& item : items) write(item);
  }

 private:
  void append(std::string& text, const Item& item, Record::Part part) const {
    Record record(text, part);
    describe_(record, item);
    record.end_line();
  }

  OutputFile& file_;
  Describe describe_;
  std::string line_;
};

}  // namespace mediant
