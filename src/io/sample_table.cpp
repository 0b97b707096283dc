#include "io/sample_table.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/error.hpp"
#include "io/sample_layout.hpp"
#include "io/table_header.hpp"
#include "numeric/tails.hpp"

namespace mediant {
namespace {

// Among numbers these mean missing, but among words they are levels: None, Mild and Severe.
bool may_be_level(std::string_view field) {
  return field == "-" || absl::EqualsIgnoreCase({field.data(), field.size()}, "none");
}

// A spreadsheet saves a cell as it shows it.
std::optional<double> parse_percentage(std::string_view field) {
  if (!field.ends_with('%')) return std::nullopt;
  field.remove_suffix(field.ends_with(" %") ? 2 : 1);
  const double percent = parse_number(field).value_or(missing);
  return std::isnan(percent) ? std::nullopt : std::optional(percent / 100);
}

void append_entry(SampleVariable& variable, std::string_view field) {
  std::optional<double> number = parse_number(field);
  if (!number) number = parse_percentage(field);
  if (!number || (std::isnan(*number) && may_be_level(field))) {
    variable.words.resize(variable.numbers.size());
    variable.words.emplace_back(field);
  }
  variable.numbers.push_back(number.value_or(missing));
}

// BED counts from 0 and leaves out its end.
Region bed_region(const Row& row, RegionColumns columns) {
  const auto [chromosome, start, end] = columns;
  const Region region{parse_chromosome(row[chromosome]), row.position(start) + 1,
                      row.position(end)};
  if (region.chromosome == 0) row.fail(chromosome, "a chromosome");
  if (is_missing(row[start])) row.fail(start, "a position");
  if (region.last + 1 < region.first) row.fail(end, "an end that is not before the start");
  return {region.chromosome, std::min(region.first, region.last), region.last};
}

}  // namespace

bool SampleVariable::is_word(std::size_t entry) const {
  return entry < words.size() && !is_missing(words[entry]);
}

std::size_t SampleVariable::count_words() const {
  return words.size() - static_cast<std::size_t>(std::ranges::count_if(words, is_missing));
}

std::string SampleVariable::text(std::size_t entry) const {
  if (is_word(entry)) return words[entry];
  return std::isnan(numbers[entry]) ? "" : fmt::format("{}", numbers[entry]);
}

SampleTable::SampleTable(const std::string& file, const SampleIndex& index,
                         absl::FunctionRef<bool(std::string_view)> wanted)
    : path(file), seen_(index.samples().size()) {
  TableReader table(path);
  const bool by_column = has_sample_columns(table, index);
  by_column ? read_sample_columns(table, index, wanted) : read_sample_rows(table, index, wanted);
  if (samples.empty()) {
    throw InputError(
        "{}: no sample is among the genotyped; its IDs are like {} and theirs like {}. The IDs "
        "belong in the first column, in FID and IID, or in the header",
        path, sample_examples(names_), sample_examples(index.samples()));
  }
  absl::flat_hash_set<std::string> distinct;
  for (const SampleVariable& variable : variables) {
    if (!distinct.insert(variable.name).second) {
      throw InputError("{}: two variables are called '{}'; rename one", path, variable.name);
    }
  }
}

bool SampleTable::admit(SampleName name, const SampleIndex& index, std::size_t line) {
  const std::optional<std::size_t> sample = index.find(name, path);
  if (sample && seen_[*sample]) {
    throw InputError("{}, {}: the sample ID '{}' is repeated; keep one", path,
                     line > 0 ? fmt::format("line {}", line) : "header", name.individual);
  }
  names_.push_back(std::move(name));
  if (!sample) {
    ++ungenotyped;
    return false;
  }
  seen_[*sample] = true;
  samples.push_back(*sample);
  lines_.push_back(line);
  return true;
}

void SampleTable::read_sample_rows(TableReader& table, const SampleIndex& index,
                                   absl::FunctionRef<bool(std::string_view)> wanted) {
  const IdColumns ids = find_id_columns(table, index);
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (ids.holds(column) || column < ids.numbering || name.empty()) continue;
    all_variable_names_.push_back(name);
    if (!wanted(name)) continue;
    columns.push_back(column);
    variables.push_back({.name = name});
  }
  table.for_each_row([&](const Row& row) {
    if (!admit(ids.name(row), index, row.line())) return;
    for (std::size_t j = 0; j < columns.size(); ++j) append_entry(variables[j], row[columns[j]]);
  });
}

void SampleTable::read_sample_columns(TableReader& table, const SampleIndex& index,
                                      absl::FunctionRef<bool(std::string_view)> wanted) {
  const std::vector<std::string>& header = table.header();
  const LeadingColumns leading(table, index);
  std::vector<std::size_t> columns;
  for (std::size_t column = leading.count; column < header.size(); ++column) {
    if (admit({"", header[column]}, index, 0)) columns.push_back(column);
  }
  using Batch = std::vector<SampleVariable>;
  table.for_each_batch<Batch>(
      [&](const Row& row, Batch& batch) {
        SampleVariable& variable = batch.emplace_back();
        variable.name = row[leading.name];
        variable.line = row.line();
        if (!wanted(variable.name)) return;
        if (leading.region) variable.region = bed_region(row, *leading.region);
        variable.numbers.reserve(columns.size());
        for (const std::size_t column : columns) append_entry(variable, row[column]);
      },
      [&](Batch& batch) {
        for (SampleVariable& variable : batch) {
          all_variable_names_.push_back(variable.name);
          if (!variable.numbers.empty()) variables.push_back(std::move(variable));
        }
      });
}

const SampleVariable* SampleTable::find(std::string_view name) const {
  auto found = std::ranges::find(variables, name, &SampleVariable::name);
  if (found == variables.end()) {
    found = std::ranges::find(variables, fold_name(name),
                              [](const SampleVariable& v) { return fold_name(v.name); });
  }
  return found == variables.end() ? nullptr : &*found;
}

const SampleVariable& SampleTable::get(std::string_view name, std::string_view option) const {
  if (const SampleVariable* variable = find(name)) return *variable;
  const std::span all(all_variable_names_);
  throw InputError("{}: no column '{}' for {} among {}{}", path, name, option,
                   fmt::join(all.first(std::min<std::size_t>(all.size(), 30)), ", "),
                   all.size() > 30 ? ", ..." : "");
}

void SampleTable::fail(const SampleVariable& variable, std::size_t entry,
                       std::string_view expected) const {
  throw InputError("{}, line {}: expected {} in '{}', found '{}'", path,
                   variable.line > 0 ? variable.line : lines_[entry], expected, variable.name,
                   variable.text(entry).substr(0, 60));
}

void SampleTable::require_numbers(const SampleVariable& variable) const {
  for (std::size_t entry = 0; entry < samples.size(); ++entry) {
    if (variable.is_word(entry) || std::abs(variable.numbers[entry]) > 1e100) {
      fail(variable, entry, "a finite number or NA");
    }
  }
}

}  // namespace mediant
