#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mediant {

// Why a row or a variant is not used. Where a variant has several rows, the later reason stands.
enum class Drop : std::uint8_t {
  none,
  absent,  // the data set has no row for it
  not_autosomal,
  not_in_panel,
  allele_mismatch,
  swapped_indel,
  repeated_in_panel,
  palindromic,
  excluded,
  monomorphic,
  below_maf,
  frequency_mismatch,
  other_test,
  trans,
  low_confidence,
  missing_effect,
  invalid_se,
  missing_n,
  conflicting_rows,
};

inline constexpr std::array<std::string_view, 19> drop_names = {
    "",
    "absent",
    "not_autosomal",
    "not_in_panel",
    "allele_mismatch",
    "swapped_indel",
    "repeated_in_panel",
    "palindromic",
    "excluded",
    "monomorphic",
    "below_maf",
    "frequency_mismatch",
    "other_test",
    "trans",
    "low_confidence",
    "missing_effect",
    "invalid_se",
    "missing_n",
    "conflicting_rows",
};
static_assert(drop_names.size() == static_cast<std::size_t>(Drop::conflicting_rows) + 1);

constexpr std::string_view name_of(Drop reason) {
  return drop_names[static_cast<std::size_t>(reason)];
}

// Whether a row that is dropped so may yet have been about the panel's variant.
constexpr bool leaves_effect_unknown(Drop reason) {
  return reason == Drop::allele_mismatch || reason == Drop::swapped_indel;
}

// How many rows met each fate, being kept included.
struct DropCounts {
  std::array<std::size_t, drop_names.size()> counts{};

  std::size_t& operator[](Drop reason) { return counts[static_cast<std::size_t>(reason)]; }
  std::size_t operator[](Drop reason) const { return counts[static_cast<std::size_t>(reason)]; }
  void operator+=(const DropCounts& other) {
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += other.counts[i];
  }
  [[nodiscard]] std::size_t total() const {
    std::size_t sum = 0;
    for (const std::size_t count : counts) sum += count;
    return sum;
  }
};

}  // namespace mediant
