#include "io/row.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fast_float/fast_float.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "io/error.hpp"
#include "numeric/tails.hpp"

namespace mediant {
namespace {

bool parse_whole_field(std::string_view field, double& value) {
  const auto [end, error] = fast_float::from_chars(field.begin(), field.end(), value);
  return end == field.end() && error != std::errc::invalid_argument;
}

// The two functions below take many characters at once, and have no branch that depends on a
// number's sign or length. They read up to 17 bytes from the start of a field, which a block's
// padding allows.

// Up to nine digits and nothing else, as nearly every position and sample size is; or else -1.
[[gnu::always_inline]] inline std::int64_t parse_digits(std::string_view field) {
  if (field.empty() || field.size() > 9) return -1;
  const std::size_t ninth = field.size() == 9 ? 1 : 0;
  const std::uint64_t first = ninth * static_cast<unsigned char>(field[0] ^ '0');
  std::uint64_t digits = 0;
  std::memcpy(&digits, field.data() + ninth, 8);
  digits = (digits ^ 0x3030303030303030) << 8 * (8 + ninth - field.size());
  if (first > 9 || (((digits + 0x0606060606060606) | digits) & 0xF0F0F0F0F0F0F0F0) != 0) return -1;
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;  // pairs, then fours
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
  return static_cast<std::int64_t>(first * 100'000'000 +
                                   static_cast<std::uint32_t>(digits * 10000 + (digits >> 32)));
}

// One digit and up to 14 decimals, as most effects, errors and frequencies are. Their digits and
// 1e14 are both exact, so the quotient is correctly rounded. Highway has no target for plain
// x86-64, and a dispatch would cost more than this saves.
[[gnu::always_inline]] inline bool parse_decimals([[maybe_unused]] std::string_view field,
                                                  [[maybe_unused]] double& value) {
#ifdef __SSE2__
  // NOLINTBEGIN(portability-simd-intrinsics)
  static constexpr std::array<std::uint64_t, 4> ones_then_zeros = {~0ULL, ~0ULL, 0, 0};
  static constexpr std::array<double, 2> divisors = {1e14, -1e14};
  const auto load = [](const void* bytes, std::size_t offset) {
    return _mm_loadu_si128(
        reinterpret_cast<const __m128i*>(static_cast<const char*>(bytes) + offset));
  };
  const char* const text = field.data();
  const auto negative = static_cast<std::size_t>(*text == '-');
  const std::size_t length = field.size() - negative;
  if (length - 1 >= 16) return false;
  const __m128i digits = (load(text, negative) ^ load("0.00000000000000", 0)) &
                         load(ones_then_zeros.data(), 16 - length);
  const __m128i largest = _mm_setr_epi8(9, 0, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9);
  if (_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_max_epu8(digits, largest), largest)) != 0xFFFF)
    return false;
  constexpr short ten = 10 * 256 + 1;  // of the first byte, and the second, in the upper byte
  const __m128i pairs = _mm_srli_epi16(
      _mm_mullo_epi16(digits, _mm_setr_epi16(256, ten, ten, ten, ten, ten, ten, ten)), 8);
  const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
  const __m128d eights = _mm_cvtepi32_pd(
      _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000)));
  value = (eights[0] * 1e8 + eights[1]) / divisors[negative];
  return true;
  // NOLINTEND(portability-simd-intrinsics)
#else
  return false;
#endif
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

[[gnu::noinline, gnu::flatten]] double any_number(const Row& row, std::size_t column) {
  if (double value = 0; parse_whole_field(row[column], value)) return value;
  const std::optional<double> value = parse_number(row[column]);
  if (!value) row.fail(column, "a number or NA");
  return *value;
}

[[gnu::noinline]] double any_count(const Row& row, std::size_t column, char delimiter) {
  const std::string_view field = row[column];
  if (is_grouped(field, '.') && (delimiter == ';' || field.ends_with(".000") || field.size() < 7))
    row.fail(column, "a number whose point cannot be taken for a thousands separator");
  if (!is_grouped(field.substr(0, field.find('.')), ',')) return row.number(column);
  std::string digits(field);
  std::erase(digits, ',');
  const std::optional<double> value = parse_number(digits);
  if (!value) row.fail(column, "a number or NA");
  return *value;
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

bool is_whole_number(std::string_view field) {
  return !field.empty() && field.find_first_not_of("0123456789") == std::string_view::npos;
}

bool could_be_name(std::string_view field) {
  return is_whole_number(field) || !std::isfinite(parse_number(field).value_or(missing));
}

bool counts_up(std::span<const std::string> entries) {
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i] != std::to_string(entries[0] == "0" ? i : i + 1)) return false;
  }
  return true;
}

std::span<const std::string_view> Row::fields() const {
  listed_.resize(size_);
  for (std::size_t column = 0; column < size_; ++column) listed_[column] = (*this)[column];
  return listed_;
}

double Row::number(std::size_t column) const {
  double value = 0;
  return parse_decimals((*this)[column], value) ? value : any_number(*this, column);
}

double Row::count(std::size_t column) const {
  const std::int64_t whole = parse_digits((*this)[column]);
  return whole >= 0 ? static_cast<double>(whole) : any_count(*this, column, format_->delimiter);
}

std::uint32_t Row::position(std::size_t column) const {
  if (const std::int64_t whole = parse_digits((*this)[column]); whole >= 0)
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
                   (*this)[column].substr(0, 60)));
}

}  // namespace mediant
