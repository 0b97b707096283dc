#include "io/sample_layout.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/column_map.hpp"
#include "io/error.hpp"
#include "io/table_header.hpp"
#include "numeric/tails.hpp"

namespace mediant {
namespace {

using Entries = std::vector<std::string>;

// IDs and positions are looked for in this many columns.
constexpr std::size_t most_leading = 10;

Entries first_entries(const TableReader& table, std::size_t column) {
  Entries entries;
  table.peek_rows([&](const Row& row) { entries.emplace_back(row[column]); });
  return entries;
}

std::size_t count_distinct(const Entries& entries) {
  return std::set(entries.begin(), entries.end()).size();
}

// R and pandas save a table's row names, which are mere numbers unless they were set, in a first
// column without a name. When that file is read and saved again, the column gets one of these.
std::size_t count_numbering_columns(const TableReader& table) {
  constexpr std::array names = {"", "X", "X.1", "...1", "Unnamed: 0", "Unnamed: 0.1"};
  std::size_t count = 0;
  for (; count + 2 < table.header().size(); ++count) {
    if (std::ranges::count(names, table.header()[count]) == 0) break;
    const Entries entries = first_entries(table, count);
    if (!std::ranges::all_of(entries, is_whole_number) || count_distinct(entries) < entries.size())
      break;
  }
  return count;
}

// Whether a column could be the samples' IDs, even with a few repeats or as pandas' 17.0.
bool could_be_ids(Entries entries, const SampleIndex& index, double least_known) {
  for (std::string& entry : entries) {
    if (entry.ends_with(".0")) entry.resize(entry.size() - 2);
  }
  const auto known =
      std::ranges::count_if(entries, [&](const std::string& id) { return index.knows(id); });
  return static_cast<double>(known) > least_known * static_cast<double>(entries.size()) &&
         10 * count_distinct(entries) >= 9 * entries.size() &&
         std::ranges::all_of(entries, could_be_name);
}

// Or else the numbers are the names, as Entrez IDs are, and this column is a sample's.
bool names_follow_numbers(const TableReader& table, std::size_t column, const SampleIndex& index) {
  const Entries entries = first_entries(table, column);
  return !index.knows(table.header()[column]) && std::ranges::all_of(entries, could_be_name) &&
         (counts_up(first_entries(table, column - 1)) ||
          !std::ranges::all_of(entries, is_whole_number));
}

std::optional<std::size_t> leading_column(const std::vector<std::string>& header,
                                          std::string_view spellings) {
  return find_spelling(std::span(header).first(std::min(header.size(), most_leading)), spellings);
}

// A BED's first three are taken by their order, and those of another table by their names.
std::optional<RegionColumns> find_region_columns(const std::vector<std::string>& header) {
  if (header.size() <= 4) return std::nullopt;
  if (fold_name(header[0]).starts_with("chr") &&
      fold_name(header[1]).find("start") != std::string::npos)
    return RegionColumns{0, 1, 2};
  const auto chromosome =
      leading_column(header, "chr|chrom|chromosome|chromosome_name|x.chr|seqnames");
  const auto start = leading_column(header, "start|start_position|gene_start");
  const auto end = leading_column(header, "end|stop|end_position|gene_end");
  if (!chromosome || !start || !end) return std::nullopt;
  return RegionColumns{*chromosome, *start, *end};
}

// Whether the first two columns are FID and IID, and not an ID and values that could be IDs.
bool starts_with_pair(const TableReader& table, const SampleIndex& index) {
  if (table.header().size() <= 2) return false;
  const Entries families = first_entries(table, 0);
  const Entries individuals = first_entries(table, 1);
  if (families.empty()) return index.knows(table.header()[1]);
  return could_be_ids(individuals, index, 0) ||
         (!could_be_ids(families, index, 0.5) &&
          std::ranges::any_of(individuals, [&](const std::string& id) { return index.knows(id); }));
}

// A header can have numbers for names, as pandas gives them, but its ID is a word, and so is
// usually some name above a column of numbers.
bool starts_with_values(const TableReader& table, bool pair) {
  const Entries& line = table.header();
  const std::size_t id = pair ? 1 : 0;
  if (std::ranges::none_of(line[id], absl::ascii_isdigit) && !(pair && line[0] == line[1]))
    return false;
  const auto is_number = [](std::string_view field) {
    return std::isfinite(parse_number(field).value_or(missing));
  };
  bool has_name = false;
  table.peek_rows([&](const Row& row) {
    for (std::size_t column = id + 1; !has_name && column < line.size(); ++column)
      has_name = !parse_number(line[column]) && is_number(row[column]);
  });
  return !has_name && std::ranges::any_of(std::span(line).subspan(id + 1), is_number);
}

// PLINK's covariate and phenotype files may have no header: FID, IID and then the values. The first
// sample need not be genotyped.
void name_columns_if_headerless(TableReader& table, const SampleIndex& index) {
  const Entries& first = table.header();
  if (first[0].empty() || (IdColumns(first).named && !index.knows(first[0]))) return;
  const bool pair = starts_with_pair(table, index);
  if (!index.knows(first[0]) && !(pair && index.knows(first[1])) &&
      !starts_with_values(table, pair))
    return;
  std::vector<std::string> names{"FID", "IID"};
  if (!pair) names.erase(names.begin());
  for (int column = 1; names.size() < first.size(); ++column) {
    names.push_back(fmt::format("V{}", column));
  }
  table.impose_header(std::move(names));
}

// An `id` may only count the rows, and a `sample_id` may be an assay's, so the genotypes decide
// among such names. IID is beyond doubt.
void choose_named_column(const TableReader& table, const SampleIndex& index, IdColumns& ids) {
  const Entries& header = table.header();
  if (fold_name(header[ids.individual]) == "iid") return;
  Entries chosen = first_entries(table, ids.individual);
  const bool doubts_first = counts_up(chosen) && ids.numbering == 0;
  bool fits = could_be_ids(chosen, index, 0);
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (!IdColumns({&header[column], 1}).named && !(column == 0 && doubts_first)) continue;
    Entries other = first_entries(table, column);
    if (other == chosen || column == ids.family || !could_be_ids(other, index, 0)) continue;
    if (fits) {
      throw InputError("{}: the sample IDs could be in '{}' or in '{}'; call the right one IID",
                       table.path(), header[ids.individual], header[column]);
    }
    fits = true;
    ids.individual = column;
    chosen = std::move(other);
  }
}

}  // namespace

