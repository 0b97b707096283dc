#include "smut_inputs.hpp"

// Tables of outcomes, covariates and mediators, as users save them.
namespace mediant::testing {
namespace {

Cells with_row_numbers(Cells cells, const std::string& header = "") {
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells[i].insert(cells[i].begin(), i == 0 ? header : std::to_string(i));
  return cells;
}

TEST_F(SmutInputs, RowNumbersAreNeverTakenForSamples) {
  const std::string expected = table_with(pheno);
  pheno[0][0] = "subject";
  EXPECT_EQ(table_with(with_row_numbers(pheno)), expected);
  EXPECT_EQ(table_with(with_row_numbers(pheno, "X")), expected);

  for (Cells* cells : {&genotypes, &pheno}) {
    for (std::size_t i = 1; i < cells->size(); ++i) (*cells)[i][0] = std::to_string(81 - i);
  }
  write_cells("g.tsv", genotypes);
  expect_refusal(basic(write_cells("p.csv", with_row_numbers(pheno), ",")), "or in 'subject'");
  Cells untidy = pheno;
  untidy[2][0] = untidy[1][0];
  for (auto& row : untidy) std::swap(row[0] += row[0] == "subject" ? "" : ".0", row[2]);
  expect_refusal(basic(write_cells("p.csv", with_row_numbers(untidy), ",")), "or in 'subject'");
  const std::string by_number = table_with(pheno);
  pheno[0][0] = "";
  EXPECT_EQ(table_with(pheno), by_number);
}

// The samples are called 80 down to 1.
class NumberedSamples : public SmutInputs {
 protected:
  void SetUp() override {
    SmutInputs::SetUp();
    for (Cells* cells : {&genotypes, &pheno}) {
      for (std::size_t i = 1; i < cells->size(); ++i) (*cells)[i][0] = std::to_string(81 - i);
    }
    write_cells("g.tsv", genotypes);
    write_cells("p.tsv", pheno);
  }
};

TEST_F(NumberedSamples, AWideTableIsJudgedByManyRows) {
  pheno[0][0] = "subject";
  pheno[1][0] = "999";
  for (std::size_t i = 0; i < pheno.size(); ++i) {
    for (int j = 0; j < 2000; ++j) pheno[i].push_back(i == 0 ? fmt::format("g{}", j) : "0.1234567");
  }
  expect_refusal(basic(write_cells("p.csv", with_row_numbers(pheno), ",")), "or in 'subject'");
}

TEST_F(NumberedSamples, TheGenotypesChooseAmongColumnsNamedAsIds) {
  const std::string expected = table_with(pheno);
  for (auto& row : pheno) row.push_back("RNA" + row[0]);
  pheno[0].back() = "sample_id";
  EXPECT_EQ(table_with(pheno), expected);
  for (std::size_t i = 1; i < pheno.size(); ++i) pheno[i].back() = std::to_string(i);
  pheno[0].back() = "id";
  for (const std::string name : {"eid", "subject"}) {
    pheno[0][0] = name;
    expect_refusal(basic(write_cells("p.tsv", pheno)), "in 'id' or in '" + name);
  }
}

TEST_F(NumberedSamples, CovariatesNeedNoNames) {
  const std::string expected = table_with(pheno, "--covar-cols male,age,y");
  const auto with_covariates = [&](const Cells& cells) {
    return table(basic() + "--covar " + write_cells("c.txt", cells, " "));
  };
  Cells cells;
  for (const auto& row : pheno) cells.push_back({row[0], row[2], row[1], row[4]});
  cells[0] = {"999", "1", "0.5", "0.2"};  // not genotyped
  EXPECT_EQ(with_covariates(cells), expected);
  std::ranges::stable_sort(cells.begin() + 1, cells.end(), std::greater(),
                           [](const auto& row) { return row[1]; });
  EXPECT_EQ(with_covariates({cells.begin() + 1, cells.end()}), expected);
  Cells of_plink = cells;
  for (auto& row : of_plink) row.insert(row.begin(), std::string(row[0]));
  EXPECT_EQ(with_covariates(of_plink), expected);
  for (auto& row : cells) row.emplace_back("1");
  cells[0] = {"IID", "0", "1", "2", "3"};
  EXPECT_EQ(with_covariates(cells), expected);
}

TEST_F(SmutInputs, RowNamesNeedNoPlaceInTheHeader) {
  const std::string expected = table_with(pheno);
  Cells cells = pheno;
  for (auto& row : cells) row.resize(3);
  cells[0].erase(cells[0].begin());
  EXPECT_EQ(table(basic() + "--covar " + write_cells("c.csv", cells, ",")), expected);
}

TEST_F(SmutInputs, AHeaderMayHaveANumberForAName) {
  const std::string expected = table_with(pheno);
  pheno[0][0] = "person1";
  pheno[0][8] = "250.2";
  EXPECT_EQ(table_with(pheno), expected);
}

TEST_F(SmutInputs, GroupsMayBeNumbered) {
  write_cells("m.tsv", genes);
  for (const char* groups : {"0 a b\n1 a b c\n", "1 absent a b\n2 absent a b c\n"}) {
    table(
        "--genotypes g.tsv --pheno p.tsv --outcome-col y --type continuous --mediator m.tsv "
        "--joint-groups " +
        write_file("groups", groups));
    EXPECT_EQ(read_results("o.conditional.tsv").size(), 5) << groups;
  }
}

TEST_F(SmutInputs, AListedMediatorMayHaveSpacesInItsName) {
  const auto variants_of_each = [&](const char* sets) {
    table(
        "--genotypes g.tsv --pheno p.tsv --outcome-col y --type continuous --mediator m.tsv "
        "--sets " +
        write_file("sets", sets));
    const std::vector<ResultRow> rows = read_results("o.smut.tsv");
    return rows.at(0).at("n_snps") + rows.at(1).at("n_snps");
  };
  genes[0] = {"id", "IL6", "IL6 receptor", "c"};
  write_cells("m.tsv", genes);
  EXPECT_EQ(variants_of_each("IL6\trs1\nIL6 receptor\trs2\nIL6 receptor\trs3\n"), "12");
  EXPECT_EQ(variants_of_each("IL6,rs1 rs2 rs3 rs4\nc,rs5\n"), "40");
  EXPECT_EQ(variants_of_each("1 IL6 rs1\n2 IL6 receptor rs2 rs3\n"), "12");
}

TEST_F(SmutInputs, GenesKeepTheirNamesAndWindowsAsRSavesThem) {
  write_plink();
  const auto table_for = [&](const Cells& mediators) {
    return table("--bfile g --mediator " + write_cells("m.csv", mediators, ",") + all_outcomes);
  };
  Cells rows = transposed_cells(genes);
  EXPECT_EQ(table_for(with_row_numbers(rows)), table_for(rows));

  const Cells places{
      {"chr", "start", "end"}, {"2", "1999", "2000"}, {"1", "5999", "6000"}, {"3", "0", "1"}};
  Cells id_first = rows;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].insert(rows[i].begin(), places[i].begin(), places[i].end());
    id_first[i].insert(id_first[i].begin() + 1, places[i].begin(), places[i].end());
  }
  const std::string expected = table_for(rows);
  EXPECT_THAT(expected, HasSubstr("no_variants"));
  EXPECT_EQ(table_for(id_first), expected);
  EXPECT_EQ(table_for(with_row_numbers(id_first)), expected);
  for (auto& row : id_first) row.insert(row.begin() + 2, row[0] == "id" ? "strand" : "+");
  EXPECT_EQ(table_for(id_first), expected);
  for (const char* name : {"X.chr", "seqnames"}) {
    rows[0][0] = name;
    EXPECT_EQ(table_for(rows), expected);
    EXPECT_EQ(table_for(with_row_numbers(rows)), expected);
  }
}

