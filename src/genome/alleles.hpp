#pragma once

#include <cstdint>

#include "genome/variant.hpp"

namespace mediant {

// How one variant's alleles stand to another's, from worst to best. Letter case is ignored.
enum class AlleleMatch : std::uint8_t {
  different,
  swapped_indel,  // A/AT against AT/A: an insertion and a deletion, for all that one can tell
  other_strand_swapped,
  other_strand,
  swapped,
  same,
};

AlleleMatch compare_alleles(const Variant& a, const Variant& b);

constexpr bool is_usable(AlleleMatch match) {
  return match > AlleleMatch::swapped_indel;
}
constexpr bool is_swapped(AlleleMatch match) {
  return match == AlleleMatch::swapped || match == AlleleMatch::other_strand_swapped;
}

// A/T or C/G: the other strand cannot be told from a swap.
bool is_palindromic(const Variant& variant);

}  // namespace mediant