// In a first row of data, the same ID can stand twice, and a value can pass for a numeric ID.
bool has_sample_columns(const TableReader& table, const SampleIndex& index) {
  const Entries& header = table.header();
  absl::flat_hash_set<std::string> known;
  for (const std::string& name : header) {
    if (index.knows(name)) known.insert(name);
  }
  const bool data_row = index.knows(header[0]) || parse_number(header[0]).value_or(missing) >= 0;
  if (find_region_columns(header)) return true;
  if (known.size() <= 2 || (data_row && 2 * known.size() <= header.size() + 4)) return false;
  // pandas numbers the columns that have no names.
  const IdColumns ids(header);
  const auto values = std::span(header).subspan(ids.individual + 1);
  if (values.empty() || !counts_up(values)) return true;
  const Entries below = first_entries(table, ids.individual);
  return !could_be_ids(below, index, 0.5) || (values[0] != "0" && below.size() < known.size());
}

IdColumns find_id_columns(TableReader& table, const SampleIndex& index) {
  name_columns_if_headerless(table, index);
  IdColumns ids(table.header());
  ids.numbering = count_numbering_columns(table);
  if (ids.named) choose_named_column(table, index, ids);
  if (ids.numbering == 0 || ids.named) return ids;
  const Entries first = first_entries(table, 0);
  // Numbers in another order are more likely to be IDs, and take more to doubt.
  const double least_known = counts_up(first) ? 0.2 : 0.5;
  const bool first_fits = could_be_ids(first, index, 0);
  for (std::size_t column = ids.numbering; column < std::min(table.header().size(), most_leading);
       ++column) {
    const Entries other = first_entries(table, column);
    if (!could_be_ids(other, index, first_fits ? least_known : 0)) continue;
    if (first_fits && other != first) {
      throw InputError(
          "{}: the sample IDs could be in the first column, which looks like row numbers, or in "
          "'{}'; call the right one IID",
          table.path(), table.header()[column]);
    }
    ids.individual = column;
    break;
  }
  return ids;
}

LeadingColumns::LeadingColumns(const TableReader& table, const SampleIndex& index)
    : region(find_region_columns(table.header())), name(count_numbering_columns(table)) {
  const std::vector<std::string>& header = table.header();
  if (!region) {
    if (name > 0 && !names_follow_numbers(table, name, index)) --name;
    count = name + 1;
    return;
  }
  // A GRanges has a width and a strand, and QTLtools a group and a strand.
  std::set<std::size_t> taken = {region->chromosome, region->start, region->end};
  for (const char* spelling : {"strand", "width"}) {
    if (const auto column = leading_column(header, spelling)) taken.insert(*column);
  }
  while (taken.contains(name) && name + 1 < header.size()) ++name;
  if (index.knows(header[name])) {
    throw InputError("{}: expected the gene's ID in the fourth column, found the sample '{}'",
                     table.path(), header[name]);
  }
  count = std::max(name, *taken.rbegin()) + 1;
}

}  // namespace mediant
