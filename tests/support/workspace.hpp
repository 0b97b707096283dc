#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace mediant::testing {

// The path of a stored file under tests/data.
std::string test_data(std::string_view name);

std::string read_file(const std::string& path);

// A row of a result table, by column name.
struct ResultRow : std::map<std::string, std::string> {
  [[nodiscard]] double number(const std::string& column) const;
};

// Reads a TSV, plain or compressed.
std::vector<ResultRow> read_results(const std::string& path);

struct CommandResult {
  int status = 0;
  std::string messages;  // standard error
};

// A temporary folder, which is the working directory for as long as it lives.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

 private:
  std::string path_;
  std::string previous_;
};

// Writes a file and returns its name. A name that ends in .gz is compressed with gzip, and one that
// ends in .bgz with bgzip.
std::string write_file(const std::string& name, std::string_view content);

// Runs mediant in this process, on arguments separated by spaces.
CommandResult run_mediant(std::string_view arguments);

}  // namespace mediant::testing
