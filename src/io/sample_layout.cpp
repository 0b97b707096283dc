#include "io/sample_layout.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/error.hpp"
#include "io/table_header.hpp"
#include "numeric/tails.hpp"

namespace mediant {
namespace {

using Entries = std::vector<std::string>;

Entries first_entries(const TableReader& table, std::size_t column) {
  Entries entries;
  table.peek_rows([&](const Row& row) { entries.emplace_back(row[column]); });
  return entries;
}

bool is_whole_number(const std::string& text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

bool are_distinct(const Entries& entries) {
  return std::set(entries.begin(), entries.end()).size() == entries.size();
}

// Names are text or whole numbers, and a measurement seldom is.
bool could_be_names(const Entries& entries) {
  return std::ranges::all_of(entries, [](const std::string& entry) {
    return is_whole_number(entry) || !std::isfinite(parse_number(entry).value_or(missing));
  });
}

// R and pandas save a table's row names, which are mere numbers unless they were set, in a first
// column without a name. When that file is read and saved again, the column gets one of these.
bool may_have_row_numbers(const TableReader& table) {
  constexpr std::array names = {"", "X", "...1", "Unnamed: 0"};
  if (table.header().size() < 3 || std::ranges::count(names, table.header()[0]) == 0) return false;
  const Entries entries = first_entries(table, 0);
  return std::ranges::all_of(entries, is_whole_number) && are_distinct(entries);
}

// The gene's ID or row numbers may come before it.
std::optional<std::size_t> bed_chromosome_column(const std::vector<std::string>& header) {
  for (std::size_t column = 0; column < 3 && column + 3 < header.size(); ++column) {
    const std::string name = fold_name(header[column]);
    if ((name.starts_with("chr") || name.starts_with("x.chr") || name == "seqnames") &&
        fold_name(header[column + 1]).find("start") != std::string::npos && header.size() > 4)
      return column;
  }
  return std::nullopt;
}

// PLINK's covariate and phenotype files may have no header: FID, IID and then the values.
void name_columns_if_headerless(TableReader& table, const SampleIndex& index) {
  const std::vector<std::string>& first = table.header();
  const bool pair = first.size() > 2 && index.knows(first[1]);
  if (!pair && !index.knows(first[0])) return;
  std::vector<std::string> names{"FID", "IID"};
  if (!pair) names.erase(names.begin());
  for (int column = 1; names.size() < first.size(); ++column) {
    names.push_back(fmt::format("V{}", column));
  }
  table.impose_header(std::move(names));
}

}  // namespace

// In a first row of data, the same ID can stand twice, and a value can pass for a numeric ID.
bool has_sample_columns(const std::vector<std::string>& header, const SampleIndex& index) {
  absl::flat_hash_set<std::string> known;
  for (const std::string& name : header) {
    if (index.knows(name)) known.insert(name);
  }
  const bool data_row = index.knows(header[0]) || parse_number(header[0]).value_or(missing) >= 0;
  return bed_chromosome_column(header) ||
         (known.size() > 2 && (!data_row || 2 * known.size() > header.size() + 4));
}

IdColumns find_id_columns(TableReader& table, const SampleIndex& index) {
  name_columns_if_headerless(table, index);
  IdColumns ids(table.header());
  if (!may_have_row_numbers(table)) return ids;
  ids.after_row_numbers = true;
  if (ids.individual > 0) return ids;
  const Entries first = first_entries(table, 0);
  const Entries second = first_entries(table, 1);
  const auto fits = [&](const Entries& entries) {
    return std::ranges::any_of(entries, [&](const std::string& id) { return index.knows(id); });
  };
  if (!fits(second) || !could_be_names(second) || !are_distinct(second)) return ids;
  if (fits(first) && first != second) {
    throw InputError(
        "{}: the sample IDs could be in the first column, which looks like row numbers, or in "
        "'{}'; call the right one IID",
        table.path(), table.header()[1]);
  }
  ids.individual = 1;
  return ids;
}

LeadingColumns::LeadingColumns(const TableReader& table, const SampleIndex& index)
    : chromosome(bed_chromosome_column(table.header())) {
  const std::vector<std::string>& header = table.header();
  if (may_have_row_numbers(table) && !index.knows(header[1]) &&
      (chromosome || could_be_names(first_entries(table, 1))))
    name = 1;
  count = name + 1;
  if (!chromosome) return;

  const auto is_called = [&](std::size_t column, std::string_view word) {
    return column + 1 < header.size() && fold_name(header[column]).starts_with(word);
  };
  if (name == *chromosome) name += 3;
  if (is_called(name, "width") && is_called(name + 1, "strand")) name += 2;  // of a GRanges
  if (index.knows(header[name])) {
    throw InputError("{}: expected the gene's ID in the fourth column, found the sample '{}'",
                     table.path(), header[name]);
  }
  count = std::max(name + 1, *chromosome + 3);
  // QTLtools has a group and a strand after the ID, and tensorQTL has neither.
  if (is_called(count + 1, "strand")) count += 2;
}

}  // namespace mediant
