#include "io/vcf_genotypes.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <htslib/vcf.h>

#include <filesystem>

#include "io/error.hpp"
#include "support/workspace.hpp"

namespace mediant::testing {
namespace {

using ::testing::ElementsAre;
using Field = VcfGenotypes::Field;

const std::string three_sample_vcf =
    "##fileformat=VCFv4.2\n##contig=<ID=chr1>\n##contig=<ID=chrX>\n"
    "##FORMAT=<ID=GT,Number=1,Type=String,Description=\"\">\n"
    "##FORMAT=<ID=DS,Number=A,Type=Float,Description=\"\">\n"
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\tc\n"
    "chr1\t10\trs1\tAAAA\tC\t.\t.\t.\tGT:DS\t0/0:0.25\t0|1:.\t1/1:1.5\n"
    "chr1\t12\trs2\tA\tC,G\t.\t.\t.\tGT\t1/2\t./.\t2/2\n"
    "chr1\t30\trs3\tA\t.\t.\t.\t.\tGT\t0/0\t0/0\t0/0\n"
    "chrX\t5\t.\tA\tT\t.\t.\t.\tGT\t1\t0/1\t0\n";

std::vector<std::string> describe_variants(VcfGenotypes& file, Field field = Field::ds_or_gt) {
  std::vector<std::string> lines;
  std::vector<float> dosages(3);
  while (file.next()) {
    const Variant variant = file.variant();
    file.read_dosages(field, dosages);
    lines.push_back(fmt::format("{} {}:{} {} {}", variant.id, variant.locus.chromosome,
                                variant.locus.position, variant.effect_allele,
                                fmt::join(dosages, ",")));
  }
  return lines;
}

std::string write_as_bcf(const std::string& vcf_path) {
  htsFile* in = hts_open(vcf_path.c_str(), "r");
  htsFile* out = hts_open("g.bcf", "wb");
  bcf_hdr_t* header = bcf_hdr_read(in);
  bcf1_t* record = bcf_init();
  EXPECT_EQ(bcf_hdr_write(out, header), 0);
  while (bcf_read(in, header, record) == 0) EXPECT_EQ(bcf_write(out, header, record), 0);
  bcf_destroy(record);
  bcf_hdr_destroy(header);
  hts_close(in);
  hts_close(out);
  return "g.bcf";
}

TEST(VcfGenotypes, SplitsSitesAndPrefersDosagesInEveryEncoding) {
  const Workspace workspace;
  for (const std::string& path :
       {write_file("g.vcf", three_sample_vcf + "\n"), write_file("g.vcf.gz", three_sample_vcf),
        write_as_bcf(write_file("g.vcf.bgz", three_sample_vcf))}) {
    VcfGenotypes file(path);
    EXPECT_THAT(describe_variants(file), ElementsAre("rs1 1:10 C 0.25,1,1.5", "rs2 1:12 C 1,nan,0",
                                                     "rs2 1:12 G 1,nan,2", " 23:5 T 2,1,0"));
  }
}

TEST(VcfGenotypes, CallsStandInForAbsentDosagesAndHaploidOnesCountTwice) {
  const Workspace workspace;
  const std::string path =
      write_file("g.vcf", three_sample_vcf.substr(0, three_sample_vcf.find("chr1\t10")) +
                              "chr1\t1\ta\tA\tC\t.\t.\t.\tGT:DS\t1/1\t./.\t0/1:0.75\n"
                              "chrX\t1\tb\tA\tC\t.\t.\t.\tGT:DS\t1:0.75\t0/1:0.75\t1\n"
                              "chrX\t2\tc\tA\tC\t.\t.\t.\tGT:DS\t1:1.75\t0/1:0.75\t0:0.25\n");
  VcfGenotypes either(path);
  EXPECT_THAT(describe_variants(either),
              ElementsAre("a 1:1 C 2,nan,0.75", "b 23:1 C 1.5,0.75,2", "c 23:2 C 1.75,0.75,0.25"));
  VcfGenotypes only(path);
  EXPECT_EQ(describe_variants(only, Field::ds)[0], "a 1:1 C nan,nan,0.75");
}

TEST(VcfGenotypes, PacksTheHardCallsOfSelectedSamples) {
  const Workspace workspace;
  VcfGenotypes file(write_file("g.vcf", three_sample_vcf));
  file.select_samples({2, 1});
  ASSERT_TRUE(file.next());
  std::uint8_t row = 0;
  file.read_calls(&row);
  EXPECT_EQ(get_call(&row, 0), Call::two_copies);
  EXPECT_EQ(get_call(&row, 1), Call::one_copy);
}

TEST(VcfGenotypes, AnIndexGivesEachVariantOfTheRegionsOnce) {
  const Workspace workspace;
  for (const std::string& path :
       {write_file("g.vcf.bgz", three_sample_vcf), write_as_bcf("g.vcf.bgz")}) {
    EXPECT_FALSE(VcfGenotypes(path).restrict_to({{1, 1, 10}}));
    ASSERT_EQ(bcf_index_build(path.c_str(), path.ends_with(".bcf") ? 14 : 0), 0);
    VcfGenotypes file(path);
    ASSERT_TRUE(file.restrict_to({{23, 1, 9}, {1, 1, 10}, {1, 11, 11}, {23, 2, 7}, {7, 1, 99}}));
    EXPECT_THAT(describe_variants(file, Field::gt),
                ElementsAre("rs1 1:10 C 0,1,2", " 23:5 T 2,1,0"));
  }
}

TEST(VcfGenotypes, ABcfMayHaveGapsInItsNumberingOfContigs) {
  const Workspace workspace;
  std::string text = three_sample_vcf;
  text.replace(text.find("chr1>"), 5, "chr1,IDX=1>");
  text.replace(text.find("chrX>"), 5, "chrX,IDX=3>");
  const std::string path = write_as_bcf(write_file("g.vcf", text));
  ASSERT_EQ(bcf_index_build(path.c_str(), 14), 0);
  VcfGenotypes file(path);
  ASSERT_TRUE(file.restrict_to({{23, 1, 9}}));
  EXPECT_THAT(describe_variants(file), ElementsAre(" 23:5 T 2,1,0"));
}

TEST(VcfGenotypes, RefusesWhatIsNotAWholeFile) {
  const Workspace workspace;
  write_file("cut.bgz", three_sample_vcf);
  std::filesystem::resize_file("cut.bgz", std::filesystem::file_size("cut.bgz") - 28);
  write_file("cut.gz", three_sample_vcf);
  std::filesystem::resize_file("cut.gz", std::filesystem::file_size("cut.gz") - 20);
  for (const std::string& path :
       {std::string("cut.bgz"), std::string("cut.gz"), write_file("empty.vcf", ""),
        write_file("table.vcf", "id\trs1\na\t1\n"),
        write_file("short.vcf", three_sample_vcf + "chrX\t9\t.\tA\tT\t.\t.\t.\tGT\t1\n"),
        write_file("sites.vcf", three_sample_vcf + "chrX\t9\t.\tA\tT\n")}) {
    const auto read_all = [&] {
      VcfGenotypes file(path);
      describe_variants(file);
    };
    EXPECT_THAT(read_all, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(path)));
  }
}

}  // namespace
}  // namespace mediant::testing
