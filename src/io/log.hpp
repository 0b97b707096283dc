#pragma once

#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace mediant {

// What a run tells its user: kept for the .log file and, unless quiet, shown on standard error.
class Log {
 public:
  explicit Log(bool quiet) : quiet_(quiet) {}

  template <class... Args>
  void note(fmt::format_string<Args...> format, Args&&... args) {
    add(fmt::format(format, std::forward<Args>(args)...), !quiet_);
  }
  // For the file alone.
  template <class... Args>
  void detail(fmt::format_string<Args...> format, Args&&... args) {
    add(fmt::format(format, std::forward<Args>(args)...), false);
  }
  // Shown even when quiet.
  template <class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) {
    add("Warning: " + fmt::format(format, std::forward<Args>(args)...), true);
  }

  // A log for work on another thread. It holds its lines back until this one follows it, and then
  // passes them on.
  [[nodiscard]] std::unique_ptr<Log> branch() const;
  void follow(Log& branch);

  [[nodiscard]] bool shows_progress() const { return !quiet_ && !holds_back_; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add(std::string_view line, bool shown);
  void add_lines(const std::string& text, const std::string& shown);

  bool quiet_;
  std::mutex mutex_;
  std::string text_;
  // Of a branch.
  std::atomic<bool> holds_back_ = false;
  std::string held_back_;  // what is to be shown
  Log* follower_ = nullptr;
};

// Text without the control characters by which a name from a file could command a terminal.
std::string printable(std::string_view text);

// Long work shows a bar with an ETA on a terminal, and a line every half minute elsewhere.
class Progress {
 public:
  Progress(const Log& log, std::string task, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // One thread at a time.
  void advance(std::size_t steps = 1) { reach(done_ + steps); }
  void reach(std::size_t done);

 private:
  using Clock = std::chrono::steady_clock;

  std::string task_;
  std::size_t total_;
  std::size_t done_ = 0;
  const Log& log_;
  bool terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace mediant
