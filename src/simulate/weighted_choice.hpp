#pragma once

#include <bit>
#include <cstddef>
#include <vector>

namespace mediant::simulate {

// Finds items in proportion to weights that keep changing, in logarithmic time (a Fenwick tree).
class WeightedChoice {
 public:
  explicit WeightedChoice(std::size_t items) : sums_(std::bit_ceil(items) + 1) {}

  [[nodiscard]] double total() const { return sums_.back(); }

  void add_weight(std::size_t item, double change) {
    for (std::size_t at = item + 1; at < sums_.size(); at += at & -at) sums_[at] += change;
  }

  // The item at `offset` when the weights are laid end to end. Rounding can give one of no weight,
  // or one past the last.
  [[nodiscard]] std::size_t find(double offset) const {
    std::size_t item = 0;
    for (std::size_t step = (sums_.size() - 1) / 2; step > 0; step /= 2) {
      const double sum = sums_[item + step];
      const bool beyond = sum <= offset;
      offset -= sum * static_cast<double>(beyond);
      item += step * static_cast<std::size_t>(beyond);
    }
    return item;
  }

 private:
  std::vector<double> sums_;
};

}  // namespace mediant::simulate
