#include "io/text_scan.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/text_scan_simd.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mediant::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

std::size_t count_line_feeds(const std::uint8_t* text, std::size_t size) {
  const hn::ScalableTag<std::uint8_t> d;
  std::size_t count = 0;
  std::size_t at = 0;
  for (; at + hn::Lanes(d) <= size; at += hn::Lanes(d)) {
    count += hn::CountTrue(d, hn::Eq(hn::LoadU(d, text + at), hn::Set(d, '\n')));
  }
  return count + static_cast<std::size_t>(std::count(text + at, text + size, '\n'));
}

std::size_t find_separators(const std::uint8_t* text, std::size_t size, std::uint8_t first,
                            std::uint8_t second, std::uint32_t* offsets) {
  const hn::CappedTag<std::uint8_t, 64> d;
  std::uint32_t* out = offsets;
  std::size_t at = 0;
  for (; at + hn::Lanes(d) <= size; at += hn::Lanes(d)) {
    const auto bytes = hn::LoadU(d, text + at);
    const auto breaks = hn::Or(hn::Eq(bytes, hn::Set(d, '\n')), hn::Eq(bytes, hn::Set(d, '\r')));
    const auto gaps = hn::Or(hn::Eq(bytes, hn::Set(d, first)), hn::Eq(bytes, hn::Set(d, second)));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Or(breaks, gaps), reinterpret_cast<std::uint8_t*>(&bits));
    for (; bits != 0; bits &= bits - 1) *out++ = at + std::countr_zero(bits);
  }
  for (; at < size; ++at) {
    const std::uint8_t byte = text[at];
    if (byte == '\n' || byte == '\r' || byte == first || byte == second) *out++ = at;
  }
  return static_cast<std::size_t>(out - offsets);
}

}  // namespace mediant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mediant {

HWY_EXPORT(count_line_feeds);
HWY_EXPORT(find_separators);

std::size_t count_line_feeds(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(count_line_feeds)(reinterpret_cast<const std::uint8_t*>(text.data()),
                                                text.size());
}

std::size_t find_separators(std::string_view text, char first, char second,
                            std::uint32_t* offsets) {
  return HWY_DYNAMIC_DISPATCH(find_separators)(reinterpret_cast<const std::uint8_t*>(text.data()),
                                               text.size(), first, second, offsets);
}

}  // namespace mediant
#endif
