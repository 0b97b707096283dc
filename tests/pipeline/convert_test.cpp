#include <gmock/gmock.h>

#include "io/besd_writer.hpp"
#include "io/qtl_source.hpp"
#include "support/text_study.hpp"

namespace mediant::testing {
namespace {

void convert(const std::string& arguments) {
  const CommandResult result = run_mediant("convert " + arguments);
  ASSERT_EQ(result.status, 0) << result.messages;
}

// The stored mQTLs as SMR's releases have them: per allele, and without a sample size.
void write_per_allele_besd(const std::string& prefix, bool with_rare_variants) {
  const auto source = open_besd(study_file("mqtl"));
  OutputFiles outputs;
  BesdWriter writer(outputs, prefix, 0);
  for (VariantIndex v = 0; v < source->variants.size(); ++v)
    writer.add_variant(source->variants[v], source->frequencies[v]);
  for (std::size_t i = 0; i < source->features.size(); ++i) {
    std::vector<Association> associations;
    const auto unit = static_cast<float>(1 + i % 7 * 3);  // as methylation levels differ in spread
    for (const auto& [variant, beta, se] : source->read(i)) {
      const float variance = 2 * source->frequencies[variant] * (1 - source->frequencies[variant]);
      if (with_rare_variants || variance > 0.2F)
        associations.push_back(
            {variant, beta * unit / std::sqrt(variance), se * unit / std::sqrt(variance)});
    }
    writer.add_feature(source->features[i], associations);
  }
  writer.finish();
  outputs.commit();
}

TEST(Convert, TextToBesdAndBackKeepsEveryResult) {
  const Workspace workspace;
  write_file("qtl.txt", as_plain_table(scrambled(study_rows("mqtl"), 1)));
  const auto expected = mr_estimates(on_trait() + "--exposure qtl.txt");
  convert("--in qtl.txt --out first");
  expect_same_rows(mr_estimates(on_trait() + "--exposure first"), expected, 0);
  convert("--in first --to tsv.gz --out table");
  expect_same_rows(mr_estimates(on_trait() + "--exposure table.tsv.gz"), expected, 0);
  EXPECT_EQ(read_results("table.tsv.gz").size(), study_rows("mqtl").size());
}

TEST(Convert, TheFileDoesNotDependOnTheOrderOfRows) {
  const Workspace workspace;
  EffectRows rows = scrambled(study_rows("eqtl"), 1);
  convert("--out a --in " + write_file("a.txt", as_plain_table(rows)));
  std::ranges::reverse(rows);
  convert("--threads 1 --out b --in " + write_file("b.txt", as_plain_table(rows)));
  for (const std::string part : {".besd", ".esi", ".epi"})
    EXPECT_TRUE(read_file("a" + part) == read_file("b" + part)) << part;
}

TEST(Convert, EachRowKeepsItsSampleSizeAndTransRowsCanBeLeftOut) {
  const Workspace workspace;
  write_file("qtl.txt",
             "feature feature_chromosome feature_position rsid chr pos ea oa eaf z n\n"
             "g 1 100 rs1 1 150 A C 0.25 -4 400\ng 1 100 rs2 1 9000 a g 0.5 3 900\ng 1 100 rs3 2 "
             "100 A C 0.5 9 100\n");
  convert("--in qtl.txt --out all");
  const auto rows = run_and_read("convert --in all --to tsv --cis-kb 10", "tsv");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].at("effect_allele") + rows[0].at("frequency") + " " + rows[0].at("beta") + " " +
                rows[0].at("n"),
            "A0.25 -0.2 400");
  EXPECT_EQ(rows[1].at("n"), "900");
  EXPECT_THAT(read_file("out.log"), ::testing::HasSubstr("1 trans"));
  expect_refusal("convert --in " + study_file("trait1.ma.gz"), {"--features"});
  write_file("unplaced.txt",
             "feature feature_chromosome feature_position rsid ea oa z n\ng 1 100 rs1 A C 4 400\n");
  expect_refusal("convert --in unplaced.txt --cis-kb 10", {"--cis-kb would be ignored"});
  EXPECT_EQ(run_mediant("convert --in all --out all").status, 2);
}

TEST(Scale, PerAlleleBesdIsRecognisedAndNeedsItsSampleSize) {
  const Workspace workspace;
  write_per_allele_besd("smr", true);
  EffectRows rows = study_rows("smr.besd");
  for (EffectRow& row : rows) row.n = 30000;
  write_file("qtl.txt", as_plain_table(rows));
  expect_refusal(with_panel("mr") + on_trait() + "--exposure smr", {"per allele", "--exposure-n"});
  const auto by_text = mr_estimates(on_trait() + "--exposure qtl.txt");
  auto by_besd = mr_estimates(on_trait() + "--exposure smr --exposure-n 30000");
  std::erase_if(by_besd, [&](const ResultRow& row) {
    return std::ranges::count(rows, row.at("exposure"), &EffectRow::feature) == 0;
  });
  expect_same_rows(by_besd, by_text, 1e-5);

  write_per_allele_besd("common", false);
  expect_refusal(with_panel("mr") + on_trait() + "--exposure common --exposure-n 30000",
                 {"cannot tell", "--exposure-scale"});
  EXPECT_FALSE(
      mr_estimates(on_trait() + "--exposure common --exposure-n 30000 --exposure-scale per-allele")
          .empty());
}

}  // namespace
}  // namespace mediant::testing