TEST_F(SmutInputs, NoneIsALevelAmongWordsAndMissingAmongNumbers) {
  const std::string expected = table_with(pheno);
  EXPECT_EQ(table_with(recoded(2, {{"0", "None"}, {"1", "Severe"}})), expected);
  EXPECT_EQ(table_with(recoded(5, {{"0", "-"}, {"1", "+"}})), expected);
  EXPECT_EQ(table_with(with_cell(1, "None")), table_with(with_cell(1, "NA")));
  pheno = recoded(5, {{"0", "no"}, {"1", "yes"}});
  EXPECT_EQ(table_with(with_cell(5, "-")), table_with(with_cell(5, "NA")));
  EXPECT_EQ(table_with(with_cell(1, "5000%")), table_with(with_cell(1, "50")));
}

TEST_F(SmutInputs, EachOutcomeAndMediatorUsesItsOwnCompleteSamples) {
  const std::string alone = table_with(with_cell(5, "NA"), "");
  EXPECT_THAT(messages, HasSubstr("1 samples are missing the outcome"));
  const ResultRow expected = read_results("o.smut.tsv").at(0);
  EXPECT_EQ(expected.at("n"), "79");
  EXPECT_EQ(table_with(with_cell(5, "-9"), ""), alone);
  EXPECT_EQ(table_with(with_cell(3, ""), ""), alone);
  EXPECT_EQ(table(basic() + "--remove " + write_file("remove", "p6\n")), alone);
  write_cells("changed.tsv", with_cell(5, "NA"));
  for (const Cells& layout : {genes, transposed_cells(genes)}) {
    table(
        "--genotypes g.tsv --pheno changed.tsv --outcome-col y,sick --type continuous,binary "
        "--mediator " +
        write_cells("m.tsv", layout));
    const std::vector<ResultRow> rows = read_results("o.smut.tsv");
    EXPECT_EQ(rows.at(1).at("lrt"), expected.at("lrt"));
    EXPECT_EQ(rows.at(0).at("n") + rows.at(4).at("n") + rows.at(5).at("n"), "807978");
  }
}

