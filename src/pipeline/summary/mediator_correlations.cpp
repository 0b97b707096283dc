#include "pipeline/summary/mediator_correlations.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "genome/feature_ids.hpp"
#include "io/error.hpp"
#include "io/table_reader.hpp"
#include "numeric/tails.hpp"

namespace mediant {

MediatorCorrelations::MediatorCorrelations(const std::string& path,
                                           std::span<const Feature> mediators) {
  if (path.empty()) return;
  const FeatureIds ids(mediators);
  TableReader table(path);
  const std::size_t width = table.header().size();
  if (width <= 4 && std::abs(parse_number(table.header().back()).value_or(missing)) <= 1)
    table.impose_header(std::vector<std::string>(width));  // a list without a header
  std::vector<const Feature*> columns(width);
  std::ranges::transform(table.header(), columns.begin(),
                         [&](const std::string& name) { return ids.find(name); });
  const bool is_list = std::ranges::count(columns, nullptr) == std::ssize(columns);
  // A list's IDs follow any row numbers.
  const std::size_t first = width > 3 && table.header()[0].empty() ? 1 : 0;

  const auto add = [&](const Feature* a, const Feature* b, const Row& row, std::size_t column) {
    if (a == nullptr || b == nullptr || a == b) return;
    const double r = row.number(column);
    if (std::abs(r) > 1 + 1e-6) row.fail(column, "a correlation from -1 to 1");
    if (!std::isnan(r))
      correlations_[std::pair<std::string, std::string>(std::minmax(a->id, b->id))] = r;
  };
  std::optional<bool> starts_on_diagonal;  // then its rows have no names, and follow the columns
  std::size_t rows = 0;
  table.for_each_row([&](const Row& row) {
    if (is_list) {
      if (width >= 3) add(ids.find(row[first]), ids.find(row[first + 1]), row, first + 2);
      return;
    }
    const Feature* own = ids.find(row[0]);
    if (width > 1 && columns[1] == nullptr && ids.find(row[1]) != nullptr) own = ids.find(row[1]);
    if (!starts_on_diagonal) {
      starts_on_diagonal = own == nullptr && !table.header()[0].empty() &&
                           std::abs(parse_number(row[0]).value_or(0) - 1) < 1e-6;
    }
    if (*starts_on_diagonal) {
      if (rows == width) row.fail("expected a square matrix, found more rows");
      own = columns[rows++];
    }
    for (std::size_t column = 0; column < width; ++column) add(own, columns[column], row, column);
  });
  if (!given()) {
    throw InputError(
        "{}: holds no correlation between two mediators, whose IDs are like {}; expected lines of "
        "two IDs and r, or a square matrix",
        path, mediators[0].id);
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
