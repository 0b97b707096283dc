#include "support/workspace.hpp"

#include <absl/strings/str_split.h>
#include <gtest/gtest.h>
#include <htslib/bgzf.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "cli/command_line.hpp"
#include "io/table_reader.hpp"

namespace mediant::testing {

namespace fs = std::filesystem;

std::string test_data(std::string_view name) {
  return MEDIANT_TEST_DATA "/" + std::string(name);
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

double ResultRow::number(const std::string& column) const {
  return parse_number(at(column)).value();
}

std::vector<ResultRow> read_results(const std::string& path) {
  TableReader table(path);
  std::vector<ResultRow> rows;
  table.for_each_row([&](const Row& row) {
    ResultRow& result = rows.emplace_back();
    for (std::size_t i = 0; i < table.header().size(); ++i) result[table.header()[i]] = row[i];
  });
  return rows;
}

Workspace::Workspace()
    : path_(fs::temp_directory_path() / "mediant-test-XXXXXX"), previous_(fs::current_path()) {
  if (::mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  fs::current_path(path_);
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::current_path(previous_, ignored);
  fs::remove_all(path_, ignored);
}

std::string write_file(const std::string& name, std::string_view content) {
  const char* mode = name.ends_with(".gz") ? "wg" : name.ends_with(".bgz") ? "w" : "wu";
  BGZF* file = bgzf_open(name.c_str(), mode);
  if (file == nullptr ||
      (!content.empty() && bgzf_write(file, content.data(), content.size()) < 0) ||
      bgzf_close(file) != 0) {
    throw std::runtime_error("cannot write " + name);
  }
  return name;
}

CommandResult run_mediant(std::string_view arguments) {
  ::testing::internal::CaptureStderr();
  const int status =
      run_command_line(absl::StrSplit(std::string(arguments), ' ', absl::SkipEmpty()));
  return {status, ::testing::internal::GetCapturedStderr()};
}

}  // namespace mediant::testing
