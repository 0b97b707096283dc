#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "support/naive_mr.hpp"
#include "support/text_study.hpp"

namespace mediant::testing {
namespace {

std::vector<ResultRow> rows_with(std::vector<ResultRow> rows, const std::string& column,
                                 const std::string& value) {
  std::erase_if(rows, [&](const ResultRow& row) { return row.at(column) != value; });
  return rows;
}

// The pooled proportion of all pairs in one set.
double pooled(const std::string& prefix, const std::string& set) {
  return rows_with(rows_with(read_results(prefix + ".pooled.tsv"), "group", "all"), "set", set)
      .at(0)
      .number("mp");
}

// Equation 6, from the rows of a table.
double pool_plainly(const std::vector<ResultRow>& rows, double (*direct)(const ResultRow&)) {
  double squares = 0;
  double products = 0;
  double noise = 0;
  for (const ResultRow& row : rows) {
    squares += std::pow(row.number("beta_total"), 2);
    products += row.number("beta_total") * direct(row);
    noise += std::pow(row.number("se_total"), 2);
  }
  return 1 - products / squares / std::sqrt(1 - noise / squares);
}

double direct_of(const ResultRow& row) {
  return row.number("beta_direct");
}

TEST(Mediate, EqualsTheStoredIndependentResults) {
  const Workspace workspace;
  run_and_read(whole_mediation(), "total.tsv");
  for (const std::string table : {"total", "mediation", "mediators"}) {
    expect_same_rows(read_results("out." + table + ".tsv"),
                     read_results(study_file("expected." + table + ".tsv")), 1e-4);
  }
  auto all = rows_with(read_results("out.pooled.tsv"), "group", "all");
  all.pop_back();  // the top mediator's
  expect_same_rows(all, read_results(study_file("expected.pooled.tsv")), 1e-6);
}

TEST(Mediate, EveryLeadPairGetsAStatus) {
  const Workspace workspace;
  const auto statuses = [](const std::string& flags) {
    std::set<std::string> found;
    for (const ResultRow& row : run_and_read(whole_mediation() + flags, "mediation.tsv")) {
      found.insert(row.at("status"));
      const std::string direct = row.at("status") == "no_mediator" ? row.at("beta_total") : "NA";
      EXPECT_EQ(row.at("beta_direct") == direct, row.at("status") != "ok");
    }
    return found;
  };
  EXPECT_THAT(statuses("--p-mediator 1e-300"), ::testing::ElementsAre("no_mediator"));
  EXPECT_THAT(statuses("--mediator-window-kb 0"), ::testing::ElementsAre("no_candidate"));
  EXPECT_THAT(statuses("--min-instruments 1 --r2 0.00001 --p-total 0.01"),
              ::testing::Contains("too_few_instruments"));
  EXPECT_THAT(statuses("--p-total 1e-300"), ::testing::IsEmpty());
}

TEST(Mediate, InstrumentsStandBesideTheirAllelesAndMakeUpEachFit) {
  const Workspace workspace;
  const ResultRow pair =
      rows_with(run_and_read(whole_mediation(), "mediation.tsv"), "outcome", "trait1").at(0);
  const auto instruments =
      rows_with(rows_with(read_results("out.instruments.tsv"), "exposure", pair.at("exposure")),
                "outcome", "trait1");
  EXPECT_EQ(rows_with(instruments, "fit", "total").size(), pair.number("n_snps_total"));
  EXPECT_EQ(rows_with(instruments, "fit", "top").size(), pair.number("n_snps_top"));
  EXPECT_EQ(rows_with(instruments, "fit", "direct").size(), pair.number("n_snps_direct"));
  const EffectRows gwas = study_rows("trait1");
  for (const ResultRow& row : rows_with(instruments, "fit", "direct")) {
    const EffectRow& source = *std::ranges::find(gwas, row.at("variant"), &EffectRow::id);
    const double sign = source.effect_allele == row.at("effect_allele") ? 1 : -1;
    EXPECT_NEAR(row.number("beta_outcome") / row.number("se_outcome"), sign * source.z, 1e-5);
    EXPECT_EQ(row.at("exposure_reported") == "0", row.number("beta_exposure") == 0);
  }
}

TEST(Mediate, AnOutcomeListGivesNamesAndCategoriesThatPoolAgreesOn) {
  const Workspace workspace;
  write_file("list.csv",
             fmt::format("path,name,category\n{},=LDL cholesterol,lipids\n{},HDL,lipids\n{},,\n",
                         study_file("trait1.ma.gz"), study_file("trait2.ma.gz"),
                         study_file("trait3.ma.gz")));
  const auto rows =
      run_and_read(with_panel("mediate") + by_mqtl() +
                       "--outcome-list list.csv --min-pairs 3 --mediator " + study_file("eqtl"),
                   "mediation.tsv");
  ASSERT_EQ(run_mediant("pool out.mediation.tsv --min-pairs 3 --out again").status, 0);
  EXPECT_EQ(read_file("again.pooled.tsv"), read_file("out.pooled.tsv"));
  EXPECT_THAT(read_file("out.pooled.tsv"), ::testing::HasSubstr("'=LDL cholesterol\tdetectable"));
  EXPECT_NEAR(rows_with(read_results("out.pooled.tsv"), "group", "lipids").at(0).number("mp"),
              pool_plainly(rows_with(rows, "category", "lipids"), direct_of), 1e-7);
}

TEST(Pool, GroupsByAnAnnotationAndComparesTheGroups) {
  const Workspace workspace;
  const auto rows = run_and_read(whole_mediation(), "mediation.tsv");
  write_file("notes.tsv", "trait\tKind\ntrait1\ta\ntrait2\tb\ntrait3\tb\n");
  ASSERT_EQ(
      run_mediant("pool out.mediation.tsv --annotate notes.tsv --by kind --min-pairs 3 --out kinds")
          .status,
      0);
  const ResultRow a = rows_with(read_results("kinds.pooled.tsv"), "group", "a").at(0);
  const ResultRow b = rows_with(read_results("kinds.pooled.tsv"), "group", "b").at(0);
  EXPECT_NEAR(a.number("mp"), pool_plainly(rows_with(rows, "outcome", "trait1"), direct_of), 1e-7);
  const double z =
      (a.number("mp") - b.number("mp")) / std::hypot(a.number("se_mp"), b.number("se_mp"));
  EXPECT_NEAR(rows_with(read_results("kinds.comparisons.tsv"), "group_1", "a").at(0).number("p"),
              std::erfc(std::abs(z) / std::sqrt(2)), 1e-6);

  write_file("notes.tsv", "trait\tStatus\tbeta_total\ntrait1\ta\t1\ntrait2\tb\t1\ntrait3\tb\t1\n");
  const auto by_status = run_and_read(
      "pool out.mediation.tsv --annotate notes.tsv --by status --min-pairs 3", "pooled.tsv");
  EXPECT_EQ(rows_with(by_status, "group", "a").at(0).at("mp"), a.at("mp"));
  expect_refusal("pool out.mediation.tsv --by tissue", {"--by tissue"});
  expect_refusal("pool out.mediation.tsv out.mediation.tsv", {"twice"});
  expect_refusal("pool out.total.tsv", {"beta_direct"});
}

TEST(Sensitivity, EachRowEqualsTheRunOrTheSubsetThatItStandsFor) {
  const Workspace workspace;
  const std::string command = whole_mediation() + "--min-pairs 2 ";
  const auto table =
      rows_with(run_and_read(command + "--sensitivity", "sensitivity.tsv"), "set", "detectable");
  const auto proportion = [&](const std::string& analysis) {
    return rows_with(table, "analysis", analysis).at(0).number("mp");
  };
  const auto rows = read_results("out.mediation.tsv");
  const auto subset = [&](bool (*leaves)(const ResultRow&)) {
    auto kept = rows;
    std::erase_if(kept, leaves);
    return pool_plainly(kept, direct_of);
  };
  EXPECT_EQ(proportion("main"), pooled("out", "detectable"));
  EXPECT_EQ(proportion("top_mediator"), pooled("out", "top"));
  EXPECT_NEAR(proportion("conditional_f_above_10"),
              subset([](const ResultRow& row) { return row.number("conditional_f") <= 10; }), 1e-7);
  EXPECT_NEAR(proportion("no_heterogeneity"), subset([](const ResultRow& row) {
                return std::min(row.number("p_q_total"), row.number("p_q_direct")) < 0.01;
              }),
              1e-7);
  EXPECT_NEAR(proportion("product_of_coefficients"),
              pool_plainly(rows,
                           [](const ResultRow& row) {
                             return row.number("beta_total") * (1 - row.number("mp_product"));
                           }),
              1e-7);
  for (const auto& [analysis, flags] : {std::pair{"p_mediator_0.05", "--p-mediator 0.05"},
                                        {"p_mediator_0.001", "--p-mediator 0.001"},
                                        {"exclude_top_snp", "--exclude-top-snp"},
                                        {"mediator_r_0.1", "--mediator-r 0.1"}}) {
    run_and_read(command + flags, "pooled.tsv");
    EXPECT_EQ(proportion(analysis), pooled("out", "detectable")) << analysis;
  }
}

TEST(Determinants, StrataCorrelationsAndEnrichmentFollowFromTheTables) {
  const Workspace workspace;
  const auto pairs = run_and_read(whole_mediation(), "mediation.tsv");
  const auto screen =
      run_and_read(with_panel("mr") + by_mqtl() + "--outcome " + study_file("eqtl"), "mr.tsv");
  std::string notes = "exposure mediator place\n";
  for (const ResultRow& row : rows_with(screen, "status", "ok")) {
    notes += fmt::format("{} {} {}\n", row.at("exposure"), row.at("outcome"),
                         row.number("beta") < 0 ? "promoter" : "body");
  }
  const CommandResult result = run_mediant(
      "determinants out --min-pairs 2 --screen out.mr.tsv --by place --out why --annotate " +
      write_file("notes.txt", notes));
  ASSERT_EQ(result.status, 0) << result.messages;

  EXPECT_NEAR(rows_with(read_results("why.pooled.tsv"), "group", "mono").at(0).number("mp"),
              pool_plainly(rows_with(pairs, "n_mediators", "1"), direct_of), 1e-7);
  std::array<naive::Vector, 3> columns;
  for (const ResultRow& pair : pairs) {
    const auto links =
        rows_with(rows_with(read_results("out.mediators.tsv"), "exposure", pair.at("exposure")),
                  "outcome", pair.at("outcome"));
    const ResultRow top = rows_with(links, "mediator", pair.at("top_mediator")).at(0);
    columns[0].push_back(pair.number("mp_top"));
    columns[1].push_back(std::abs(top.number("distance")));
    columns[2].push_back(std::pow(top.number("beta_em"), 2));
  }
  const auto correlations = read_results("why.correlations.tsv");
  EXPECT_NEAR(correlations.at(0).number("r"), naive::correlation(columns[0], columns[1]), 1e-7);
  EXPECT_NEAR(correlations.at(2).number("r"), naive::correlation(columns[0], columns[2]), 1e-7);
  const ResultRow promoter = rows_with(read_results("why.links.tsv"), "group", "promoter").at(0);
  EXPECT_EQ(promoter.number("share_negative"), 1);
  EXPECT_LT(promoter.number("p_enrichment"), 1e-4);

  ASSERT_EQ(run_mediant("determinants out --out same --tss " + study_file("eqtl.epi")).status, 0);
  EXPECT_EQ(read_file("same.correlations.tsv"), read_file("why.correlations.tsv"));
  EXPECT_EQ(run_mediant("determinants out --out out").status, 2);
}

}  // namespace
}  // namespace mediant::testing
