#include "io/row.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "io/error.hpp"
#include "io/text_scan.hpp"
#include "numeric/tails.hpp"

namespace mediant {
namespace {

bool parse_whole_field(std::string_view field, double& value) {
  const auto [end, error] = fast_float::from_chars(field.begin(), field.end(), value);
  return end == field.end() && error != std::errc::invalid_argument;
}

// Up to nine digits and nothing else, as nearly every position and sample size is; or else -1.
[[gnu::always_inline]] inline std::int64_t parse_digits(std::string_view field) {
  if (field.empty() || field.size() > 9) return -1;
  std::int64_t value = 0;
  if (field.size() >= 8) {  // eight at once, joined into pairs, then fours
    std::uint64_t digits = 0;
    std::memcpy(&digits, field.data(), 8);
    digits ^= 0x3030303030303030;
    if ((((digits + 0x0606060606060606) | digits) & 0xF0F0F0F0F0F0F0F0) != 0) return -1;
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
    value = static_cast<std::uint32_t>(digits * 10000 + (digits >> 32));
    field.remove_prefix(8);
  }
  for (const char letter : field) {
    const auto digit = static_cast<unsigned char>(letter - '0');
    if (digit > 9) return -1;
    value = 10 * value + digit;
  }
  return value;
}

// "1,234,567": groups of three digits after the first.
bool is_grouped(std::string_view field, char separator) {
  if (field.size() < 5 || field.size() % 4 == 0 || field[0] == '0') return false;
  for (std::size_t i = 0; i < field.size(); ++i) {
    const bool fits =
        (field.size() - i) % 4 == 0 ? field[i] == separator : field[i] >= '0' && field[i] <= '9';
    if (!fits) return false;
  }
  return true;
}

bool is_line_break(char c) {
  return c == '\n' || c == '\r';
}

std::string_view trimmed(std::string_view field) {
  while (field.starts_with(' ')) field.remove_prefix(1);
  while (field.ends_with(' ')) field.remove_suffix(1);
  return field;
}

}  // namespace

bool is_missing(std::string_view field) {
  static constexpr std::array spellings = {"",     ".",   "-",    "NA",   "N/A", "NaN",
                                           "NULL", "#NA", "#N/A", "<NA>", "None"};
  return field.size() <= 4 && std::ranges::any_of(spellings, [field](const char* spelling) {
           return absl::EqualsIgnoreCase({field.data(), field.size()}, spelling);
         });
}

[[gnu::noinline]] std::optional<double> parse_number(std::string_view field) {
  double value = 0;
  if (parse_whole_field(field, value)) return value;
  if (is_missing(field)) return missing;
  if (field.starts_with('+')) field.remove_prefix(1);
  const std::string plain =
      absl::StrReplaceAll({field.data(), field.size()}, {{",", "."}, {"\u2212", "-"}});
  if (parse_whole_field(plain, value)) return value;
  return std::nullopt;
}

[[gnu::flatten]] double Row::number(std::size_t column) const {
  if (double value = 0; parse_whole_field(fields_[column], value)) return value;
  const std::optional<double> value = parse_number(fields_[column]);
  if (!value) fail(column, "a number or NA");
  return *value;
}

double Row::count(std::size_t column) const {
  const std::string_view field = fields_[column];
  if (const std::int64_t whole = parse_digits(field); whole >= 0) return static_cast<double>(whole);
  if (is_grouped(field, '.') &&
      (format_->delimiter == ';' || field.ends_with(".000") || field.size() < 7)) {
    fail(column, "a number whose point cannot be taken for a thousands separator");
  }
  if (!is_grouped(field.substr(0, field.find('.')), ',')) return number(column);
  std::string digits(field);
  std::erase(digits, ',');
  const std::optional<double> value = parse_number(digits);
  if (!value) fail(column, "a number or NA");
  return *value;
}

std::uint32_t Row::position(std::size_t column) const {
  if (const std::int64_t whole = parse_digits(fields_[column]); whole >= 0)
    return static_cast<std::uint32_t>(whole);
  const double value = count(column);
  if (std::isnan(value)) return 0;
  if (value < 0 || value > std::numeric_limits<std::int32_t>::max() ||
      value != static_cast<std::uint32_t>(value)) {
    fail(column, "a position in base pairs");
  }
  return static_cast<std::uint32_t>(value);
}

void Row::fail(std::string_view problem) const {
  throw InputError("{}, line {}: {}", format_->path, line_, problem);
}

[[gnu::noinline]] void Row::fail(std::size_t column, std::string_view expected) const {
  const std::string name = column < format_->header.size()
                               ? fmt::format("'{}'", format_->header[column])
                               : std::to_string(column + 1);
  fail(fmt::format("expected {} in column {}, found '{}'", expected, name,
                   fields_[column].substr(0, 60)));
}

RowSplitter::RowSplitter(TextBlock& block, const TableFormat& format)
    : text_(block.text), split_on_runs_(format.delimiter == ' '), line_(block.first_line) {
  row_.format_ = &format;
}

// Finds the separators of the next few kilobytes of whole lines, so that they stay in L1.
bool RowSplitter::scan_more() {
  if (scanned_ == text_.size()) return false;
  std::size_t end = std::min(scanned_ + 8192, text_.size());
  while (!is_line_break(text_[end - 1])) ++end;
  window_ = text_.data() + scanned_;
  const std::string_view window(window_, end - scanned_);
  scanned_ = end;
  if (separators_.size() < window.size()) separators_.resize(window.size() + 1024);
  const char delimiter = row_.format_->delimiter;
  separator_count_ =
      find_separators(window, delimiter, split_on_runs_ ? '\t' : delimiter, separators_.data());
  if (fields_.size() < separator_count_) fields_.resize(separator_count_);
  window_is_plain_ = window.find('"') == std::string_view::npos &&
                     (split_on_runs_ || window.find(' ') == std::string_view::npos);
  next_separator_ = 0;
  field_start_ = 0;
  return true;
}

// The hot path: no quote to honour and no space to trim.
void RowSplitter::split_plain_line() {
  const char* window = window_;
  const std::uint32_t* separator = separators_.data() + next_separator_;
  const bool keep_empty = !split_on_runs_;
  std::string_view* field = fields_.data();
  std::size_t start = field_start_;
  do {
    const std::size_t end = *separator++;
    *field = {window + start, end - start};
    field += static_cast<int>(end > start || keep_empty);
    start = end + 1;
  } while (!is_line_break(window[start - 1]));
  next_separator_ = static_cast<std::size_t>(separator - separators_.data());
  field_start_ = start;
  row_.fields_ = {fields_.data(), field};
}

// The content of the field whose opening quote is at `begin`. Moves `end` on to the separator
// that follows the closing quote.
std::string_view RowSplitter::unquote(std::size_t begin, std::size_t& end) {
  char* const content = window_ + begin + 1;
  char* out = content;
  const char* in = content;
  for (; *in != '"' || in[1] == '"'; ++in) {
    if (is_line_break(*in)) row_.fail("a quoted field is not closed on its line");
    if (*in == '"') ++in;
    *out++ = *in;
  }
  while (window_ + end < in) end = separators_[next_separator_++];
  if (!trimmed({in + 1, window_ + end}).empty()) row_.fail("text follows a closing quote");
  return trimmed({content, out});
}

void RowSplitter::split_any_line() {
  std::string_view* field = fields_.data();
  do {
    std::size_t end = separators_[next_separator_++];
    const std::string_view raw = trimmed({window_ + field_start_, end - field_start_});
    const bool in_comment = field != fields_.data() && fields_[0].starts_with('#');
    if (raw.starts_with('"') && !in_comment) {
      *field++ = unquote(static_cast<std::size_t>(raw.data() - window_), end);
    } else if (!raw.empty() || !split_on_runs_) {
      *field++ = raw;
    }
    field_start_ = end + 1;
  } while (!is_line_break(window_[field_start_ - 1]));
  row_.fields_ = {fields_.data(), field};
}

const Row* RowSplitter::next() {
  while (next_separator_ < separator_count_ || scan_more()) {
    row_.line_ = line_;
    window_is_plain_ ? split_plain_line() : split_any_line();
    line_ += static_cast<std::size_t>(window_[field_start_ - 1] == '\n');
    if (!std::ranges::all_of(row_.fields_, &std::string_view::empty)) return &row_;
  }
  return nullptr;
}

}  // namespace mediant
