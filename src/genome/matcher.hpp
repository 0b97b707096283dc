#pragma once

#include <array>

#include "genome/drop_reason.hpp"
#include "genome/id_index.hpp"
#include "genome/panel.hpp"
#include "genome/short_text.hpp"

namespace mediant {

// What the panel knows of a variant from another file.
struct Match {
  VariantIndex variant = no_variant;  // also set for most variants that are found but dropped
  Drop drop = Drop::not_in_panel;
  bool swapped = false;  // the effect allele is the panel's other allele
  bool by_id = false;
  std::uint8_t filler = 0;  // seven bytes would be copied in two pieces, which stalls the next read

  [[nodiscard]] bool usable() const { return drop == Drop::none; }
};

// Matches variants to the panel by ID, else by position, and always by alleles.
class Matcher {
 public:
  // A palindromic SNP is kept if its minor allele frequency is below `palindromic_maf` on both
  // sides, and is then oriented by frequency. 0 drops them all.
  Matcher(const Panel& panel, double palindromic_maf);
  // In place of that frequency: all files are on one strand, so alleles alone orient every SNP.
  static constexpr double one_strand = 1;

  // `hint` carries the last match from call to call, which makes sorted files fast. It never
  // changes the result. `frequency` is the effect allele's, or NaN.
  [[nodiscard, gnu::always_inline]] inline Match match(const Variant& variant, double frequency,
                                                       VariantIndex& hint) const;

 private:
  // Whether they are one of A and T with one of C and G.
  static bool tell_strand(char first, char second) {
    static constexpr auto pairing = [] {
      std::array<std::uint8_t, 256> table{};
      table['A'] = table['T'] = 1;
      table['C'] = table['G'] = 2;
      return table;
    }();
    return (pairing[static_cast<unsigned char>(first)] |
            pairing[static_cast<unsigned char>(second)]) == 3;
  }

  [[nodiscard]] Match match_anywhere(const Variant& variant, double frequency,
                                     VariantIndex& hint) const;
  [[nodiscard]] Match match_among(std::span<const VariantIndex> namesakes, const Variant& variant,
                                  double frequency, VariantIndex& hint) const;
  [[nodiscard]] Match match_position(const Variant& variant, VariantIndex hint) const;
  [[nodiscard]] Match best_of(const Variant& variant, std::span<const VariantIndex> rivals) const;
  void orient_by_frequency(Match& match, double frequency) const;

  const Panel& panel_;
  IdIndex ids_;
  double palindromic_maf_;
};

// Nearly every row of a sorted file is one of the panel's next few variants: an autosomal SNP with
// an ID of its own and the panel's very letters, which tell the strand. The other rows are passed
// on as copies, so that the caller's can stay in registers.
Match Matcher::match(const Variant& variant, double frequency, VariantIndex& hint) const {
  const VariantTable& known = panel_.variants();
  for (VariantIndex next = hint + 1; next < std::min(hint + 4, known.size()); ++next) {
    const Variant own = known[next];
    if (!same_short(own.id, variant.id) || ids_.is_repeated(next)) continue;
    if (variant.effect_allele.size() == 1 && variant.other_allele.size() == 1 &&
        own.effect_allele.size() == 1 && own.other_allele.size() == 1) [[likely]] {
      const auto letters = [](std::string_view first, std::string_view second) {
        return static_cast<unsigned char>(first[0]) << 8 | static_cast<unsigned char>(second[0]);
      };
      const int given = letters(variant.effect_allele, variant.other_allele);
      const bool swapped = given == letters(own.other_allele, own.effect_allele);
      const bool kept = given == letters(own.effect_allele, own.other_allele);
      if (swapped != kept && tell_strand(own.effect_allele[0], own.other_allele[0]) &&
          is_autosome(own.locus.chromosome)) [[likely]] {
        hint = next;
        return {next, Drop::none, swapped, true};
      }
    }
    return match_among(std::array{next}, Variant(variant), frequency, hint);
  }
  return match_anywhere(Variant(variant), frequency, hint);
}

}  // namespace mediant
