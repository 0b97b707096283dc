#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <htslib/tbx.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "io/plink.hpp"
#include "numeric/random.hpp"
#include "support/workspace.hpp"

namespace mediant::testing {
namespace {

using ::testing::HasSubstr;
using Cells = std::vector<std::vector<std::string>>;

std::string write_cells(const std::string& name, const Cells& cells, const char* delimiter = "\t") {
  std::string text;
  for (const auto& row : cells) text += absl::StrJoin(row, delimiter) + '\n';
  return write_file(name, text);
}

Cells transposed_cells(const Cells& cells) {
  Cells result(cells[0].size());
  for (const auto& row : cells) {
    for (std::size_t j = 0; j < row.size(); ++j) result[j].push_back(row[j]);
  }
  return result;
}

// Twelve variants, 1 kb apart on each of chromosomes 2 and 1, three genes, and every outcome type.
class SmutInputs : public ::testing::Test {
 protected:
  static constexpr std::size_t variants = 12;

  void SetUp() override { make_cohort(80); }

  void make_cohort(std::size_t people) {
    RandomStream random(1);
    genotypes = {{"id"}};
    for (std::size_t j = 0; j < variants; ++j) genotypes[0].push_back(fmt::format("rs{}", j));
    pheno = {{"id", "age", "male", "m", "y", "sick", "visits", "time", "died"}};
    genes = {{"id", "a", "b", "c"}};
    const auto draw = [&](double mean) { return fmt::format("{:.3f}", mean + random.normal()); };
    const auto below = [&](int limit) { return std::to_string(random() % limit); };
    for (std::size_t i = 0; i < people; ++i) {
      auto& calls = genotypes.emplace_back(1, fmt::format("p{}", i));
      for (std::size_t j = 0; j < variants; ++j)
        calls.push_back(random() % 40 == 0 ? "NA" : below(3));
      const double g = calls[2] == "2" ? 1.5 : 0;
      const std::string m = draw(g);
      pheno.push_back(
          {calls[0], draw(50), below(2), m, draw(g), below(2), below(6), below(30), below(2)});
      genes.push_back({calls[0], m, draw(0), i == 5 ? "NA" : draw(0)});
    }
    write_cells("g.tsv", genotypes);
    write_cells("p.tsv", pheno);
  }

  static Locus locus_of(std::size_t j) {
    return {j < 6 ? 2U : 1U, static_cast<std::uint32_t>(1000 * (j % 6 + 1))};
  }

  [[nodiscard]] std::string vcf_text() const {
    const Cells rows = transposed_cells(genotypes);
    std::string text =
        "##fileformat=VCFv4.2\n##FORMAT=<ID=GT,Number=1,Type=String,Description=\"\">\n"
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT" +
        absl::StrJoin(rows[0], "\t").substr(2) + '\n';
    for (std::size_t j = 0; j < variants; ++j) {
      const std::string calls = absl::StrJoin(rows[j + 1].begin() + 1, rows[j + 1].end(), "\t");
      text += fmt::format(
          "chr{}\t{}\trs{}\tA\tG\t.\t.\t.\tGT\t{}\n", locus_of(j).chromosome, locus_of(j).position,
          j, absl::StrReplaceAll(calls, {{"0", "0/0"}, {"1", "0|1"}, {"2", "1/1"}, {"NA", "./."}}));
    }
    return text;
  }

  void write_plink() const {
    std::vector<SampleName> names;
    for (std::size_t i = 1; i < genotypes.size(); ++i) names.push_back({"fam", genotypes[i][0]});
    OutputFiles outputs;
    PlinkWriter writer(outputs, "g", names);
    for (std::size_t j = 0; j < variants; ++j) {
      std::vector<std::uint8_t> row(packed_size(names.size()));
      for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string& call = genotypes[i + 1][j + 1];
        set_call(row.data(), i, call == "NA" ? Call::missing : call_of_dosage(call[0] - '0'));
      }
      writer.write({genotypes[0][j + 1], locus_of(j), "G", "A"}, row);
    }
    outputs.commit();
  }

