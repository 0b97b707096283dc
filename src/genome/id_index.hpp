#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "genome/variant.hpp"

namespace mediant {

// Finds the variants of a table by ID, at eight bytes a variant. The table must stay in place.
class IdIndex {
 public:
  using Found = absl::InlinedVector<VariantIndex, 4>;

  explicit IdIndex(const VariantTable& variants);

  // Every variant with this ID; or failing that, those that share an rsID with it where either is
  // a list, as rs1;rs2. "." and "" are nobody's ID.
  [[nodiscard]] Found find(std::string_view id) const;

  [[nodiscard]] bool is_repeated(VariantIndex variant) const { return repeated_[variant]; }

 private:
  [[nodiscard]] Found find_one(std::string_view id) const;
  [[nodiscard]] std::size_t home_of(std::uint64_t hash) const;
  // The slot that has this ID, or else the empty one where it belongs.
  [[nodiscard]] std::size_t slot_of(std::string_view id, std::uint64_t hash) const;

  const VariantTable* variants_;
  // Open addressing. A slot has, under `number_mask_`, one more than the first variant with its ID,
  // and above that some bits of the hash. So a look-up touches one cache line, and building the
  // index of a genome takes a third of the time of a general hash set.
  std::vector<std::uint32_t> slots_;
  std::uint32_t number_mask_;
  absl::flat_hash_map<VariantIndex, Found> all_by_first_;
  absl::flat_hash_map<std::string_view, Found, std::hash<std::string_view>> all_by_part_;
  std::vector<bool> repeated_;
};

}  // namespace mediant
