#include "io/log.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace mediant {
namespace {

constexpr const char* erase_line = "\r\033[K";

bool on_terminal() {
  return ::isatty(STDERR_FILENO) != 0;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 127; }, '?');
  return result;
}

void Log::add(std::string_view line, bool shown) {
  const std::string text = printable(line) + '\n';
  add_lines(text, shown ? text : "");
}

void Log::add_lines(const std::string& text, const std::string& shown) {
  const std::scoped_lock lock(mutex_);
  if (follower_ != nullptr) return follower_->add_lines(text, shown);
  text_ += text;
  if (holds_back_) {
    held_back_ += shown;
  } else if (!shown.empty()) {
    std::fputs(((on_terminal() ? erase_line : "") + shown).c_str(), stderr);
  }
}

std::unique_ptr<Log> Log::branch() const {
  auto branch = std::make_unique<Log>(quiet_);
  branch->holds_back_ = true;
  return branch;
}

void Log::follow(Log& branch) {
  const std::scoped_lock lock(branch.mutex_);
  add_lines(branch.text_, branch.held_back_);
  branch.follower_ = this;
  branch.holds_back_ = false;
}

Progress::Progress(const Log& log, std::string task, std::size_t total)
    : task_(std::move(task)), total_(total), log_(log), terminal_(on_terminal()) {}

Progress::~Progress() {
  if (terminal_ && last_shown_ != start_) std::fputs(erase_line, stderr);
}

void Progress::reach(std::size_t done) {
  using std::chrono::milliseconds;
  done_ = std::min(total_, done);
  const auto now = Clock::now();
  if (!log_.shows_progress() || done_ == 0 ||
      now - last_shown_ < milliseconds(terminal_ ? 200 : 30'000))
    return;
  last_shown_ = now;

  const double share = static_cast<double>(done_) / static_cast<double>(total_);
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  const auto left = static_cast<long>(elapsed * (1 - share) / share);
  const std::string state =
      fmt::format("{:3.0f}% of {}, ETA {}:{:02}", 100 * share, total_, left / 60, left % 60);
  const std::string bar(static_cast<std::size_t>(24 * share), '#');
  const std::string line = terminal_
                               ? fmt::format("{}{} [{:-<24}] {}", erase_line, task_, bar, state)
                               : fmt::format("{}: {}\n", task_, state);
  std::fputs(line.c_str(), stderr);
}

}  // namespace mediant