  // Within 1 kb, gene a has rs0 to rs2, b has rs10 and rs11, and c has none.
  void write_bed(bool stranded) const {
    Cells rows = transposed_cells(genes);
    const Cells places{
        {"#chr", "start", "end"}, {"2", "1999", "2000"}, {"1", "5999", "6000"}, {"3", "0", "1"}};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (stranded) rows[i].insert(rows[i].begin() + 1, {"gid", i == 0 ? "strand" : "+"});
      rows[i].insert(rows[i].begin(), places[i].begin(), places[i].end());
    }
    write_cells("genes.bed.gz", rows);
  }

  // The table that a run writes.
  std::string table(const std::string& arguments) {
    const CommandResult run = run_mediant("smut --out o " + arguments);
    messages = run.messages;
    EXPECT_EQ(run.status, 0) << arguments << "\n" << run.messages;
    return run.status == 0 ? read_file("o.smut.tsv") : arguments;
  }
  std::string table_with(const Cells& changed, const std::string& more = adjusted) {
    write_cells("changed.tsv", changed);
    return table(basic("changed.tsv") + more);
  }
  static std::string basic(const std::string& file = "p.tsv") {
    return "--genotypes g.tsv --mediator-col m --outcome-col sick --type binary --pheno " + file +
           " ";
  }
  [[nodiscard]] Cells recoded(std::size_t column,
                              const std::map<std::string, std::string>& codes) const {
    Cells changed = pheno;
    for (std::size_t i = 1; i < changed.size(); ++i)
      changed[i][column] = codes.at(changed[i][column]);
    return changed;
  }
  [[nodiscard]] Cells with_cell(std::size_t column, const std::string& value) const {
    Cells changed = pheno;
    changed[7][column] = value;
    return changed;
  }

  static void expect_refusal(const std::string& arguments, const std::string& message) {
    const CommandResult run = run_mediant("smut --out refused " + arguments);
    EXPECT_EQ(run.status, 2) << arguments;
    EXPECT_THAT(run.messages, HasSubstr(message)) << arguments;
    EXPECT_FALSE(std::filesystem::exists("refused.smut.tsv"));
  }

  static constexpr const char* adjusted = "--covar-cols age,male";
  static constexpr const char* all_outcomes =
      " --pheno p.tsv --outcome-col y,sick,visits --time-col time --event-col died"
      " --type continuous,binary,count,survival --covar-cols age";
  Workspace workspace;
  Cells genotypes, pheno, genes;
  std::string messages;
};

TEST_F(SmutInputs, AGroupIsTestedAgainstTheUnionOfItsSets) {
  write_plink();
  write_bed(false);
  const std::string windows =
      std::string("--bfile g --mediator genes.bed.gz --window-kb 1") + all_outcomes;
  const std::string alone = table(windows);
  write_file("groups", "pair a b a\npair unknown\nsingle a\n");
  EXPECT_EQ(table(windows + " --joint-groups groups --threads 2"), alone);
  EXPECT_THAT(messages, HasSubstr("1 names in groups are not among the mediators"));
  const std::vector<ResultRow> singly = read_results("o.smut.tsv");
  const std::vector<ResultRow> each = read_results("o.conditional.tsv");
  const std::vector<ResultRow> joint = read_results("o.joint.tsv");
  ASSERT_EQ(each.size(), 12);
  ASSERT_EQ(joint.size(), 8);

  write_cells("genes.tsv", genes);
  write_file("union", "rs0\nrs1\nrs2\nrs10\nrs11\n");
  table(std::string("--bfile g --mediator genes.tsv --mediator-col a,b --extract union --joint") +
        all_outcomes);
  const std::vector<ResultRow> shared = read_results("o.joint.tsv");
  for (std::size_t y = 0; y < 4; ++y) {
    EXPECT_EQ(joint[y].at("group") + joint[y].at("n_mediators") + joint[y].at("n_snps"), "pair25");
    EXPECT_NEAR(joint[y].number("lrt"), shared.at(y).number("lrt"), 1e-5);
    const double least =
        std::min(each[y].number("p_iut_corrected"), each[4 + y].number("p_iut_corrected"));
    EXPECT_NEAR(joint[y].number("p_iut_corrected"), std::min(1.0, 2 * least), 1e-7);
    for (const char* column : {"lrt", "p_iut_corrected", "share_mediated"}) {
      EXPECT_EQ(each[8 + y].at(column), singly[4 + y].at(column));
      EXPECT_EQ(joint[4 + y].at(column), singly[4 + y].at(column));
    }
  }

  expect_refusal(windows + " --joint --joint-groups groups", "--joint would be ignored");
  expect_refusal(windows + " --joint --max-set-size 4", "the group 'all' has 5 variants");
  expect_refusal(windows + " --joint-groups " + write_file("none", "pair x y\n"),
                 "expected lines of a group's name and its mediators");
}

