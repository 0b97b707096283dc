#include "io/table_writer.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <numbers>

#include "io/error.hpp"
#include "support/workspace.hpp"

namespace mediant::testing {
namespace {

std::string cell(const auto& value) {
  std::string text;
  Record(text, Record::Part::values)("name", value);
  text.pop_back();
  return text;
}

TEST(Record, WritesNumbersAndMissingValues) {
  EXPECT_EQ(cell(1.0 / 3), "0.33333333");
  EXPECT_EQ(cell(-0.0), "0");
  EXPECT_EQ(cell(missing), "NA");
  EXPECT_EQ(cell(std::optional<int>()), "NA");
  EXPECT_EQ(cell(true), "1");
  EXPECT_EQ(cell(PValue()), "NA");
}

TEST(Record, WritesTinyProbabilitiesInFull) {
  EXPECT_EQ(cell(PValue{std::log(3.1) - 412 * std::numbers::ln10}), "3.1e-412");
  EXPECT_EQ(cell(PValue{-500 * std::numbers::ln10 - 1e-10}), "1e-500");
  EXPECT_EQ(cell(PValue{std::log(0.05)}), "0.05");
}

TEST(Record, KeepsNamesAsText) {
  EXPECT_EQ(cell("a\t\"b\""), "\"a\t\"\"b\"\"\"");
  EXPECT_EQ(cell("=SUM(A1)"), "'=SUM(A1)");
  EXPECT_EQ(unguarded(cell("=SUM(A1)")), "=SUM(A1)");
  EXPECT_EQ(cell("-"), "-");
  EXPECT_EQ(cell("-1.5"), "-1.5");
}

TEST(OutputFiles, EarlierResultsStayUntilTheCommit) {
  const Workspace workspace;
  write_file("result.tsv", "old");
  OutputFiles().open("result.tsv").write("abandoned");
  EXPECT_EQ(read_file("result.tsv"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("."), {}), 1);

  OutputFiles outputs;
  outputs.open("result.tsv").write("new");
  EXPECT_EQ(read_file("result.tsv"), "old");
  outputs.commit();
  EXPECT_EQ(read_file("result.tsv"), "new");
}

TEST(OutputFiles, NeverReplaceAnInput) {
  const Workspace workspace;
  OutputFiles outputs;
  outputs.protect(write_file("data.tsv", "precious"));
  EXPECT_THROW(outputs.open("./data.tsv"), InputError);
}

}  // namespace
}  // namespace mediant::testing
