#include "smut_inputs.hpp"

// Genotypes, sets of variants, and options.
namespace mediant::testing {
namespace {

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

TEST_F(SmutInputs, TablesAreIdenticalAtAnyThreadCount) {
  make_cohort(4200);  // enough for one test to be shared among threads
  const std::string arguments =
      "--genotypes g.tsv --mediator " + write_cells("m.tsv", genes) + all_outcomes;
  EXPECT_EQ(table(arguments + " --threads 1"), table(arguments + " --threads 3"));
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