TEST_F(SmutInputs, EveryGenotypeFormatAndSetGivesOneTable) {
  write_plink();
  write_file("g.vcf.bgz", vcf_text());
  write_bed(true);
  const std::string windows = std::string(" --mediator genes.bed.gz --window-kb 1") + all_outcomes;
  const std::string expected = table("--bfile g" + windows);
  const std::vector<ResultRow> rows = read_results("o.smut.tsv");
  ASSERT_EQ(rows.size(), 12);
  EXPECT_EQ(
      rows[0].at("mediator") + rows[0].at("n_snps") + rows[4].at("mediator") + rows[4].at("n_snps"),
      "b2a3");
  EXPECT_EQ(rows[8].at("status") + rows[8].at("n") + rows[8].at("fdr"), "no_variants79NA");
  const double least = std::min(rows[0].number("p_iut"), rows[4].number("p_iut"));
  const double most = std::max(rows[0].number("p_iut"), rows[4].number("p_iut"));
  EXPECT_NEAR(std::min(rows[0].number("fdr"), rows[4].number("fdr")), std::min(2 * least, most),
              1e-7);

  write_bed(false);
  EXPECT_EQ(table("--vcf g.vcf.bgz" + windows), expected);
  ASSERT_EQ(tbx_index_build("g.vcf.bgz", 0, &tbx_conf_vcf), 0);
  EXPECT_EQ(table("--vcf g.vcf.bgz" + windows), expected);
  EXPECT_THAT(read_file("o.log"), HasSubstr("through the index"));
  write_file("sets", "gene variant\na rs2\nb rs10 rs11 rs99\na rs0\na rs1\na rs0\n");
  for (const std::string source : {"--genotypes g.tsv", "--bfile g", "--vcf g.vcf.bgz"}) {
    EXPECT_EQ(table(source + " --mediator genes.bed.gz --sets sets" + all_outcomes), expected);
    EXPECT_THAT(messages, HasSubstr("'rs99'"));
  }
  write_file("sets", read_file("sets") + "stranger rs3\n");
  EXPECT_EQ(table(std::string("--bfile g --mediator genes.bed.gz --sets sets") + all_outcomes),
            expected);
  EXPECT_THAT(messages, HasSubstr("1 of its lines, such as 'stranger', name no mediator in use"));
}

