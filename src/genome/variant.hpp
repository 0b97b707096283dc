#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mediant {

// PLINK's numbering: X is 23, Y 24, XY 25 and MT 26. Any other name gets a number of its own
// above those, the same in every file. 0 is unknown.
using Chromosome = std::uint32_t;

// "22", "chr22" and "Chr22" are one chromosome.
Chromosome parse_chromosome(std::string_view name);

constexpr bool is_autosome(Chromosome chromosome) {
  return chromosome >= 1 && chromosome <= 22;
}

struct Locus {
  Chromosome chromosome = 0;
  std::uint32_t position = 0;  // 1-based

  [[nodiscard]] bool known() const { return chromosome != 0 && position != 0; }
  // Whether `other` is on this chromosome and at most `distance` base pairs away.
  [[nodiscard]] bool within(std::int64_t distance, Locus other) const {
    const auto gap = std::int64_t{position} - other.position;
    return chromosome == other.chromosome && gap <= distance && -gap <= distance;
  }
  auto operator<=>(const Locus&) const = default;
};

// A variant as one file describes it. The text belongs to whoever made the view.
struct Variant {
  std::string_view id;
  Locus locus;
  std::string_view effect_allele;  // the allele that effects, frequencies and dosages count
  std::string_view other_allele;
};

using VariantIndex = std::uint32_t;

// Variants in the order they were added, at 24 bytes each and their text.
class VariantTable {
 public:
  void push_back(const Variant& variant);
  void append(const VariantTable& other);

  [[nodiscard]] VariantIndex size() const { return static_cast<VariantIndex>(entries_.size()); }
  [[nodiscard]] Locus locus(VariantIndex index) const { return entries_[index].locus; }
  [[nodiscard]] Variant operator[](VariantIndex index) const {
    const Entry& entry = entries_[index];
    const char* id = text_.data() + entry.offset;
    const char* effect = id + entry.id_length;
    return {{id, entry.id_length},
            entry.locus,
            {effect, entry.effect_length},
            {effect + entry.effect_length, entry.other_length}};
  }

  // IDs are cut to this length.
  static constexpr std::size_t longest_text = (1U << 24) - 1;

 private:
  struct Entry {
    Locus locus;
    std::uint64_t offset : 40, id_length : 24;
    std::uint32_t effect_length, other_length;
  };
  std::vector<Entry> entries_;
  std::string text_;
};

}  // namespace mediant
