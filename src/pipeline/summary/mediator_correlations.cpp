#include "pipeline/summary/mediator_correlations.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "io/error.hpp"
#include "io/table_reader.hpp"
#include "numeric/tails.hpp"

namespace mediant {
namespace {

// Finds a mediator's ID from one that may have another version.
class MediatorIds {
 public:
  explicit MediatorIds(std::span<const Feature> mediators) {
    for (const Feature& mediator : mediators) ids_.emplace(mediator.id, &mediator.id);
    for (const Feature& mediator : mediators)
      ids_.emplace(without_version(mediator.id), &mediator.id);
  }

  // Null for none.
  const std::string* operator()(std::string_view text) const {
    const std::string name(text);
    auto found = ids_.find(name);
    if (found == ids_.end()) found = ids_.find(without_version(name));
    return found == ids_.end() ? nullptr : found->second;
  }

 private:
  absl::flat_hash_map<std::string, const std::string*> ids_;
};

}  // namespace

MediatorCorrelations::MediatorCorrelations(const std::string& path,
                                           std::span<const Feature> mediators) {
  if (path.empty()) return;
  const MediatorIds id_of(mediators);
  TableReader table(path);
  const std::size_t width = table.header().size();
  if (width == 3 && std::abs(parse_number(table.header()[2]).value_or(missing)) <= 1)
    table.impose_header({"first", "second", "r"});
  std::vector<const std::string*> columns(width);
  std::ranges::transform(table.header(), columns.begin(), std::cref(id_of));
  const bool is_list = std::ranges::count(columns, nullptr) == std::ssize(columns) &&
                       width == (table.header()[0].empty() ? 4 : 3);

  const auto add = [&](const std::string* a, const std::string* b, const Row& row,
                       std::size_t column) {
    if (a == nullptr || b == nullptr || a == b) return;
    const double r = row.number(column);
    if (std::abs(r) > 1 + 1e-6) row.fail(column, "a correlation from -1 to 1");
    if (!std::isnan(r)) correlations_[std::pair<std::string, std::string>(std::minmax(*a, *b))] = r;
  };
  std::optional<bool> has_row_names;  // without them, the rows are in the order of the columns
  std::size_t rows = 0;
  table.for_each_row([&](const Row& row) {
    if (is_list) return add(id_of(row[width - 3]), id_of(row[width - 2]), row, width - 1);
    if (!has_row_names)
      has_row_names =
          parse_number(row[0]) != 1.0 || table.header()[0].empty() || id_of(row[0]) != nullptr;
    if (!*has_row_names && rows == width) row.fail("expected a square matrix, found more rows");
    const std::string* own = *has_row_names ? id_of(row[0]) : columns[rows++];
    for (std::size_t column = 0; column < width; ++column) add(own, columns[column], row, column);
  });
  if (!given()) {
    throw InputError("{}: holds no correlation between two mediators, whose IDs are like {}", path,
                     mediators[0].id);
  }
}

std::vector<double> MediatorCorrelations::matrix(std::span<const Feature* const> mediators) const {
  const std::size_t size = mediators.size() + 1;
  std::vector<double> values(size * size);
  for (std::size_t i = 0; i < size; ++i) {
    values[i * size + i] = 1;
    for (std::size_t j = 1; j < i; ++j) {
      const auto found = correlations_.find(std::pair<std::string, std::string>(
          std::minmax(mediators[i - 1]->id, mediators[j - 1]->id)));
      if (found != correlations_.end()) values[i * size + j] = values[j * size + i] = found->second;
    }
  }
  return values;
}

}  // namespace mediant
