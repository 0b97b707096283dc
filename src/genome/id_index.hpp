#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <span>
#include <string_view>
#include <vector>

#include "genome/variant.hpp"

namespace mediant {

// Finds the variants of a table by ID, at five bytes a variant. The table must stay in place.
class IdIndex {
 public:
  explicit IdIndex(const VariantTable& variants);

  // Every variant with this ID. "." and "" are nobody's ID.
  [[nodiscard]] std::span<const VariantIndex> find(std::string_view id) const;

  [[nodiscard]] bool is_repeated(VariantIndex variant) const { return repeated_[variant]; }

 private:
  // Hashes and compares an index as the ID that it stands for.
  struct ById {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): Abseil's name
    const VariantTable* variants;

    [[nodiscard]] std::string_view id(VariantIndex index) const { return (*variants)[index].id; }
    static std::string_view id(std::string_view text) { return text; }
    std::size_t operator()(auto key) const {
      return absl::Hash<absl::string_view>()({id(key).data(), id(key).size()});
    }
    bool operator()(auto a, auto b) const { return id(a) == id(b); }
  };

  absl::flat_hash_set<VariantIndex, ById, ById> first_;
  absl::flat_hash_map<VariantIndex, std::vector<VariantIndex>> all_by_first_;
  std::vector<bool> repeated_;
};

}  // namespace mediant
