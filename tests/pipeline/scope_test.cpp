#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "io/chromosome_scope.hpp"
#include "io/plink.hpp"
#include "numeric/random.hpp"
#include "support/text_study.hpp"

// A run on chosen features reads only their chromosomes, and gives the whole genome's results.
namespace mediant::testing {
namespace {

using ::testing::HasSubstr;

TEST(Scope, KeptRowsAreNumberedBothWaysAcrossBatches) {
  RandomStream random(1);
  KeptRows all;
  std::vector<VariantIndex> numbers;
  VariantIndex kept = 0;
  for (int batches = 0; batches < 200; ++batches) {
    KeptRows batch;
    while (random.uniform() < 0.8)
      numbers.push_back(batch.add(random.uniform() < 0.6) ? kept++ : no_variant);
    all.append(batch);
  }
  ASSERT_EQ(all.rows(), numbers.size());
  ASSERT_EQ(all.kept(), kept);
  for (VariantIndex row = 0; row < numbers.size(); ++row) {
    ASSERT_EQ(all.number_of(row), numbers[row]);
    ASSERT_TRUE(numbers[row] == no_variant || all.row_of(numbers[row]) == row);
  }
}

TEST(Scope, ChosenFeaturesGiveTheResultsOfTheWholeGenome) {
  const Workspace workspace;
  ASSERT_EQ(run_mediant("simulate study --chromosomes 2 --mb 4 --panel 200 --population 200 "
                        "--cohort 0 --traits 1 --probes-per-mb 5 --genes-per-mb 2 --out s")
                .status,
            0);
  const auto expect_same = [](const std::string& command, const std::string& table,
                              const std::string& role, const std::string& option) {
    const std::string arguments = command + " --bfile s/panel --diff-freq 0.2 --no-report";
    std::vector<ResultRow> whole = run_and_read(arguments, table);
    ASSERT_FALSE(whole.empty());
    const std::string last = whole.back().at(role);
    std::erase_if(whole, [&](const ResultRow& row) { return row.at(role) != last; });
    EXPECT_EQ(run_and_read(arguments + option + write_file("chosen", last), table), whole);
    EXPECT_THAT(read_file("out.log"), HasSubstr("variants on the chromosomes of the chosen"));
  };
  expect_same("mediate --exposure s/mqtl --mediator s/eqtl --outcome s/trait1.ma --p-total 1",
              "mediation.tsv", "exposure", " --extract-exposure ");
  expect_same("mr --exposure s/eqtl --outcome s/trait1.ma", "mr.tsv", "exposure",
              " --extract-exposure ");
  write_file("listed.ma", absl::StrReplaceAll(read_file("s/trait1.ma"), {{"\nrs", "\nrs0,rs"}}));
  expect_same("mr --exposure s/eqtl --outcome listed.ma", "mr.tsv", "exposure",
              " --extract-exposure ");
  expect_same("mr --exposure s/mqtl --outcome s/eqtl", "mr.tsv", "outcome", " --extract-mediator ");
}

TEST(Scope, PlinkIgnoresAVariantWithANegativePosition) {
  const Workspace workspace;
  write_file("g.bed", "\x6c\x1b\x01\x02\x02");
  write_file("g.fam", "a a 0 0 0 -9\n");
  write_file("g.bim", "1 rs1 0 -5 A G\n1 rs2 0 7 A G\n");
  const PlinkFiles files("g");
  EXPECT_EQ(files.variants[0], (Variant{".", {}, "A", "G"}));
  EXPECT_EQ(files.variants[1], (Variant{"rs2", {1, 7}, "A", "G"}));
}

}  // namespace
}  // namespace mediant::testing
