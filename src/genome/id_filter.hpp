#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "genome/variant.hpp"

namespace mediant {

// A Bloom filter of a table's IDs. At a byte a variant it stays in the cache where an index does
// not, and it turns away some 96% of other IDs, the same ones in every run.
class IdFilter {
 public:
  explicit IdFilter(const VariantTable& variants) : words_(variants.size() / 8 + 1) {
    for (VariantIndex i = 0; i < variants.size(); ++i) add(variants[i].id);
    for (const auto& [part, variant] : variants.listed_rs_ids()) add(part);
  }

  // As IdIndex::find goes, by the whole ID or by its parts.
  [[nodiscard]] bool may_have(std::string_view id) const {
    const auto [word, bits] = place_of(id);
    return (words_[word] & bits) == bits || may_hold_list(id);
  }

 private:
  struct Place {
    std::size_t word;
    std::uint64_t bits;
  };

  void add(std::string_view id) {
    const auto [word, bits] = place_of(id);
    words_[word] |= bits;
  }

  [[nodiscard]] Place place_of(std::string_view id) const {
    const std::uint64_t hash = std::hash<std::string_view>()(id);
    const auto bit = [hash](int shift) { return std::uint64_t{1} << (hash >> shift & 63); };
    return {(hash >> 32) * words_.size() >> 32, bit(0) | bit(6) | bit(12) | bit(18)};
  }

  std::vector<std::uint64_t> words_;
};

}  // namespace mediant
