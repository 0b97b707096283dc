#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "io/plink.hpp"
#include "numeric/random.hpp"
#include "support/text_study.hpp"

// Results do not depend on row order, allele orientation, strand, threads or the panel's format.
namespace mediant::testing {
namespace {

const std::vector<std::string> mediate_tables = {"total.tsv", "mediation.tsv", "mediators.tsv",
                                                 "pooled.tsv"};

std::vector<std::vector<ResultRow>> mediation_results(const std::string& arguments) {
  run_and_read(arguments, "total.tsv");
  std::vector<std::vector<ResultRow>> tables;
  tables.reserve(mediate_tables.size());
  for (const std::string& table : mediate_tables) tables.push_back(read_results("out." + table));
  return tables;
}

// Writes some of the stored panel's variants, in the order given, each turned at random.
void write_panel(const std::string& prefix, const std::vector<VariantIndex>& order,
                 RandomStream& random) {
  const PlinkFiles stored(study_file("panel"));
  OutputFiles outputs;
  PlinkWriter writer(outputs, prefix, stored.samples);
  for (const VariantIndex index : order) {
    Variant variant = stored.variants[index];
    EffectRow turned{.effect_allele = std::string(variant.effect_allele),
                     .other_allele = std::string(variant.other_allele)};
    const bool swapped = random.uniform() < 0.5;
    if (swapped) turned.swap_alleles();
    if (random.uniform() < 0.5) turned.flip_strand();
    std::vector<std::uint8_t> row(packed_size(stored.samples.size()));
    for (std::size_t i = 0; i < stored.samples.size(); ++i) {
      Call call = get_call(stored.genotypes.row(index), i);
      if (swapped && (call == Call::two_copies || call == Call::no_copy))
        call = call == Call::no_copy ? Call::two_copies : Call::no_copy;
      set_call(row.data(), i, call);
    }
    writer.write({variant.id, variant.locus, turned.effect_allele, turned.other_allele}, row);
  }
  outputs.commit();
}

std::string panel_as_vcf() {
  const PlinkFiles stored(study_file("panel"));
  std::string text =
      "##fileformat=VCFv4.2\n##contig=<ID=chr22>\n##FORMAT=<ID=GT,Number=1,Type=String,Description="
      "\"\">\n"
      "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT";
  for (const SampleName& sample : stored.samples) text += '\t' + sample.individual;
  for (VariantIndex index = 0; index < stored.variants.size(); ++index) {
    const Variant v = stored.variants[index];
    text += fmt::format("\nchr22\t{}\t{}\t{}\t{}\t.\t.\t.\tGT", v.locus.position, v.id,
                        v.other_allele, v.effect_allele);
    for (std::size_t i = 0; i < stored.samples.size(); ++i) {
      text += std::array{"\t1|1", "\t./.", "\t0/1",
                         "\t0/0"}[static_cast<int>(get_call(stored.genotypes.row(index), i))];
    }
  }
  return text + '\n';
}

TEST(SummaryInvariance, RowOrderAndAllelesDoNotMatterInAnyFile) {
  const Workspace workspace;
  const auto analyse = [](std::uint64_t seed) {
    RandomStream random(seed);
    for (const std::string name : {"mqtl", "eqtl", "trait1"}) {
      EffectRows rows = scrambled(study_rows(name), seed);
      for (EffectRow& row : rows) {
        if (std::hash<std::string>()(row.id + name) % (seed + 2) == 0) row.flip_strand();
      }
      write_file(name + ".txt", as_plain_table(rows));
    }
    std::vector<VariantIndex> order(3600);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937_64(seed));
    write_panel("panel", order, random);
    return mediation_results(
        "mediate --bfile panel --exposure mqtl.txt --mediator eqtl.txt --outcome trait1.txt "
        "--min-pairs 3");
  };
  const auto expected = analyse(0);
  for (std::uint64_t seed = 1; seed < 4; ++seed) {
    const auto tables = analyse(seed);
    for (std::size_t i = 0; i < tables.size(); ++i) expect_same_rows(tables[i], expected[i], 0);
  }
}

TEST(SummaryInvariance, TablesAreByteIdenticalAtAnyThreadCount) {
  const Workspace workspace;
  const std::string cis = with_panel("mr") + by_mqtl() + on_trait() + study_file("eqtl");
  for (const char* threads : {"1", "2", "5"}) {
    ASSERT_EQ(
        run_mediant(fmt::format("{} --threads {} --out a{}", whole_mediation(), threads, threads))
            .status,
        0);
    ASSERT_EQ(run_mediant(fmt::format("{} --threads {} --out b{}", cis, threads, threads)).status,
              0);
    for (const std::string table :
         {"a.total.tsv", "a.mediation.tsv", "a.mediators.tsv", "a.instruments.tsv", "a.pooled.tsv",
          "a.dropped.tsv.gz", "b.mr.tsv", "b.instruments.tsv"}) {
      EXPECT_TRUE(read_file(table[0] + (threads + table.substr(1))) ==
                  read_file(table[0] + ("1" + table.substr(1))))
          << table;
    }
  }
}

TEST(SummaryInvariance, OutcomesInScratchFilesGiveTheSameResults) {
  const Workspace workspace;
  EXPECT_TRUE(mediation_results(whole_mediation() + "--outcome-memory-mb 0") ==
              mediation_results(whole_mediation()));
}

TEST(SummaryInvariance, ThePanelMayBeSplitOrAVcf) {
  const Workspace workspace;
  const auto expected = mr_estimates(by_mqtl() + on_trait());
  RandomStream random(1);
  std::vector<VariantIndex> half(1800);
  for (const char* prefix : {"part21", "part22"}) {
    std::iota(half.begin(), half.end(), half.back() == 0 ? 1800 : 0);
    write_panel(prefix, half, random);
  }
  write_file("panel.vcf.bgz", panel_as_vcf());
  for (const std::string panel :
       {"--bfile part@ ", "--bfile part22 part21.bed ", "--vcf panel.vcf.bgz "}) {
    expect_same_rows(run_and_read("mr " + panel + by_mqtl() + on_trait(), "mr.tsv"), expected, 0);
  }
}

TEST(SummaryInvariance, KeepingSomeSamplesEqualsRemovingTheRest) {
  const Workspace workspace;
  std::string kept;
  std::string removed;
  for (int i = 0; i < 403; ++i)
    i % 5 == 0 ? removed += fmt::format("I{}\n", i) : kept += fmt::format("F{0} I{0}\n", i);
  const auto expected = mr_estimates(by_mqtl() + on_trait() + "--keep " + write_file("kept", kept));
  expect_same_rows(
      mr_estimates(by_mqtl() + on_trait() + "--remove " + write_file("removed", removed)), expected,
      0);
  EXPECT_NE(expected, mr_estimates(by_mqtl() + on_trait()));
}

}  // namespace
}  // namespace mediant::testing
