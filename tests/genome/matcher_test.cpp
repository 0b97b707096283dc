#include "genome/matcher.hpp"

#include <gtest/gtest.h>

#include <array>

#include "numeric/tails.hpp"

namespace mediant::testing {
namespace {

// Every variant has an effect allele frequency of 1/8, but for the last copy of "twice".
Panel small_panel() {
  VariantTable variants;
  for (const Variant& variant : std::to_array<Variant>({{"plain", {1, 100}, "A", "C"},
                                                        {"multi", {1, 200}, "C", "A"},
                                                        {"multi", {1, 200}, "G", "A"},
                                                        {"indel", {1, 300}, "AT", "A"},
                                                        {"pal", {1, 400}, "A", "T"},
                                                        {".", {1, 500}, "T", "C"},
                                                        {"twice", {1, 600}, "A", "G"},
                                                        {"twice", {1, 600}, "A", "G"},
                                                        {"sex", {23, 100}, "A", "G"}})) {
    variants.push_back(variant);
  }
  const auto bytes =
      std::make_shared<std::vector<std::uint8_t>>(9 + PackedGenotypes::padding, 0b11111110);
  (*bytes)[7] = 0b11111010;
  return {variants, {{{bytes, bytes->data()}, 4, 9}}, std::vector<std::size_t>{0, 1, 2, 3}};
}

// "3" or "-3" for a match to the fourth variant, as it is or swapped; otherwise the reason.
std::string outcome(const Variant& variant, double frequency = missing,
                    double palindromic_maf = 0) {
  const Panel panel = small_panel();
  const Matcher matcher(panel, palindromic_maf);
  std::string first;
  for (VariantIndex start = no_variant; start != panel.size(); ++start) {
    VariantIndex hint = start;
    const Match match = matcher.match(variant, frequency, hint);
    const std::string result = match.usable()
                                   ? (match.swapped ? "-" : "") + std::to_string(match.variant)
                                   : std::string(name_of(match.drop));
    if (first.empty()) first = result;
    EXPECT_EQ(result, first) << "the hint changed the result";
  }
  return first;
}

TEST(Matcher, TurnsSwappedAllelesAndTheOtherStrand) {
  EXPECT_EQ(outcome({"plain", {}, "a", "c"}), "0");
  EXPECT_EQ(outcome({"plain", {}, "C", "A"}), "-0");
  EXPECT_EQ(outcome({"plain", {}, "T", "G"}), "0");
  EXPECT_EQ(outcome({"plain", {}, "G", "T"}), "-0");
  EXPECT_EQ(outcome({"plain", {}, "A", "G"}), "allele_mismatch");
  EXPECT_EQ(outcome({"plain", {}, "A", ""}), "allele_mismatch");
}

TEST(Matcher, FallsBackOnPositionButNeverOnThatAlone) {
  EXPECT_EQ(outcome({"renamed", {1, 100}, "A", "C"}), "0");
  EXPECT_EQ(outcome({"", {1, 500}, "C", "T"}), "-5");
  EXPECT_EQ(outcome({".", {}, "T", "C"}), "not_in_panel");
  EXPECT_EQ(outcome({"", {1, 100}, "A", "G"}), "allele_mismatch");
  EXPECT_EQ(outcome({"", {2, 100}, "A", "C"}), "not_in_panel");
}

TEST(Matcher, PicksTheRightAlleleOfAMultiAllelicSite) {
  EXPECT_EQ(outcome({"multi", {}, "G", "A"}), "2");
  EXPECT_EQ(outcome({"", {1, 200}, "A", "C"}), "-1");
}

TEST(Matcher, DropsWhatIsAmbiguous) {
  EXPECT_EQ(outcome({"indel", {}, "AT", "A"}), "3");
  EXPECT_EQ(outcome({"indel", {}, "A", "AT"}), "swapped_indel");
  EXPECT_EQ(outcome({"pal", {}, "A", "T"}, 0.1), "palindromic");
  EXPECT_EQ(outcome({"twice", {}, "A", "G"}), "repeated_in_panel");
  EXPECT_EQ(outcome({"sex", {}, "A", "G"}), "not_autosomal");
}

TEST(Matcher, OrientsPalindromesByFrequencyOnRequest) {
  EXPECT_EQ(outcome({"pal", {}, "A", "T"}, 0.1, 0.4), "4");
  EXPECT_EQ(outcome({"pal", {}, "A", "T"}, 0.9, 0.4), "-4");
  EXPECT_EQ(outcome({"pal", {}, "T", "A"}, 0.1, 0.4), "4");
  EXPECT_EQ(outcome({"pal", {}, "A", "T"}, 0.45, 0.4), "palindromic");
  EXPECT_EQ(outcome({"pal", {}, "A", "T"}, missing, 0.4), "palindromic");
}

TEST(Variant, IdsSpellOutPositionsAndAlleles) {
  EXPECT_EQ(parse_positional_id("chr1_13550_G_A_b38"),
            (Variant{"chr1_13550_G_A_b38", {1, 13550}, "A", "G"}));
  EXPECT_EQ(parse_positional_id("chr19:17013919:SNP"),
            (Variant{"chr19:17013919:SNP", {19, 17013919}}));
  EXPECT_EQ(parse_positional_id("X:5").locus, (Locus{23, 5}));
  EXPECT_FALSE(parse_positional_id("rs123").locus.known());
  EXPECT_FALSE(parse_positional_id("Affx-1234").locus.known());
}

}  // namespace
}  // namespace mediant::testing
