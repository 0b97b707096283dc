#include "pipeline/run.hpp"

#include <sys/resource.h>

#include <filesystem>
#include <utility>

#include "io/error.hpp"
#include "report/page.hpp"

namespace mediant {

Run::Run(std::string prefix, bool quiet)
    : log(quiet), prefix_(std::move(prefix)), log_file_(open(".log")) {}

bool Run::write_report(const std::string& path) {
  const auto locate = [this](std::string_view suffix) -> std::optional<std::string> {
    for (OutputFile& file : outputs.files()) {
      if (file.path() == prefix_ + std::string(suffix)) return file.seal();
    }
    return std::nullopt;
  };
  try {
    return report::write_page({prefix_, log.text(), locate}, path, outputs);
  } catch (const InputError& error) {  // the tables are worth more than their picture
    log.warn("no report is written: {}", error.what());
    return false;
  }
}

void Run::warn_if_left_over(std::string_view suffix) {
  const std::string path = prefix_ + std::string(suffix);
  if (std::error_code absent; std::filesystem::exists(path, absent))
    log.warn("{} is from an earlier run, and is left as it was", path);
}

void Run::finish() {
  const std::string page = prefix_ + ".html";
  const bool reported = writes_report && write_report(page);
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  log.note("Done in {:.2f} s with {} MB of peak memory; the log is {}{}", elapsed.count(),
           usage.ru_maxrss / 1024, log_file_.path(), reported ? ", and the report " + page : "");
  log_file_.write(log.text());
  outputs.commit();
  if (!writes_report) report::remove_page(page);  // it would be taken for this run's
}

}  // namespace mediant
