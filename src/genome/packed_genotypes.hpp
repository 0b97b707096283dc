#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace mediant {

// PLINK's two-bit calls.
enum class Call : std::uint8_t { two_copies = 0, missing = 1, one_copy = 2, no_copy = 3 };

constexpr Call call_of_dosage(int copies) {
  return std::array{Call::no_copy, Call::one_copy, Call::two_copies}[copies];
}

constexpr std::size_t packed_size(std::size_t samples) {
  return (samples + 3) / 4;
}

inline Call get_call(const std::uint8_t* row, std::size_t sample) {
  return static_cast<Call>(row[sample / 4] >> 2 * (sample % 4) & 3);
}

// The row must start as zeros.
inline void set_call(std::uint8_t* row, std::size_t sample, Call call) {
  row[sample / 4] |= static_cast<int>(call) << 2 * (sample % 4);
}

// Hard calls laid out as in a .bed file: one row per variant, four samples to a byte.
struct PackedGenotypes {
  // SIMD kernels load whole vectors, so this many bytes past the last row must be readable.
  static constexpr std::size_t padding = 256;

  std::shared_ptr<const std::uint8_t> bytes;
  std::size_t samples = 0;
  std::size_t variants = 0;

  [[nodiscard]] const std::uint8_t* row(std::size_t variant) const {
    return bytes.get() + variant * packed_size(samples);
  }
};

}  // namespace mediant
