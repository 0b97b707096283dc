#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace mediant {

struct TableHeader {
  std::vector<std::string> names;  // empty if the text holds no line but comments
  char delimiter = ' ';            // of the rows below, which may not be the header's own
  std::size_t begin = 0;           // where the header's line starts and ends in the text
  std::size_t end = 0;
};

// Finds the header among the first lines of a table, below any comments and titles. A line with
// `known_column`, if there is one, is never taken for a title.
TableHeader find_header(std::string_view text, std::string_view known_column = "");

// The delimiter of a table without a header, from its first lines.
char find_delimiter(std::string_view text);

// A column name without a leading '#'.
inline std::string_view bare_name(std::string_view name) {
  while (name.starts_with('#') || name.starts_with(' ')) name.remove_prefix(1);
  return name;
}

// That in lower case, as names are compared.
std::string fold_name(std::string_view name);

}  // namespace mediant