TEST_F(SmutInputs, AMediatorWithoutValuesGetsAStatus) {
  for (std::size_t i = 1; i < pheno.size(); ++i) pheno[i][3] = "NA";
  EXPECT_THAT(table_with(pheno), HasSubstr("too_few_samples\t0\t"));
}

TEST_F(SmutInputs, SamplesAreMatchedByIdInAnyLayout) {
  const std::string expected = table_with(pheno);
  Cells changed = pheno;
  std::reverse(changed.begin() + 1, changed.end());
  changed.push_back(changed.back());
  changed.back()[0] = "stranger";
  std::rotate(genotypes.begin() + 1, genotypes.begin() + 30, genotypes.end());
  write_cells("g.tsv", genotypes, ",");
  EXPECT_EQ(table_with(changed), expected);
  for (auto& row : changed) row.insert(row.begin(), "fam");
  changed[0][0] = "#FID";
  changed[0][1] = "IID";
  changed[0][2] = "AGE";
  EXPECT_EQ(table_with(changed), expected);

  for (auto& row : changed) row.resize(4);
  EXPECT_EQ(table(basic() + "--covar " + write_cells("plink.cov", changed, " ")), expected);
  changed.erase(changed.begin());
  EXPECT_EQ(table(basic() + "--covar " + write_cells("bare.cov", changed, " ")), expected);
  Cells by_row = transposed_cells(pheno);
  by_row.resize(3);
  EXPECT_EQ(table(basic() + "--covar " + write_cells("qtltools.txt.gz", by_row, " ")), expected);
  by_row[0][0] = "";
  EXPECT_EQ(table(basic() + "--covar " + write_cells("tensorqtl.txt", by_row)), expected);
  by_row.pop_back();
  EXPECT_EQ(table(basic() + adjusted + " --covar " + write_cells("part.txt", by_row)), expected);
}

