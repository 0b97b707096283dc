#include "pipeline/run.hpp"

#include <sys/resource.h>

#include <utility>

namespace mediant {

Run::Run(std::string prefix, bool quiet)
    : log(quiet), prefix_(std::move(prefix)), log_file_(open(".log")) {}

void Run::finish() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  log.note("Done in {:.2f} s with {} MB of peak memory; the log is {}", elapsed.count(),
           usage.ru_maxrss / 1024, log_file_.path());
  log_file_.write(log.text());
  outputs.commit();
}

}  // namespace mediant
