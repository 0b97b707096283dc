#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

// IDs and alleles are a few bytes long, and there are millions. For those, two overlapping words
// cost a third of a call to memcpy or memcmp.
namespace mediant {

// Returns the end of the copy.
[[gnu::always_inline]] inline char* copy_short(std::string_view text, char* to) {
  const std::size_t size = text.size();
  const auto copy_ends = [&](std::size_t word) __attribute__((always_inline)) {
    std::memcpy(to, text.data(), word);
    std::memcpy(to + size - word, text.data() + size - word, word);
  };
  if (size == 1) {
    *to = text[0];
  } else if (size >= 8 && size <= 16) {
    copy_ends(8);
  } else if (size >= 4 && size < 8) {
    copy_ends(4);
  } else if (size > 0) {
    std::memcpy(to, text.data(), size);
  }
  return to + size;
}

[[gnu::always_inline]] inline bool same_short(std::string_view a, std::string_view b) {
  const std::size_t size = a.size();
  const auto same_ends = [&](std::size_t word) __attribute__((always_inline)) {
    return std::memcmp(a.data() + size - word, b.data() + size - word, word) == 0 &&
           std::memcmp(a.data(), b.data(), word) == 0;
  };
  if (size != b.size()) return false;
  if (size == 1) return a[0] == b[0];
  if (size >= 8 && size <= 16) return same_ends(8);
  return size >= 4 && size < 8 ? same_ends(4) : a == b;
}

}  // namespace mediant
