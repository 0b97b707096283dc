#include "genome/alleles.hpp"

#include <algorithm>
#include <array>

namespace mediant {
namespace {

constexpr char upper_case(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

// The base that pairs with a one-letter allele, or 0.
char complement(std::string_view allele) {
  static constexpr auto pairs = [] {
    std::array<char, 256> table{};
    for (const std::string_view pair : {"AT", "TA", "CG", "GC", "aT", "tA", "cG", "gC"}) {
      table[static_cast<unsigned char>(pair[0])] = pair[1];
    }
    return table;
  }();
  return allele.size() == 1 ? pairs[static_cast<unsigned char>(allele[0])] : '\0';
}

bool same_allele(std::string_view a, std::string_view b) {
  if (a.size() != b.size() || a.empty()) return false;
  if (a.size() == 1) return upper_case(a[0]) == upper_case(b[0]);
  return std::ranges::equal(a, b, {}, upper_case, upper_case);
}

bool are_complements(std::string_view a, std::string_view b) {
  return b.size() == 1 && complement(a) == upper_case(b[0]);
}

}  // namespace

AlleleMatch compare_alleles(const Variant& a, const Variant& b) {
  if (same_allele(a.effect_allele, b.effect_allele) &&
      same_allele(a.other_allele, b.other_allele)) {
    return AlleleMatch::same;
  }
  if (same_allele(a.effect_allele, b.other_allele) &&
      same_allele(a.other_allele, b.effect_allele)) {
    const bool indel = a.effect_allele.size() != a.other_allele.size();
    return indel ? AlleleMatch::swapped_indel : AlleleMatch::swapped;
  }
  if (are_complements(a.effect_allele, b.effect_allele) &&
      are_complements(a.other_allele, b.other_allele)) {
    return AlleleMatch::other_strand;
  }
  if (are_complements(a.effect_allele, b.other_allele) &&
      are_complements(a.other_allele, b.effect_allele)) {
    return AlleleMatch::other_strand_swapped;
  }
  return AlleleMatch::different;
}

bool is_palindromic(const Variant& variant) {
  return are_complements(variant.effect_allele, variant.other_allele);
}

}  // namespace mediant
