#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "numeric/tails.hpp"

namespace mediant {

enum class Scale : std::uint8_t { detect, standardised, per_allele };

// Where a data set lies, and what the user adds to it.
struct DataSource {
  std::vector<std::string> paths;           // a BESD prefix, or text files that make one data set
  std::string name;                         // empty for the first file's
  std::string flag_prefix = "--";           // how its options are spelled, such as "--outcome-"
  double n = missing;                       // for rows without a sample size
  Scale scale = Scale::detect;              // of effects that come without a sample size
  std::string variants;                     // a file of variants
  std::string features;                     // a file of feature positions
  std::vector<std::string> columns;         // role=column, for each of its files
  std::vector<std::string> shared_columns;  // for any file of the run that has those columns
};

// The name of a file, up to its first dot.
inline std::string file_stem(const std::string& path) {
  const std::string name = path.substr(path.rfind('/') + 1);
  return name.substr(0, name.find('.', 1));
}

}  // namespace mediant
