#pragma once

#include <string>

#include "genome/variant.hpp"

namespace mediant {

// What a QTL study measures: a methylation probe, a transcript, a protein.
struct Feature {
  std::string id;
  std::string name;  // the gene's symbol, or empty
  Locus locus;
};

// One variant's effect on one feature.
struct Association {
  VariantIndex variant = 0;
  float beta = 0;
  float se = 0;
};

}  // namespace mediant
