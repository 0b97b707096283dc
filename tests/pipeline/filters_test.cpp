#include "pipeline/study/filters.hpp"

#include <gmock/gmock.h>

#include "io/error.hpp"
#include "pipeline/study/feature_list.hpp"
#include "support/workspace.hpp"

namespace mediant::testing {
namespace {

TEST(Filters, ListsNameSamplesAsTablesDo) {
  using ::testing::ElementsAre;
  const Workspace workspace;
  const std::vector<SampleName> of_plink = {{"f", "a"}, {"g", "a"}, {"g", "b"}};
  const std::vector<SampleName> of_vcf = {{"", "f_a"}, {"", "g_a"}, {"", "b"}};
  const std::string list = write_file("list", "FID IID\ng a\ng b\nh c\n");
  for (const auto& samples : {of_plink, of_vcf}) {
    EXPECT_THAT(filter_samples(samples, {.keep = list}), ElementsAre(1, 2));
    EXPECT_THAT(filter_samples(samples, {.remove = list}), ElementsAre(0));
    EXPECT_THAT(filter_samples(samples, {.keep = write_file("one", "b\ng_a\n")}),
                ElementsAre(1, 2));
    for (const char* text : {"#IID\tSEX\nb\t1\n", "sex,IID\n1,b\n", ",V1,V2\n7,g,b\n",
                             "V1 V2\n7 g b\n", "g;b\nc\n", "family subject sample\ng b blood\n"})
      EXPECT_THAT(filter_samples(samples, {.keep = write_file("other", text)}), ElementsAre(2))
          << text;
  }
  EXPECT_THAT(
      [&] {
        filter_samples(of_vcf,
                       {.keep = write_file("gaps", "note,site,IID,age\n,,g_a,1\nx,y,b,1\n")});
      },
      ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("IDs first")));
  EXPECT_THAT([&] { filter_samples(of_plink, {.keep = write_file("shared", "a\n")}); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("several families")));
}

TEST(Filters, NumericIdsAreToldFromRowNumbersAndValues) {
  const Workspace workspace;
  for (const std::string family : {"", "0", "own"}) {
    std::vector<SampleName> samples(50);
    for (int id = 0; id < 50; ++id)
      samples[id] = {family == "own" ? std::to_string(id) : family, std::to_string(id)};
    const auto kept = [&](const char* text) {
      return filter_samples(samples, {.keep = write_file("list", text)});
    };
    for (const char* text :
         {"IID\tage\n7\t30\n9\t41\n", "IID twin\n7 8\n99 10\n9 11\n", "\t0\n0\t7\n1\t9\n",
          "1 7\n2 9\n", ",x\n3,7\n20,9\n", ",bmi\n7,21.5\n9,30.1\n", "7 7\n9 9\n",
          "Sample ID,Reason for the exclusion\n7,sex\n9,call rate\n",
          "subject bmi\n7 21.5\n9 30.1\n"})
      EXPECT_THAT(kept(text), ::testing::ElementsAre(7, 9)) << text << family;
    EXPECT_THAT([&] { kept(",age\n7,30\n9,41\n"); },
                ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("row numbers")));
    for (const char* text : {"1 1 2\n2 2 2\n3 3 1\n", "#FID IID SEX\n1 1 2\n2 2 2\n3 3 1\n"})
      EXPECT_THAT(kept(text), ::testing::ElementsAre(1, 2, 3)) << text << family;
    if (family == "own") {
      EXPECT_THAT(kept(",family,person\n6,7,7\n8,9,9\n"), ::testing::ElementsAre(7, 9));
      continue;
    }
    EXPECT_THAT([&] { kept("subject age\n7 30\n9 41\n"); },
                ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("either")));
  }
  const std::vector<SampleName> pedigrees = {{"1", "1"}, {"1", "2"}, {"2", "1"}, {"2", "2"}};
  EXPECT_THAT(filter_samples(pedigrees, {.keep = write_file("list", "1 2\n2 1\n")}),
              ::testing::ElementsAre(1, 2));
}

TEST(Filters, AVariantWithSeveralIdsIsListedByAnyOrByAll) {
  const Workspace workspace;
  const std::string list = write_file("list", "rs7\nrs2\nrs3;rs4\n");
  const VariantFilter extract({.extract = list});
  const VariantFilter exclude({.exclude = list});
  for (const auto& [id, is_listed] : std::map<std::string_view, bool>{{"rs2", true},
                                                                      {"rs1;rs2", true},
                                                                      {"rs2;rs1", true},
                                                                      {"rs3;rs4", true},
                                                                      {"rs1;rs22", false}}) {
    EXPECT_EQ(extract.allows(Variant{.id = id}), is_listed) << id;
    EXPECT_EQ(exclude.allows(Variant{.id = id}), !is_listed) << id;
  }
}

TEST(Filters, AListOfIdsMeansTheSameInAnyOrder) {
  const Workspace workspace;
  for (const char* text : {"rs1;rs2;DEL\nrs7\n", "rs7\nrs1;rs2;DEL\n", "rs7\nrs1,rs2\n"}) {
    const VariantFilter extract({.extract = write_file("list", text)});
    for (const char* id : {"rs1", "rs2;rs1", "rs9; rs2", "rs7"})
      EXPECT_TRUE(extract.allows(Variant{.id = id})) << id << " in " << text;
    EXPECT_FALSE(extract.allows(Variant{.id = "rs9;DEL"})) << text;
  }
}

TEST(Filters, FeaturesAreListedByTheLongestName) {
  const Workspace workspace;
  const std::vector<Feature> features = {
      {"a", "IL-6"}, {"b", "IL-6 receptor"}, {"c", "1,25-D_level"}, {"1", ""}, {"e", ""}};
  for (const auto& [text, expected] : std::map<std::string, std::vector<bool>>{
           {"IL-6 receptor\ne\n", {false, true, false, false, true}},
           {"1,25-D level\nIL-6\n", {true, false, true, false, false}},
           {"a e\nunknown\n1\n", {true, false, false, true, true}},
           {"\"\",\"x\"\n\"1\",\"a\"\n\"2\",\"b\"\n", {true, true, false, false, false}},
           {"\"x\"\n\"1\" \"a\"\n", {true, false, false, false, false}},
           {"1 e\n2 a\n", {true, false, false, false, true}},
           {",logFC,gene\n1,0.5,A1BG\n9,-1.2,NAT1\n", {false, false, false, true, false}},
           {",0\n1,a\n9,e\n", {true, false, false, false, true}}}) {
    EXPECT_EQ(FeatureList(write_file("list", text)).choose(features, nullptr), expected) << text;
  }
}

}  // namespace
}  // namespace mediant::testing
