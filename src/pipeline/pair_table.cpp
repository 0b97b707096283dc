#include "pipeline/pair_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/error.hpp"
#include "io/table_header.hpp"
#include "io/table_reader.hpp"
#include "io/table_writer.hpp"

namespace mediant {
namespace {

using Key = std::vector<std::string>;

PairTable::Entry entry_of(const Row& row, const std::vector<std::string>& header) {
  PairTable::Entry entry;
  for (std::size_t i = 0; i < header.size(); ++i) entry[header[i]] = unguarded(row[i]);
  return entry;
}

Key key_of(const PairTable::Entry& entry, const std::vector<std::string>& columns) {
  Key key;
  for (const std::string& column : columns) key.push_back(entry.text(column));
  return key;
}

// Whether an unnamed first column only numbers the rows that the second names.
bool has_row_numbers(const std::vector<std::string>& header,
                     std::span<const PairTable::Entry> rows) {
  std::set<std::string> names;
  return header.size() > 2 && header[0].empty() &&
         std::ranges::all_of(rows, [&](const PairTable::Entry& row) {
           return is_whole_number(row.text("")) && names.insert(row.text(header[1])).second;
         });
}

}  // namespace

std::string PairTable::Entry::text(std::string_view column) const {
  const auto found = find(column);
  return found == end() || found->second == "NA" ? "" : found->second;
}

double PairTable::Entry::number(std::string_view column) const {
  return parse_number(text(column)).value_or(missing);
}

std::string PairTable::Entry::group(const std::string& column) const {
  const auto note = notes.find(fold_name(column));
  return note == notes.end() ? text(column) : note->second;
}

PairTable::PairTable(std::span<const std::string> paths, const std::vector<std::string>& keys,
                     const std::vector<std::string>& numbers, bool (*wanted)(const Entry&)) {
  constexpr std::string_view remedy = "expected a table that mediant mediate wrote";
  std::set<Key> seen;
  for (const std::string& path : paths) {
    TableReader table(path);
    std::vector<std::string> header = table.header();
    std::vector<std::size_t> numeric;
    for (const std::string& name : keys) header[table.column(name, remedy)] = name;
    for (const std::string& name : numbers)
      header[numeric.emplace_back(table.column(name, remedy))] = name;
    columns_.insert(columns_.end(), header.begin(), header.end());
    table.for_each_row([&](const Row& row) {
      for (const std::size_t column : numeric) (void)row.number(column);
      Entry entry = entry_of(row, header);
      if (wanted != nullptr && !wanted(entry)) return;
      const Key key = key_of(entries.emplace_back(std::move(entry)), keys);
      if (!seen.insert(key).second)
        row.fail(fmt::format("{} is there twice; leave one out", fmt::join(key, " with ")));
    });
  }
}

std::vector<std::string> PairTable::annotate(const std::string& path,
                                             std::span<const std::string> wanted, Log& log) {
  TableReader table(path);
  const std::vector<std::string>& header = table.header();
  std::vector<Entry> notes;
  table.for_each_row([&](const Row& row) { notes.push_back(entry_of(row, header)); });

  const bool has_mediators = std::ranges::count(columns_, "mediator") > 0;
  const std::string mediator = has_mediators ? "mediator" : "top_mediator";
  std::vector<std::string> own_keys;
  std::vector<std::string> note_keys;
  for (const std::string name : {"exposure", "outcome", "mediator", "top_mediator"}) {
    if (const auto found = table.find_column(name)) {
      own_keys.push_back(name.ends_with("mediator") ? mediator : name);
      note_keys.push_back(header[*found]);
    }
  }
  const bool by_content = note_keys.empty();
  if (by_content)
    note_keys = {
        header[table.find_column("name").value_or(has_row_numbers(header, notes) ? 1 : 0)]};
  std::map<Key, const Entry*> by_key;
  for (const Entry& note : notes) {
    const auto [place, is_new] = by_key.emplace(key_of(note, note_keys), &note);
    if (!is_new && *place->second != note) {
      throw InputError("{}: {} has two different rows; keep one", path,
                       fmt::join(place->first, " with "));
    }
  }
  const auto count_annotated = [&] {
    return std::ranges::count_if(
        entries, [&](const Entry& entry) { return by_key.contains(key_of(entry, own_keys)); });
  };
  for (const std::string& name : std::vector<std::string>{"outcome", "exposure", mediator}) {
    if (by_content && (own_keys.empty() || count_annotated() == 0)) own_keys = {name};
  }
  if (count_annotated() == 0 && !entries.empty()) {
    throw InputError(
        "{}: no row matches an exposure, outcome or mediator, such as {} or {}; call its "
        "key column by one of those names",
        path, entries[0].text("exposure"), entries[0].text("outcome"));
  }
  log.note("{}: annotates {} of {} rows by {}", path, count_annotated(), entries.size(),
           fmt::join(own_keys, " and "));
  std::vector<std::string> noted = header;
  std::erase_if(noted, [&](const std::string& name) {
    return std::ranges::count(wanted, fold_name(name), fold_name) == 0 ||
           std::ranges::count(own_keys, fold_name(name)) > 0;
  });
  if (noted.empty()) log.warn("{} has no effect until --by names one of its columns", path);
  for (Entry& entry : entries) {
    const auto note = by_key.find(key_of(entry, own_keys));
    if (note == by_key.end()) continue;
    for (const std::string& name : noted) {
      const std::string text = note->second->text(name);
      entry.notes[fold_name(name)] = text == "#N/A" ? "" : text;
    }
  }
  columns_.insert(columns_.begin(), header.begin(), header.end());
  return own_keys;
}

void PairTable::rename(const std::string& from, const std::string& to) {
  std::ranges::replace(columns_, from, to);
  for (Entry& entry : entries) {
    entry[to] = entry.text(from);
    entry.erase(from);
  }
}

std::string PairTable::column(const std::string& name) const {
  auto found = std::ranges::find(columns_, name);
  if (found == columns_.end()) found = std::ranges::find(columns_, fold_name(name), fold_name);
  if (found != columns_.end()) return *found;
  throw InputError("--by {}: no such column among {}; --annotate adds a table's columns", name,
                   fmt::join(std::set(columns_.begin(), columns_.end()), ", "));
}

}  // namespace mediant
