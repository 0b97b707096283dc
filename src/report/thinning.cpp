#include "report/thinning.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace mediant::report {
namespace {

// Cuts the range of one coordinate into equal steps.
struct GridAxis {
  float least;
  float most;
  float per_unit = 0;

  void cut(std::size_t steps) {
    per_unit = (static_cast<float>(steps) - 0.01F) / std::max(most - least, 1e-6F);
  }
  [[nodiscard]] std::uint32_t step(float value) const {
    return static_cast<std::uint32_t>((value - least) * per_unit);
  }
};

// Not inlined, since GCC would then keep the running ends in memory.
[[gnu::noinline]] std::pair<GridAxis, GridAxis> axes_over(const std::vector<PlotPoint>& points) {
  float left = points[0].x;
  float right = left;
  float bottom = points[0].y;
  float top = bottom;
  for (const PlotPoint& point : points) {
    left = std::min(left, point.x);
    right = std::max(right, point.x);
    bottom = std::min(bottom, point.y);
    top = std::max(top, point.y);
  }
  return {{left, right}, {bottom, top}};
}

// Without branches on the data, which the processor could not predict.
void keep_one_per_cell(std::vector<PlotPoint>& points, GridAxis across, GridAxis up,
                       std::size_t rows) {
  const std::size_t columns = 4 * rows;
  across.cut(columns);
  up.cut(rows);
  // An entry is a priority above the point's place, counted from 1. A cell's priority is scrambled,
  // since keeping its first point, or its highest, would show the grid as stripes.
  std::vector<std::uint64_t> cells(columns * rows);
  std::vector<std::uint64_t> peaks(columns);
  for (std::uint32_t place = 1; place <= points.size(); ++place) {
    const PlotPoint& point = points[place - 1];
    const std::uint32_t column = across.step(point.x);
    const std::uint64_t scrambled = std::uint32_t{place * 2654435761U};
    const std::uint64_t height = std::bit_cast<std::uint32_t>(std::abs(point.y - up.least));
    std::uint64_t& cell = cells[column * rows + up.step(point.y)];
    cell = std::max(cell, scrambled << 32 | place);
    peaks[column] = std::max(peaks[column], height << 32 | place);
  }
  for (std::size_t column = 0; column < columns; ++column) {
    if (const auto place = static_cast<std::uint32_t>(peaks[column]); place != 0)
      cells[column * rows + up.step(points[place - 1].y)] = place;
  }

  // A bit for each place, which lists those kept in order without a pass over the rest.
  std::vector<std::uint64_t> is_kept(points.size() / 64 + 1);
  for (const std::uint64_t cell : cells) {
    const auto place = static_cast<std::uint32_t>(cell);
    is_kept[place / 64] |= std::uint64_t{place != 0} << place % 64;
  }
  std::size_t count = 0;
  for (std::size_t word = 0; word < is_kept.size(); ++word) {
    for (std::uint64_t bits = is_kept[word]; bits != 0; bits &= bits - 1)
      points[count++] = points[64 * word + std::countr_zero(bits) - 1];
  }
  points.resize(count);
}

}  // namespace

std::vector<PlotPoint> thin(std::vector<PlotPoint> points, std::size_t most) {
  if (points.size() <= most) return points;
  const auto [across, up] = axes_over(points);
  // Four cells for each point allowed, since most stay empty.
  for (double rows = std::sqrt(most); points.size() > most;) {
    keep_one_per_cell(points, across, up, static_cast<std::size_t>(std::max(rows, 1.0)));
    rows *= 0.93 * std::sqrt(static_cast<double>(most) / static_cast<double>(points.size()));
  }
  return points;
}

}  // namespace mediant::report
