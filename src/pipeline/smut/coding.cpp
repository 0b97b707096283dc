#include "pipeline/smut/coding.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "io/error.hpp"
#include "numeric/tails.hpp"

namespace mediant {
namespace {

constexpr const char* case_words =
    "true t yes y case cases affected dead died death deceased event";
constexpr const char* control_words =
    "false f no n none - control controls unaffected alive censored";

bool is_one_of(const std::string& word, const char* words) {
  const std::set<std::string> listed = absl::StrSplit(words, ' ');
  return listed.contains(word);
}

// Each entry in lower case, or empty if missing. "None" and "-" are levels beside other words, if
// those are fewer than `most_levels`.
std::vector<std::string> levels_by_entry(const SampleVariable& variable, std::size_t most_levels) {
  std::vector<std::string> levels(variable.numbers.size());
  for (std::size_t entry = 0; entry < levels.size(); ++entry) {
    if (variable.numbers[entry] != -9) levels[entry] = absl::AsciiStrToLower(variable.text(entry));
  }
  std::set<std::string> distinct(levels.begin(), levels.end());
  distinct.erase("");
  if (variable.count_words() == 0 || distinct.size() >= most_levels) return levels;
  for (std::size_t entry = 0; entry < variable.words.size(); ++entry) {
    if (levels[entry].empty()) levels[entry] = absl::AsciiStrToLower(variable.words[entry]);
  }
  return levels;
}

// The case among at most two levels, or empty if it cannot be told.
std::string conventional_case(const std::set<std::string>& levels) {
  const auto within = [&](const std::set<std::string>& pair) {
    return std::ranges::includes(pair, levels);
  };
  if (within({"0", "1"})) return "1";
  if (within({"1", "2"})) return "2";
  for (const std::string& level : levels) {
    if (is_one_of(level, case_words)) return level;
  }
  if (is_one_of(*levels.rbegin(), control_words)) {
    return levels.size() == 2 ? *levels.begin() : "(absent)";
  }
  return is_one_of(*levels.begin(), control_words) ? *levels.rbegin() : "";
}

void warn_of_minus_nine(const SampleVariable& variable, Log& log) {
  const auto count = std::ranges::count(variable.numbers, -9);
  const auto is_negative = [](double value) { return value < 0; };
  if (count > 1 || (count == 1 && std::ranges::count_if(variable.numbers, is_negative) == 1)) {
    log.warn("'{}' is -9 in {} samples and is read as that number; write NA if it means missing",
             variable.name, count);
  }
}

}  // namespace

std::vector<double> code_continuous(const SampleTable& table, const SampleVariable& variable,
                                    Log& log) {
  table.require_numbers(variable);
  warn_of_minus_nine(variable, log);
  return variable.numbers;
}

std::vector<double> code_counts(const SampleTable& table, const SampleVariable& variable) {
  table.require_numbers(variable);
  for (std::size_t entry = 0; entry < variable.numbers.size(); ++entry) {
    const double count = variable.numbers[entry];
    if (count < 0 || count > std::floor(count)) {
      table.fail(variable, entry, "a count (a whole number from 0 up) or NA");
    }
  }
  return variable.numbers;
}

std::vector<double> code_times(const SampleTable& table, const SampleVariable& variable) {
  table.require_numbers(variable);
  for (std::size_t entry = 0; entry < variable.numbers.size(); ++entry) {
    if (variable.numbers[entry] < 0) table.fail(variable, entry, "a time from 0 up or NA");
  }
  return variable.numbers;
}

bool has_level(const SampleVariable& variable, const std::string& level) {
  return std::ranges::count(levels_by_entry(variable, 2), absl::AsciiStrToLower(level)) > 0;
}

std::vector<double> code_binary(const SampleTable& table, const SampleVariable& variable,
                                const std::string& case_level, bool is_event, Log& log) {
  const std::vector<std::string> by_entry = levels_by_entry(variable, 2);
  std::set<std::string> levels;
  for (std::size_t entry = 0; entry < by_entry.size(); ++entry) {
    if (by_entry[entry].empty() || levels.contains(by_entry[entry])) continue;
    if (levels.size() == 2) {
      table.fail(variable, entry,
                 fmt::format("two levels ('{}' and '{}' so far) or NA", *levels.begin(),
                             *levels.rbegin()));
    }
    levels.insert(by_entry[entry]);
  }
  std::string chosen = absl::AsciiStrToLower(case_level);
  if (!levels.empty() && !levels.contains(chosen)) chosen = conventional_case(levels);
  if (!levels.empty() && chosen.empty()) {
    chosen = *levels.rbegin();
    if (is_event || variable.count_words() == 0) {
      throw InputError("{}: '{}' holds '{}' and '{}'; name the {} with --case-level", table.path,
                       variable.name, *levels.begin(), chosen, is_event ? "event" : "case");
    }
    log.warn("taking '{}' as the case in '{}'; --case-level sets it", chosen, variable.name);
  }
  std::vector<double> coded(by_entry.size());
  std::ranges::transform(by_entry, coded.begin(), [&](const std::string& level) {
    return level.empty() ? missing : static_cast<double>(level == chosen);
  });
  log.note("{}: '{}' is the {} ({} samples, against {})", variable.name, chosen,
           is_event ? "event" : "case", std::ranges::count(coded, 1), std::ranges::count(coded, 0));
  return coded;
}

std::vector<SampleVariable> code_covariate(const SampleTable& table, const SampleVariable& variable,
                                           Log& log) {
  // One stray word among numbers is a mistake, and no reason to make each number a level.
  const auto numbers =
      std::ranges::count_if(variable.numbers, [](double x) { return !std::isnan(x); });
  if (std::cmp_greater_equal(numbers, variable.count_words()))
    return {{variable.name, code_continuous(table, variable, log)}};

  const std::vector<std::string> by_entry = levels_by_entry(variable, variable.numbers.size());
  std::set<std::string> levels(by_entry.begin(), by_entry.end());
  levels.erase("");
  if (levels.size() > std::min<std::size_t>(by_entry.size() / 2, 1000)) {
    throw InputError(
        "{}: the text covariate '{}' has {} levels in {} samples, past the limit of half the "
        "samples or 1000; choose the covariates with --covar-cols",
        table.path, variable.name, levels.size(), by_entry.size());
  }
  log.note("{}: text with {} levels, compared with '{}'", variable.name, levels.size(),
           *levels.begin());
  if (levels.size() > 1) levels.erase(levels.begin());
  std::vector<SampleVariable> indicators;
  for (const std::string& level : levels) {
    SampleVariable& indicator = indicators.emplace_back();
    indicator.name = fmt::format("{}={}", variable.name, level);
    for (const std::string& own : by_entry) {
      indicator.numbers.push_back(own.empty() ? missing : static_cast<double>(own == level));
    }
  }
  return indicators;
}

}  // namespace mediant
