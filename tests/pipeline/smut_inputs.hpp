#pragma once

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

using ::testing::HasSubstr;
using Cells = std::vector<std::vector<std::string>>;

inline std::string write_cells(const std::string& name, const Cells& cells,
                               const char* delimiter = "\t") {
  std::string text;
  for (const auto& row : cells) text += absl::StrJoin(row, delimiter) + '\n';
  return write_file(name, text);
}

inline Cells transposed_cells(const Cells& cells) {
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

}  // namespace mediant::testing
