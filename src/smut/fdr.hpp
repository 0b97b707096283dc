#pragma once

#include <span>
#include <vector>

#include "numeric/tails.hpp"

namespace mediant::smut {

// The least false discovery rate at which each test is a discovery. Missing p-values stay missing
// and do not count as tests.
std::vector<PValue> benjamini_hochberg(std::span<const PValue> p_values);

}  // namespace mediant::smut
