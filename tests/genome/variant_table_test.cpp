#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "genome/id_filter.hpp"
#include "genome/id_index.hpp"

namespace mediant::testing {
namespace {

using ::testing::UnorderedElementsAre;

TEST(VariantTable, KeepsTextOfAnyLength) {
  for (const std::size_t id_length : {0, 3, 254, 255, 256, 70'000}) {
    for (const std::size_t allele_length : {1, 254, 255, 256, 70'000}) {
      const std::string id(id_length, 'i');
      const std::string allele(allele_length, 'a');
      const Variant last{"rs2", {2, 3}, "C", "T"};
      VariantTable part;
      part.push_back({id, {1, 2}, allele, "g"});
      part.push_back(last);
      VariantTable table = part;
      table.append(part);
      table.swap_alleles(2);
      ASSERT_EQ(table[0], (Variant{id, {1, 2}, allele, "g"}));
      table.capitalise_alleles();
      ASSERT_EQ(table[2], (Variant{id, {1, 2}, "G", std::string(allele_length, 'A')}));
      ASSERT_EQ(table[3], last);
    }
  }
}

TEST(IdIndex, FindsAVariantByAnyOfItsIds) {
  VariantTable table;
  for (const char* id : {"rs1;rs2", "rs2", "rs3", "rs1;rs2", "rs4;.;rs4", "1;77;A;G", "DEL"})
    table.push_back({.id = id});
  const IdIndex index(table);
  EXPECT_THAT(index.find("rs1"), UnorderedElementsAre(0, 3));
  EXPECT_THAT(index.find("rs2"), UnorderedElementsAre(1));
  EXPECT_THAT(index.find("rs1;rs2"), UnorderedElementsAre(0, 3));
  EXPECT_THAT(index.find("rs2;rs1"), UnorderedElementsAre(0, 1, 3));
  EXPECT_THAT(index.find("rs9;rs3"), UnorderedElementsAre(2));
  EXPECT_THAT(index.find("rs4"), UnorderedElementsAre(4));
  for (const char* id : {".", "rs", "rs9;.", ";", "77", "2;77;A;G", "rs9;DEL"})
    EXPECT_TRUE(index.find(id).empty()) << id;

  const IdFilter filter(table);
  for (const char* id : {"rs1", "rs4", "rs9;rs3", "rs1;rs2"})
    EXPECT_TRUE(filter.may_have(id)) << id;
}

}  // namespace
}  // namespace mediant::testing
