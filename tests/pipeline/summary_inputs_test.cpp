#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "io/plink.hpp"
#include "numeric/random.hpp"
#include "support/gwas_text.hpp"

// What users bring as summary statistics: the clean file's result, a counted drop, or a refusal.
namespace mediant::testing {
namespace {

using ::testing::HasSubstr;

void copy_stored(const std::string& name, const std::vector<std::string>& extensions) {
  for (const std::string& extension : extensions)
    write_file(name + extension, read_file(study_file(name + extension)));
}

// The strongest probe's row, which has its lead variant.
ResultRow strongest_row() {
  auto rows = run_and_read(with_panel("mr") + by_mqtl() + on_trait(), "mr.tsv");
  std::erase_if(rows, [](const ResultRow& row) { return row.at("lead_variant_lost") != "NA"; });
  return *std::ranges::max_element(rows, {},
                                   [](const ResultRow& row) { return row.number("n_snps"); });
}

TEST(SummaryInputs, AGwasOnAnotherBuildIsMatchedByIdAlone) {
  const Workspace workspace;
  expect_clean_result(as_text(study_rows("trait1"), "rsid chr pos ea oa eaf z n",
                              "{id} 22 {moved} {ea} {oa} {f} {z} {n}"));
  EXPECT_THAT(
      run_mediant(with_panel("mr") + by_mqtl() + "--outcome trait1.txt --quiet --out o").messages,
      HasSubstr("genome builds"));
}

TEST(SummaryInputs, OfRepeatedIdsTheRowWhoseAllelesMatchIsKept) {
  const Workspace workspace;
  expect_clean_result(as_text(study_rows("trait1"), ma_header,
                              "{id} {ea} GG 0.5 9 1 0 9\n" + ma_pattern + "\n" + ma_pattern));
}

TEST(SummaryInputs, EachKindOfBadRowIsDroppedAndAccountedFor) {
  const Workspace workspace;
  const ResultRow probe = strongest_row();
  EffectRows rest = study_rows("trait1");
  const EffectRows lead = {*std::ranges::find(rest, probe.at("lead_variant"), &EffectRow::id)};
  std::erase_if(rest, [&](const EffectRow& row) { return row.id == lead[0].id; });
  const std::string without = as_text(rest, ma_header, ma_pattern);
  const auto expected = mr_estimates(against(without));

  for (const auto& [reason, pattern] : std::vector<std::pair<std::string, std::string>>{
           {"absent", ""},
           {"missing_effect", "{id} {ea} {oa} {f} NA {se} {p} {n}"},
           {"missing_effect", "{id} {ea} {oa} {f} . {se} {p} {n}"},
           {"missing_effect", "{id} {ea} {oa} {f} inf {se} {p} {n}"},
           {"missing_effect", "{id} {ea} {oa} {f} {beta} nan {p} {n}"},
           {"invalid_se", "{id} {ea} {oa} {f} {beta} 0 {p} {n}"},
           {"invalid_se", "{id} {ea} {oa} {f} {beta} -{se} {p} {n}"},
           {"missing_n", "{id} {ea} {oa} {f} {beta} {se} {p} NA"},
           {"allele_mismatch", "{id} {ea} {ea}T {f} {beta} {se} {p} {n}"},
           {"frequency_mismatch", "{id} {ea} {oa} 0.9999 {beta} {se} {p} {n}"},
           {"conflicting_rows", ma_pattern + "\n{id} {ea} {oa} {f} 1 {se} {p} {n}"}}) {
    SCOPED_TRACE(pattern);
    expect_same_rows(mr_estimates(against(without + as_text(lead, "", pattern))), expected, 0);
    const auto dropped = read_results("out.dropped.tsv.gz");
    const auto row = std::ranges::find_if(
        dropped, [&](const ResultRow& r) { return r.at("variant") == lead[0].id; });
    ASSERT_NE(row, dropped.end());
    EXPECT_EQ(row->at("data_set") + " " + row->at("reason"), "trait1 " + reason);
    EXPECT_THAT(row->at("lead_of"), HasSubstr(probe.at("exposure")));
    EXPECT_THAT(read_file("out.log"),
                ::testing::AllOf(HasSubstr(reason), HasSubstr("lost their lead variant")));
    EXPECT_THAT(read_file("out.mr.tsv"), HasSubstr(lead[0].id + "\t" + reason));
  }
}

TEST(SummaryInputs, VariantsThatThePanelCannotServeAreAccountedFor) {
  const Workspace workspace;
  const std::string lead = strongest_row().at("lead_variant");
  const std::size_t index = std::stoul(lead.substr(2)) - 1;
  const auto reason_given = [&](const std::string& flags) {
    for (const ResultRow& row :
         run_and_read("mr --bfile panel " + by_mqtl() + on_trait() + flags, "dropped.tsv.gz")) {
      if (row.at("variant") == lead) return row.at("reason");
    }
    return std::string("kept");
  };
  copy_stored("panel", {".bed", ".bim", ".fam"});
  EXPECT_EQ(reason_given(""), "kept");
  EXPECT_EQ(reason_given("--maf 0.5"), "below_maf");
  EXPECT_EQ(reason_given("--exclude " + write_file("list", lead + "\n")), "excluded");
  write_file("panel.bed", read_file("panel.bed")
                              .replace(3 + index * packed_size(403), 100, 100, '\x55')
                              .replace(3 + index * packed_size(403) + 100, 1, 1, '\0'));
  EXPECT_EQ(reason_given(""), "monomorphic");
  write_file("panel.bim",
             absl::StrReplaceAll(read_file("panel.bim"), {{"22\t" + lead + "\t", "21\tother\t"}}));
  EXPECT_EQ(reason_given(""), "not_in_panel");
}

TEST(SummaryInputs, AMediatorsInstrumentThatIsLostInTheExposureIsAccountedFor) {
  const Workspace workspace;
  const std::string command =
      with_panel("mediate") + on_trait() + "--exposure blood.mqtl --mediator blood.eqtl";
  EffectRows rows = study_rows("mqtl");
  write_file("blood.mqtl", as_plain_table(rows));
  write_file("blood.eqtl", as_plain_table(study_rows("eqtl")));
  const auto instruments = run_and_read(command, "instruments.tsv");
  const auto is_unreported = [&](const ResultRow& row) {
    return std::ranges::count(rows, row.at("variant"), &EffectRow::id) == 0;
  };
  const auto unreported = std::ranges::find_if(instruments, is_unreported);
  ASSERT_NE(unreported, instruments.end());

  const EffectRows of_genes = study_rows("eqtl");
  EffectRow odd = *std::ranges::find(of_genes, unreported->at("variant"), &EffectRow::id);
  odd.feature = rows[0].feature;
  odd.feature_position = rows[0].feature_position;
  odd.z = 0.1;
  odd.frequency += odd.frequency < 0.5 ? 0.3 : -0.3;
  rows.push_back(odd);
  write_file("blood.mqtl", as_plain_table(rows));
  const ResultRow lost =
      rows_with(run_and_read(command, "dropped.tsv.gz"), "variant", odd.id).at(0);
  EXPECT_EQ(lost.at("data_set") + " " + lost.at("reason") + " " + lost.at("candidate_in"),
            "blood_exposure frequency_mismatch blood_mediator");
}

TEST(SummaryInputs, PalindromesCanBeKeptWhereFrequencyTellsTheStrand) {
  const Workspace workspace;
  EffectRows rows = study_rows("trait1");
  const auto expected = mr_estimates(against(as_plain_table(rows)) + " --keep-palindromic");
  for (EffectRow& row : rows) row.flip_strand();
  expect_same_rows(
      mr_estimates(against(as_plain_table(scrambled(rows, 4))) + " --keep-palindromic"), expected,
      1e-7);
  EXPECT_NE(expected, mr_estimates(against(as_plain_table(rows))));
}

TEST(SummaryInputs, AnUnusableExposureEffectIsNotTakenAsUnreported) {
  const Workspace workspace;
  const std::string clean = as_plain_table(study_rows("mqtl"));
  const std::string command =
      with_panel("mediate") + on_trait() + "--mediator " + study_file("eqtl") + " --exposure ";
  const auto zero_filled = [&](const std::string& text) {
    auto instruments = run_and_read(command + write_file("mqtl.txt", text), "instruments.tsv");
    std::erase_if(instruments,
                  [](const ResultRow& row) { return row.at("exposure_reported") == "1"; });
    return instruments;
  };
  const ResultRow filled = zero_filled(clean).at(0);
  const auto line = [&](const std::string& other_allele, const char* z) {
    return fmt::format("{} 22 {} {} {} NA {} 30000 {} 22 NA\n", filled.at("variant"),
                       filled.at("pos"), filled.at("effect_allele"), other_allele, z,
                       filled.at("exposure"));
  };
  const std::string& other = filled.at("other_allele");
  for (const std::string& added :
       {line("GGG", "1"), line(other, "1") + line(other, "2"), line(other, "NA")}) {
    for (const ResultRow& row : zero_filled(clean + added)) {
      EXPECT_FALSE(row.at("variant") == filled.at("variant") &&
                   row.at("exposure") == filled.at("exposure"))
          << added;
    }
  }
  EXPECT_THAT(read_file("out.log"), HasSubstr("1 variants of mqtl lack a usable effect"));
}

TEST(SummaryInputs, ColumnsGivenForOneFileDoNotTurnAnother) {
  const Workspace workspace;
  const EffectRows rows = study_rows("trait1");
  write_file("munged.txt",
             as_text(rows, "SNP CHR BP A1 A2 Z N", "{id} 22 {pos} {oa} {ea} {z} {n}"));
  write_file("ldsc.txt", as_text(rows, "SNP A1 A2 Z N", "{id} {ea} {oa} {z} {n}"));
  expect_refusal(with_panel("mr") + by_mqtl() +
                     "--outcome munged.txt ldsc.txt --columns effect_allele=A2,other_allele=A1",
                 {"ldsc.txt", "--outcome-list"});
  const auto results = mr_estimates(
      by_mqtl() + "--outcome-list " +
      write_file("list",
                 "path\tcolumns\nmunged.txt\teffect_allele=A2,other_allele=A1\nldsc.txt\tNA\n"));
  ASSERT_EQ(results.size(), 600);
  for (std::size_t i = 0; i < results.size(); i += 2)
    EXPECT_EQ(results[i].at("beta"), results[i + 1].at("beta"));
}

TEST(SummaryInputs, RowsAboutSeveralFeaturesAreNotTakenForOneTrait) {
  const Workspace workspace;
  write_file("genes.txt", as_text(study_rows("eqtl"), "rsid ea oa z n gene",
                                  "{id} {ea} {oa} {z} {n} {feature}"));
  expect_refusal(with_panel("mr") + on_trait() + "--exposure genes.txt", {"feature=COLUMN"});
  expect_refusal(with_panel("mr") + by_mqtl() + "--outcome genes.txt", {"feature=COLUMN"});
  expect_clean_result(
      as_text(study_rows("trait1"), ma_header + " gene_id", ma_pattern + " nearest"));
}

TEST(SummaryInputs, AmbiguousOrIncompleteHeadersAreRefused) {
  const Workspace workspace;
  const EffectRows rows = study_rows("trait1");
  const auto refused = [&](const std::string& header, const std::string& pattern,
                           const std::vector<std::string>& words) {
    expect_refusal(with_panel("mr") + against(as_text(rows, header, pattern)), words);
  };
  refused("SNP Allele1 Allele2 freq b se p N", ma_pattern,
          {"trait1.txt", "Allele1 or Allele2", "--columns"});
  refused("SNP REF ALT freq b se p N", ma_pattern, {"ALT or REF"});
  refused("SNP CHR BP A1 A2 FRQ BETA SE P N", "{id} 22 {pos} {oa} {ea} {f} {beta} {se} {p} {n}",
          {"A1 or A2"});
  refused("SNP A1 A2 freq size se p N", ma_pattern, {"beta=COLUMN"});
  refused("SNP A1 A2 freq b se p", "{id} {ea} {oa} {f} {beta} {se} {p}",
          {"N is unknown", "--outcome-n"});
  refused(ma_header, "{id} {ea} {oa} {f} {beta} {se} {p} NA", {"N is unknown"});
  refused(ma_header, "{id} {ea} {oa} {f} {se} {beta} {p} {n}", {"swapped"});
  refused(ma_header, "{id} {ea} {oa} {f} {ratio} {se} {p} {n}", {"odds ratios"});
  refused("SNP,A1,A2,freq,b,se,p,N", "{id},{ea},{oa},0,3,0,1,0,2,0,6,{n}", {"decimal commas"});
  refused(ma_header, "{id} {ea} {oa} {f} NA NA NA {n}", {"no usable effect", "missing_effect"});
  refused(ma_header, "{id} {ea} {oa} {f} {beta} {se} {p} 340.000", {"thousands separator"});
  refused(ma_header, "", {"trait1.txt", "no rows"});
}

TEST(SummaryInputs, DataThatDoNotFitThePanelAreRefused) {
  const Workspace workspace;
  EffectRows rows = scrambled(study_rows("trait1"), 5);
  const auto refused = [&](const std::string& header, const std::string& pattern,
                           const std::vector<std::string>& words) {
    expect_refusal(with_panel("mr") + against(as_text(rows, header, pattern)), words);
  };
  refused(ma_header, "x" + ma_pattern, {"shares only 0", "xrs", "the panel has rs1 ("});
  refused("chr pos ea oa z n", "22 {moved} {ea} {oa} {z} {n}", {"shares only", "genome build"});
  refused(ma_header, "{id} {ea} {oa} {maf} {beta} {se} {p} {n}",
          {"trait1.txt and", "panel", "MAF"});
  refused(ma_header, "{id} {ea} {oa} {other_f} {beta} {se} {p} {n}", {"flip"});
  RandomStream random(6);
  for (EffectRow& row : rows) row.frequency = 0.01 + 0.98 * random.uniform();
  refused(ma_header, ma_pattern, {"ancestry"});

  EffectRows qtl = study_rows("mqtl");
  for (EffectRow& row : qtl) row.position += 123456;
  expect_refusal(
      with_panel("mr") + on_trait() + "--exposure " + write_file("qtl.txt", as_plain_table(qtl)),
      {"genome builds"});
}

TEST(SummaryInputs, DamagedFilesAreRefused) {
  const Workspace workspace;
  const std::string command = "mr --bfile panel --exposure mqtl --outcome trait1.ma.gz";
  const auto restore = [] {
    copy_stored("panel", {".bed", ".bim", ".fam"});
    copy_stored("mqtl", {".besd", ".esi", ".epi"});
    copy_stored("trait1", {".ma.gz"});
  };
  for (const std::string name : {"panel.bed", "panel.bim", "panel.fam", "mqtl.besd", "mqtl.esi",
                                 "mqtl.epi", "trait1.ma.gz"}) {
    const std::string whole = read_file(study_file(name));
    const std::size_t last_line = whole.rfind('\n', whole.size() - 2) + 1;
    for (const std::size_t size : {std::size_t{0}, std::size_t{2}, whole.size() / 2, last_line}) {
      SCOPED_TRACE(name + " cut to " + std::to_string(size));
      restore();
      std::filesystem::copy_file(study_file(name), name,
                                 std::filesystem::copy_options::overwrite_existing);
      std::filesystem::resize_file(name, size);
      expect_refusal(command, {name.substr(0, 5)});
    }
  }
  expect_refusal(with_panel("mr") + by_mqtl() + "--outcome .", {"directory"});
  expect_refusal(with_panel("mr") + on_trait() + "--exposure nowhere", {"nowhere: cannot open"});
}

TEST(SummaryInputs, AMistypedPathIsReportedBeforeAnyDataSetIsRead) {
  const Workspace workspace;
  write_file("empty.ma", "");
  expect_refusal(with_panel("mr") + by_mqtl() + "--outcome empty.ma nowhere.ma",
                 {"nowhere.ma: cannot open"});
}

TEST(SummaryInputs, UnreadFormatsAreGivenTheCommandThatConvertsThem) {
  const Workspace workspace;
  write_file("a.pgen", "x");
  write_file("b.bgen", "x");
  expect_refusal("mr --bfile a " + by_mqtl() + on_trait(), {"plink2 --pfile a"});
  expect_refusal("mr --bfile b.bgen " + by_mqtl() + on_trait(), {"plink2 --bgen b.bgen"});
  expect_refusal(
      with_panel("mr") + on_trait() + "--exposure " + write_file("c.parquet", {"PAR1\0\0", 6}),
      {"duckdb"});
}

TEST(SummaryInputs, OptionsThatWouldBeIgnoredAreRefused) {
  const Workspace workspace;
  const std::string command = with_panel("mr") + by_mqtl() + on_trait();
  expect_refusal(command + "--columns beta=nothing", {"--columns", "ignored"});
  expect_refusal(command + "--columns slope=b", {"ROLE"});
  expect_refusal(command + "--palindromic-maf 0.3", {"--keep-palindromic"});
  expect_refusal(command + "--exposure-variants " + study_file("panel.bim"),
                 {"--exposure-variants"});
  expect_refusal(command + "--extract-mediator " + write_file("genes", "a\n"),
                 {"--extract-mediator"});
  expect_refusal(command + "--p-mediator 0.1", {"--p-mediator"});
  expect_refusal(command + "--outcome-scale per-allele", {"--outcome-scale"});
  expect_refusal(command + "--mediator-window-kb 5", {"--mediator-window-kb"});
  expect_refusal(command + "--r2 nan", {"--r2"});
  expect_refusal(command + study_file("trait1.ma.gz"), {"two outcomes are called 'trait1'"});
}

}  // namespace
}  // namespace mediant::testing
