#include "pipeline/study/outcomes.hpp"

#include <absl/strings/str_split.h>

#include <filesystem>
#include <optional>

#include "io/error.hpp"
#include "pipeline/study/qtl_set.hpp"

namespace mediant {
namespace {

// A path is taken from the working directory, or else from the list's own folder.
std::string listed_path(const std::string& list, std::string_view entry) {
  namespace fs = std::filesystem;
  std::string path(entry);
  std::error_code absent;
  if (fs::exists(path, absent) || fs::exists(path + ".besd", absent)) return path;
  return fs::path(list).parent_path() / path;
}

}  // namespace

std::vector<ListedOutcome> list_outcomes(const DataSource& given, const std::string& list) {
  std::vector<ListedOutcome> listed;
  for (const std::string& path : given.paths) {
    listed.push_back({given});
    listed.back().source.paths = {path};
  }
  if (list.empty()) return listed;

  TableReader table(list, "path");
  const std::size_t path = table.column("path", "the first line must name the columns");
  table.for_each_row([&](const Row& row) {
    const auto text = [&](std::string_view name) {
      const auto column = table.find_column(name);
      const std::string_view field = column ? row[*column] : "";
      const bool is_label = name == "name" || name == "category";  // Na is sodium
      const bool is_absent = is_missing(field) && !(is_label && (field == "Na" || field == "None"));
      return std::string(is_absent ? "" : field);
    };
    if (row[path].empty()) row.fail(path, "the path of a file");
    ListedOutcome& outcome = listed.emplace_back(ListedOutcome{given, text("category")});
    outcome.source.paths = {listed_path(table.path(), row[path])};
    outcome.source.name = text("name");
    if (!text("variants").empty())
      outcome.source.variants = listed_path(table.path(), text("variants"));
    if (!text("columns").empty())
      outcome.source.columns =
          absl::StrSplit(text("columns"), absl::ByAnyChar(", "), absl::SkipEmpty());
    if (text("n").empty()) return;
    outcome.source.n = row.count(table.column("n"));
    if (!(outcome.source.n >= 2 && outcome.source.n < 1e10))
      row.fail(table.column("n"), "a positive sample size");
  });
  if (listed.empty()) throw InputError("{}: lists no outcome", table.path());
  return listed;
}

std::vector<std::unique_ptr<DataSet>> load_outcome(const DataSource& source,
                                                   const FeatureList& chosen, SourceOpener& opener,
                                                   const LoadContext& context) {
  std::optional<SummaryTable> table;
  if (!is_besd(source.paths[0])) {
    table.emplace(opener.open_table(source.paths[0], source, context.log));
    if (!table->has_features() && source.features.empty())
      return load_gwas(*table, source, context);
  }
  std::vector<std::unique_ptr<DataSet>> sets;
  sets.push_back(std::make_unique<QtlSet>(
      opener.open_qtl(source, context.log, table ? &*table : nullptr), source, chosen, context));
  return sets;
}

}  // namespace mediant
