#include <absl/strings/str_replace.h>

#include "support/gwas_text.hpp"

// What the columns of summary statistics, and of the files beside them, are taken to mean.
namespace mediant::testing {
namespace {

TEST(SummaryInputs, AGwasMayBeSavedInAnyUsualWay) {
  const Workspace workspace;
  const EffectRows rows = study_rows("trait1");
  const std::string clean = as_text(rows, ma_header, ma_pattern);
  expect_clean_result("\xEF\xBB\xBFMy GWAS\r\n# made today\r\n\r\n" +
                      absl::StrReplaceAll(clean, {{"\n", "\r\n"}, {" ", ","}}));
  expect_clean_result(absl::StrReplaceAll(clean, {{" ", ";"}, {".", ","}}));
  expect_clean_result(
      as_text(rows, "pval\tN\tnote\tSE\tBETA\teaf\ta2\ta1\trsid",
              "1\t340,000\t\t{se}\t{beta}\t{f}\t\"{oa_lower}\"\t\"{ea_lower}\"\t\"{id}\""));
  expect_clean_result(as_text(rows, "chr pos ea oa eaf z n", "chr22 {pos} {ea} {oa} {f} {z} {n}"));
  expect_clean_result(as_text(rows, ma_header, "\"rs0, {id}\" {ea} {oa} {f} {beta} {se} {p} {n}"));
  expect_clean_result(as_text(rows, ma_header, "{id} {ea} {oa} {f} {beta} NA {p} {n}"));
  expect_clean_result(as_text(rows, "rsid MarkerName ea oa eaf z n_cases neff",
                              "NA 22:{pos} {ea} {oa} {f} {z} 99 {n}"));
  expect_clean_result(
      as_text(rows, "SNP REF ALT ea eaf beta sebeta n", "{id} {ea} {oa} {ea} {f} {beta} {se} {n}"));
  expect_clean_result(as_text(rows, "SNP A1 A2 freq OR P N", "{id} {ea} {oa} {f} {ratio} {p} {n}"));
  expect_clean_result(
      as_text(rows, ma_header, "22:{pos}:{oa}:{ea} {ea} {oa} {f} {beta} {se} 4.9e-324 {n}"));
}

TEST(SummaryInputs, ZScoresNeedASampleSizeInEveryRole) {
  const Workspace workspace;
  write_file("genes.txt", as_text(study_rows("eqtl"),
                                  "feature feature_chromosome feature_position rsid ea oa eaf z",
                                  "{feature} 22 {feature_pos} {id} {ea} {oa} {f} {z}"));
  write_file("trait.txt", as_text(study_rows("trait1"), "rsid ea oa eaf beta p",
                                  "{id} {ea} {oa} {f} {beta} {p}"));
  for (const std::string file : {"genes.txt ", "trait.txt "}) {
    expect_refusal(with_panel("mr") + on_trait() + "--exposure " + file,
                   {"N is unknown", "--exposure-n"});
    expect_refusal(with_panel("mr") + by_mqtl() + "--outcome " + file,
                   {"N is unknown", "--outcome-n"});
    expect_refusal("convert --to tsv --in " + file, {"N is unknown"});
  }
}

TEST(SummaryInputs, ABesdOfZScoresIsNotTakenAsStandardised) {
  const Workspace workspace;
  write_file("genes.txt", as_text(study_rows("eqtl"),
                                  "feature feature_chromosome feature_position rsid ea oa eaf z n",
                                  "{feature} 22 {feature_pos} {id} {ea} {oa} {f} {z} 1"));
  ASSERT_EQ(run_mediant("convert --in genes.txt --out genes").status, 0);
  expect_refusal(with_panel("mr") + on_trait() + "--exposure genes", {"N is unknown"});
}

TEST(SummaryInputs, AColumnOutsideItsRangeIsRefused) {
  const Workspace workspace;
  const auto refuse = [](const std::string& header, const std::string& values,
                         const std::string& remedy) {
    expect_refusal(
        with_panel("mr") + against(as_text(study_rows("trait1"), "rsid ea oa n " + header,
                                           "{id} {ea} {oa} {n} " + values)),
        {remedy});
  };
  refuse("beta p", "{ratio} {p}", "odds_ratio=beta");
  refuse("beta p", "{beta} {log10p}", "log10p=p");
  refuse("or se", "{beta} {se}", "beta=or");
}

// The z-score that each row of a small GWAS is read with.
std::vector<double> z_scores(const std::string& header, const std::vector<std::string>& rows) {
  std::string text = "rsid ea oa n " + header + '\n';
  for (std::size_t i = 0; i < rows.size(); ++i)
    text += "rs" + std::to_string(i + 1) + " A C 400 " + rows[i] + '\n';
  std::vector<double> scores;
  for (const ResultRow& row : run_and_read("convert --to tsv --in " + write_file("g", text), "tsv"))
    scores.push_back(std::round(100 * row.number("beta") / row.number("se")) / 100);
  return scores;
}

TEST(SummaryInputs, WithoutAnErrorTheBestOtherMeasureServes) {
  const Workspace workspace;
  const std::vector<double> expected = {-2, 3};
  EXPECT_EQ(z_scores("beta z", {"-0.2 2", "0.3 3"}), expected);
  EXPECT_EQ(z_scores("beta z p", {"-0.2 NA 0.0455", "0.3 NA 0.0027"}), expected);
  EXPECT_EQ(z_scores("beta se p", {"-0.2 NA 0.0455", "0.3 NA 0.0027"}), expected);
  EXPECT_EQ(
      z_scores("beta or ci_lower ci_upper", {"-0.2 0.8187 -0.396 -0.004", "0.3 1.35 0.104 0.496"}),
      expected);
  EXPECT_EQ(z_scores("beta ci_lower ci_upper", {"-0.2 0.6730 0.9960", "0.3 1.1096 1.6421"}),
            expected);
  EXPECT_EQ(z_scores("or ci_lower ci_upper p", {"0.98 0.97 1 0.0455", "1.02 1.01 1.04 0.0027"}),
            expected);
  EXPECT_EQ(z_scores("beta ci_lower ci_upper p", {"0.0049 0.0039 0.0059 1e-4"}), std::vector{9.6});
  expect_refusal(
      "convert --to tsv --in " +
          write_file("g", "rsid ea oa n beta z\nrs1 A C 400 -0.2 2\nrs2 A C 400 0.3 -3\n"),
      {"opposite signs"});
}

TEST(SummaryInputs, AStudysShareOfCasesMakesEachRowsTotalEffective) {
  const Workspace workspace;
  write_file("trait1.txt-meta.yaml", "case_count: 100\ncontrol_count: 400\n");
  expect_clean_result(
      as_text(study_rows("trait1"), "rsid ea oa eaf z n", "{id} {ea} {oa} {f} {z} {everyone}"));
}

TEST(SummaryInputs, AListOfOutcomesMayHaveOneColumnAndSpacesOrSodium) {
  const Workspace workspace;
  write_file("my trait.ma", as_text(study_rows("trait1"), ma_header, ma_pattern));
  const auto outcome_of = [](const std::string& list) {
    return run_and_read(with_panel("mr") + by_mqtl() + "--outcome-list " + write_file("list", list),
                        "mr.tsv")
        .at(0)
        .at("outcome");
  };
  EXPECT_EQ(outcome_of("path\nmy trait.ma\n"), "my trait");
  EXPECT_EQ(outcome_of("path,name\nmy trait.ma,Na\n"), "Na");
}

TEST(SummaryInputs, AFileOfVariantsServesDataThatHaveItsRsIds) {
  const Workspace workspace;
  write_file("variants.txt", "variant_id rsid chr pos ref alt\n1_150_C_A rs1 1 150 C A\n");
  write_file("gwas.txt", "rsid ea oa z n\nrs1 A C 4 400\n");
  EXPECT_EQ(run_and_read("convert --in gwas.txt --variants variants.txt --to tsv", "tsv")
                .at(0)
                .at("position"),
            "150");
  write_file("variants.txt", "MarkerName rsid\n1:150 rs1\n");
  write_file("gwas.txt", "MarkerName ea oa z n\n1:150 A C 4 400\n");
  EXPECT_EQ(run_and_read("convert --in gwas.txt --variants variants.txt --to tsv", "tsv")
                .at(0)
                .at("variant"),
            "rs1");
}

}  // namespace
}  // namespace mediant::testing
