#pragma once

#include <string>
#include <vector>

namespace mediant {

// The lines of a list of names, as --keep and --sets take, each cut into its words. A header is
// among them, and the numbers that R and pandas give the rows are not.
std::vector<std::vector<std::string>> read_word_lists(const std::string& path);

}  // namespace mediant
