#include "io/table_writer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>

#include "io/row.hpp"

namespace mediant {
namespace {

bool looks_like_formula(std::string_view text) {
  return text.size() > 1 && std::string_view("=+-@").find(text[0]) != std::string_view::npos &&
         !parse_number(text);
}

}  // namespace

std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && looks_like_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

void Record::put(std::string_view text) {
  if (text.empty()) text = "NA";
  std::uint8_t least = 255;  // found without a branch, since some cells are long lists
  for (const char c : text) least = std::min(least, static_cast<std::uint8_t>(c));
  const bool quoted = least <= '"' && text.find_first_of("\t\"\n\r") != std::string_view::npos;
  if (quoted) text_ += '"';
  if (looks_like_formula(text)) text_ += '\'';
  if (!quoted) {
    text_ += text;
    return;
  }
  for (const char c : text) text_.append(c == '"' ? 2 : 1, c);
  text_ += '"';
}

void Record::put_number(double value, int digits) {
  if (!std::isfinite(value)) {
    text_ += std::isnan(value) ? "NA" : value > 0 ? "Inf" : "-Inf";
    return;
  }
  std::array<char, 32> buffer{};
  const double without_negative_zero = value + 0.0;
  text_.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), without_negative_zero,
                                            std::chars_format::general, digits)
                                  .ptr);
}

void Record::put(float value) {
  if (!std::isfinite(value)) return put(double{value});
  std::array<char, 32> buffer{};
  text_.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value + 0.0F).ptr);
}

void Record::put_integer(std::int64_t value) {
  std::array<char, 24> buffer{};
  text_.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr);
}

void Record::put(const NumberList& list) {
  if (list.values.empty()) return put(missing);
  for (const float value : list.values) {
    put(value);
    text_ += ',';
  }
  text_.pop_back();
}

void Record::put(PValue p) {
  const double log10_p = std::max(p.log / std::numbers::ln10, -1e15);
  if (!(log10_p < -300)) return put(p.value());
  // The small offset keeps the mantissa from being rounded up to 10.
  const double exponent = std::floor(log10_p + 3e-9);
  put(std::max(1.0, std::pow(10, log10_p - exponent)));
  text_ += 'e';
  put_integer(static_cast<std::int64_t>(exponent));
}

}  // namespace mediant
