#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace mediant {

// What a column of summary statistics can mean. The names are those of --columns.
enum class Role : std::uint8_t {
  id,   // an rsID, or whatever the panel calls the variant
  key,  // a second ID, such as 1:15791:C:T
  chromosome,
  position,
  effect_allele,
  other_allele,
  ref,  // with alt: the other allele is whichever of the two is not the effect allele
  alt,
  beta,
  odds_ratio,
  z,
  se,
  ci_lower,  // 95%, of the odds ratio
  ci_upper,
  p,
  log10p,
  frequency,
  allele_count,
  allele_number,
  n,
  n_effective,
  cases,
  controls,
  feature,
  feature_name,
  feature_chromosome,
  feature_position,
  feature_distance,  // the variant's position minus the feature's
  test,              // rows other than ADD are dropped
  low_confidence,    // true rows are dropped
  cis,               // false rows are trans
  format,            // a VCF's FORMAT, followed by one column for each trait
};

inline constexpr std::array<std::string_view, 32> role_names = {"id",
                                                                "key",
                                                                "chromosome",
                                                                "position",
                                                                "effect_allele",
                                                                "other_allele",
                                                                "ref",
                                                                "alt",
                                                                "beta",
                                                                "odds_ratio",
                                                                "z",
                                                                "se",
                                                                "ci_lower",
                                                                "ci_upper",
                                                                "p",
                                                                "log10p",
                                                                "frequency",
                                                                "allele_count",
                                                                "allele_number",
                                                                "n",
                                                                "n_effective",
                                                                "cases",
                                                                "controls",
                                                                "feature",
                                                                "feature_name",
                                                                "feature_chromosome",
                                                                "feature_position",
                                                                "feature_distance",
                                                                "test",
                                                                "low_confidence",
                                                                "cis",
                                                                "format"};
static_assert(role_names.size() == static_cast<std::size_t>(Role::format) + 1);

// One program's or consortium's columns. In both lists, spaces separate entries, '|' separates
// spellings in order of preference, a final '*' matches any ending, and letter case is ignored.
struct Layout {
  std::string_view name;
  // All of these must be in the header: no single column tells which allele an effect is for.
  std::string_view signature;
  // role=column, where the layout departs from the common spellings. "none" leaves a role out.
  std::string_view mapping;
  // Alleles come from an ID such as chr1_13550_G_A_b38, or from a file of variants.
  bool alleles_in_id = false;
};

// The most particular first.
std::span<const Layout> effect_layouts();
std::span<const Layout> variant_file_layouts();

// role=column for what any file may call its columns.
std::string_view common_spellings();

}  // namespace mediant