TEST_F(SmutInputs, FamilyIdsTellNamesakesApart) {
  write_plink();
  const std::string arguments =
      "--bfile g --mediator-col m --outcome-col y --type continuous --pheno ";
  const double expected = (table(arguments + "p.tsv"), read_results("o.smut.tsv")[0].number("lrt"));
  write_file("g.fam", absl::StrReplaceAll(read_file("g.fam"), {{"fam p1 ", "other p0 "}}));
  expect_refusal(arguments + "p.tsv", "'p0' is in several families");
  for (auto& row : pheno) row.insert(row.begin(), "fam");
  pheno[0][0] = "FID";
  pheno[2][0] = "other";
  pheno[2][1] = "p0";
  table(arguments + write_cells("p.tsv", pheno));
  EXPECT_NEAR(read_results("o.smut.tsv")[0].number("lrt"), expected, 1e-8);
}

TEST_F(SmutInputs, BinaryCodingsAndTextCovariatesGiveOneTable) {
  const std::string expected = table_with(pheno);
  for (const auto& [control, affected] : {std::pair("1", "2"),
                                          {"FALSE", "TRUE"},
                                          {"control", "case"},
                                          {"no", "yes"},
                                          {"0.0", "1.0"}}) {
    EXPECT_EQ(table_with(recoded(5, {{"0", control}, {"1", affected}})), expected) << affected;
    EXPECT_THAT(messages, HasSubstr("is the case"));
  }
  const Cells words = recoded(5, {{"0", "well"}, {"1", "ill"}});
  EXPECT_EQ(table_with(words, adjusted + std::string(" --case-level ill")), expected);
  EXPECT_NE(table_with(words), expected);
  EXPECT_THAT(messages, HasSubstr("Warning: taking 'well' as the case"));
  EXPECT_EQ(table_with(recoded(2, {{"0", "F"}, {"1", "M"}})), expected);
}

TEST_F(SmutInputs, RedundantCovariatesAreDroppedByName) {
  const std::string expected = table_with(pheno);
  for (auto& row : pheno) row.insert(row.end(), {"7", row[2] == "1" ? "0" : "1"});
  pheno[0][9] = "batch";
  pheno[0][10] = "female";
  EXPECT_EQ(table_with(pheno, "--covar-cols batch,age,male,female"), expected);
  EXPECT_THAT(messages, HasSubstr("dropping the covariate 'batch'"));
  EXPECT_THAT(messages, HasSubstr("dropping the covariate 'female'"));
}

TEST_F(SmutInputs, RefusesBadValuesByLineAndColumn) {
  const auto refuse_cell = [&](std::size_t column, const std::string& value,
                               const std::string& message) {
    write_cells("p.tsv", with_cell(column, value));
    expect_refusal(std::string("--genotypes g.tsv --mediator-col m") + all_outcomes, message);
  };
  refuse_cell(0, "p0", "p.tsv, line 8: the sample ID 'p0' is repeated");
  refuse_cell(1, "unknown", "line 8: expected a finite number or NA in 'age'");
  refuse_cell(3, "Inf", "line 8: expected a finite number or NA in 'm'");
  refuse_cell(4, "high", "line 8: expected a finite number or NA in 'y'");
  refuse_cell(6, "-1", "line 8: expected a count");
  refuse_cell(6, "1.5", "line 8: expected a count");
  refuse_cell(7, "-3", "line 8: expected a time");
  refuse_cell(8, "2", "line 8: expected two levels ('0' and '1' so far) or NA in 'died'");
  write_cells("p.tsv", recoded(8, {{"0", "left"}, {"1", "stayed"}}));
  expect_refusal(std::string("--genotypes g.tsv --mediator-col m") + all_outcomes,
                 "name the event with --case-level");
  expect_refusal(basic() + "--covar-cols weight", "no column 'weight' for --covar-cols among age");
  for (auto& row : pheno) row[0] = "x" + row[0];
  expect_refusal(basic(write_cells("other.tsv", pheno)),
                 "like 'xp0', 'xp1', 'xp2' and theirs like 'p0'");
  genotypes[3][2] = "9";
  write_cells("g.tsv", genotypes);
  expect_refusal(basic(), "g.tsv, line 4: expected a dosage from 0 to 2");
}

}  // namespace
}  // namespace mediant::testing
