#pragma once

#include <cmath>
#include <compare>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>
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

inline std::int64_t base_pairs(double kilobases) {
  return std::llround(1000 * kilobases);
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

  bool operator==(const Variant&) const = default;
};

// The locus, and the alleles if there are any, that an ID such as 1:15791:C:T or
// chr1_13550_G_A_b38 spells out. The second allele, by convention ALT, is the effect allele.
// The locus is unknown for any other ID.
Variant parse_positional_id(std::string_view id);

// A VCF gives several IDs of one variant as rs1;rs2, and PLINK copies that into the .bim; FinnGen
// has commas. These are the parts of such an ID, but for tags such as DEL, and none for any other.
std::vector<std::string_view> parts_of_id(std::string_view id);

inline bool may_hold_list(std::string_view text) {
  return text.find(';') != std::string_view::npos || text.find(',') != std::string_view::npos;
}

// Any other part of a list may be a position, or a tag such as CN2.
inline bool is_rs_id(std::string_view id) {
  return id.size() > 2 && id.starts_with("rs") && id[2] >= '0' && id[2] <= '9';
}

using VariantIndex = std::uint32_t;
inline constexpr VariantIndex no_variant = ~VariantIndex{0};

// Variants in the order they were added, at 16 bytes each and their text.
class VariantTable {
 public:
  void reserve(std::size_t variants);
  void push_back(const Variant& variant);
  void append(const VariantTable& other);
  void swap_alleles(VariantIndex index);
  void capitalise_alleles();
  // Variant i becomes what variant order[i] was.
  void reorder(std::span<const VariantIndex> order);
  // Genomic order. Variants at one position go by their alleles, whichever of the two is first, so
  // that the order depends on neither the order of rows nor the coding of alleles.
  [[nodiscard]] bool precedes(VariantIndex a, VariantIndex b) const {
    return locus(a) != locus(b) ? locus(a) < locus(b) : precedes_at_one_locus(a, b);
  }
  // Puts indices into that order. False if they were in it already.
  bool sort_genomically(std::span<VariantIndex> indices) const;
  // In a table sorted by locus, the first variant at or after `locus`, which is not before `from`.
  [[nodiscard]] VariantIndex first_from(Locus locus, VariantIndex from = 0) const;

  // Every rsID that is part of a list, with its variant.
  [[nodiscard]] std::vector<std::pair<std::string_view, VariantIndex>> listed_rs_ids() const;

  [[nodiscard]] VariantIndex size() const { return static_cast<VariantIndex>(entries_.size()); }
  [[nodiscard]] Locus locus(VariantIndex index) const { return entries_[index].locus; }
  [[gnu::always_inline]] void prefetch(VariantIndex index) const {
    __builtin_prefetch(&entries_[index]);
  }
  [[nodiscard, gnu::always_inline]] Variant operator[](VariantIndex index) const {
    const Entry& entry = entries_[index];
    const char* id = text_.data() + entry.offset;
    Lengths lengths{entry.id_length, entry.effect_length, entry.other_length};
    if (entry.id_length == long_text) [[unlikely]]
      lengths = lengths_before(id);
    const char* effect = id + lengths.id;
    return {{id, lengths.id},
            entry.locus,
            {effect, lengths.effect},
            {effect + lengths.effect, lengths.other}};
  }

 private:
  struct Lengths {
    std::size_t id, effect, other;
  };
  // In place of the ID's length, this says that all three precede the text, as long ones must.
  static constexpr std::size_t long_text = 255;
  struct Entry {
    Locus locus;
    std::uint64_t offset : 40, id_length : 8, effect_length : 8, other_length : 8;
  };

  static Lengths lengths_before(const char* id) {
    Lengths lengths{};
    std::memcpy(&lengths, id - sizeof lengths, sizeof lengths);
    return lengths;
  }
  // Of one of this table's variants.
  std::span<char> alleles_of(const Variant& variant);
  [[nodiscard]] bool precedes_at_one_locus(VariantIndex a, VariantIndex b) const;

  std::vector<Entry> entries_;
  std::string text_;  // it grows a page at a time
  std::size_t text_in_use_ = 0;
};

}  // namespace mediant
