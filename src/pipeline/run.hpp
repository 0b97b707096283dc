#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "io/log.hpp"
#include "io/output_files.hpp"

namespace mediant {

// One run of one command: its log, and outputs that appear only if it ends well.
class Run {
 public:
  // Opens PREFIX.log at once, so that a folder that cannot be written stops the run early.
  Run(std::string prefix, bool quiet);

  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  OutputFile& open(std::string_view suffix) { return outputs.open(prefix_ + std::string(suffix)); }
  // For an output that this run does not have, and that could be taken for its own.
  void warn_if_left_over(std::string_view suffix);

  // Writes the report, closes the log with the time and peak memory, and gives every output its
  // name.
  void finish();

  Log log;
  OutputFiles outputs;
  bool writes_report = true;  // if the run has tables that a report shows

 private:
  bool write_report(const std::string& path);

  std::string prefix_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  OutputFile& log_file_;
};

}  // namespace mediant