TEST_F(SmutInputs, SetsFindAVariantByAnyOfItsIds) {
  write_file("g.vcf", vcf_text());
  const std::string rest = std::string(" --mediator-col m --sets sets") + all_outcomes;
  write_file("sets", "m rs0 rs1 rs2 rs4\n");
  const std::string expected = table("--vcf g.vcf" + rest);

  // The fifth record has the third's ID and position, with another between them.
  write_file("g.vcf", absl::StrReplaceAll(vcf_text(), {{"\trs1\t", "\trs1;rs91\t"},
                                                       {"4000\trs3\t", "3000\trs3\t"},
                                                       {"5000\trs4\t", "3000\trs2\t"}}));
  write_file("sets", "m rs90;rs0\nm rs91\nm rs2\n");
  EXPECT_EQ(table("--vcf g.vcf" + rest), expected);
  for (const char* text : {"m\trs0,rs1,rs2\n", "m rs0,rs1,rs2\n", "m, rs0, rs1, rs2\n",
                           ",gene,snp\n0,m,rs0\n1,m,rs1\n2,m,rs2\n"}) {
    write_file("sets", text);
    EXPECT_EQ(table("--vcf g.vcf" + rest), expected) << text;
  }

  for (auto& row : genotypes) {
    const bool is_header = row[0] == "id";
    for (std::string& cell : std::span(row).subspan(1)) cell += is_header ? "_G" : "";
    row.insert(row.begin() + 1, {is_header ? "PAT" : "0", is_header ? "PHENOTYPE" : "-9"});
    row.emplace_back(is_header ? "rs2_HET" : row[9]);
  }
  write_file("sets", "m rs0 rs1_G rs2 rs4\n");
  EXPECT_EQ(table("--genotypes " + write_cells("g.raw", genotypes, " ") + rest), expected);
}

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

TEST_F(SmutInputs, TablesAreIdenticalAtAnyThreadCount) {
  make_cohort(4200);  // enough for one test to be shared among threads
  const std::string arguments =
      "--genotypes g.tsv --mediator " + write_cells("m.tsv", genes) + all_outcomes;
  EXPECT_EQ(table(arguments + " --threads 1"), table(arguments + " --threads 3"));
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

TEST_F(SmutInputs, FiltersChooseTheVariants) {
  const auto count = [&](const std::string& filter) {
    table(basic() + filter);
    return read_results("o.smut.tsv")[0].number("n_snps");
  };
  write_file("list", "rs1\nrs2\n");
  EXPECT_EQ(count("--extract list"), 2);
  EXPECT_EQ(count("--exclude list"), 10);
  EXPECT_EQ(count("--exclude " + write_file("other", "rs99\n")), 12);
  EXPECT_THAT(messages, HasSubstr("--exclude lists no variant"));
  for (std::size_t i = 2; i < genotypes.size(); ++i) genotypes[i][4] = "0.01";
  write_cells("g.tsv", genotypes);
  EXPECT_EQ(count(""), 12);
  EXPECT_EQ(count("--maf 0.05"), 11);
  EXPECT_THAT(messages, HasSubstr("1 by --maf"));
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

TEST_F(SmutInputs, RefusesOptionsThatWouldBeIgnoredAndSetsPastTheLimit) {
  for (const std::string option :
       {"--ties efron", "--count-model poisson", "--offset-col age", "--window-kb 5",
        "--vcf-field GT", "--chr 1", "--case-level yes", "--extract-mediator p.tsv"}) {
    expect_refusal(basic() + option, option.substr(0, option.find(' ')) + " would be ignored");
  }
  const std::string rest = " --pheno p.tsv --outcome-col y --type continuous";
  expect_refusal("--genotypes g.tsv --mediator-col m --approx" + rest, "--approx would be ignored");
  expect_refusal(basic() + "--time-col time --event-col died", "survival takes --time-col");
  expect_refusal(basic() + "--bfile g", "exactly one of");
  expect_refusal("--genotypes g.tsv --mediator-col m,M" + rest, "'m' is given twice");
  expect_refusal(basic() + "--max-set-size 11", "past the limit of 11 variants");
  expect_refusal("--genotypes g.pgen --mediator-col m" + rest, "plink2 --pfile g");

  write_bed(true);
  expect_refusal("--genotypes g.tsv --mediator genes.bed.gz" + rest, "add --sets");
  write_file("far.vcf", absl::StrReplaceAll(vcf_text(), {{"chr", "chr1"}}));
  expect_refusal("--vcf far.vcf --mediator genes.bed.gz" + rest, "genome build");
  write_file("unsorted.vcf", absl::StrReplaceAll(vcf_text(), {{"\t3000\t", "\t30\t"}}));
  expect_refusal("--vcf unsorted.vcf --mediator genes.bed.gz" + rest, "bcftools sort");
}

}  // namespace
}  // namespace mediant::testing
