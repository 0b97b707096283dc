#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mediant {

std::size_t count_line_feeds(std::string_view text);

// Writes the offset of every line break and of every `first` or `second` in `text`, and returns
// their number. `offsets` needs room for text.size() entries.
std::size_t find_separators(std::string_view text, char first, char second, std::uint32_t* offsets);

}  // namespace mediant
