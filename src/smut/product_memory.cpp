#include "smut/product_memory.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "numeric/large_array.hpp"

namespace mediant::smut {
namespace {

// With fewer samples, counting is as quick as looking up. With more, a float is not exact.
constexpr Index least_samples = 2048;
constexpr Index most_samples = 1 << 24;

}  // namespace

struct ProductMemory::Window {
  Window(Lines own, const Matrix& all)
      : lines(std::move(own)), products(all.rows() * (all.rows() + 1) / 2) {
    for (Index j = 0; j < all.cols(); ++j) {
      places.emplace(lines[j]->bytes(), j);
      Eigen::Map<Eigen::VectorXf>(&products[place_of(j, j)], all.rows() - j) =
          all.col(j).tail(all.rows() - j).cast<float>();
    }
  }

  // For i >= j.
  [[nodiscard]] Index place_of(Index i, Index j) const {
    return j * std::ssize(lines) - j * (j + 1) / 2 + i;
  }

  Lines lines;
  std::unordered_map<std::string_view, Index> places;
  blas::LargeArray<float> products;
};

Matrix ProductMemory::products(Lines lines) {
  const Index count = std::ssize(lines);
  const Index samples = lines[0]->size();
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Window> last = last_;
  lock.unlock();

  // The known lines go first, and keep the order that they had.
  std::vector<const HardCalls*> arranged;
  std::vector<Index> earlier(count, -1);  // each line's place in the last window
  std::vector<Index> rank(count);         // and in `arranged`
  if (last && last->lines[0]->size() == samples) {
    for (Index i = 0, latest = -1; i < count; ++i) {
      const auto found = last->places.find(lines[i]->bytes());
      if (found == last->places.end() || found->second <= latest) continue;
      earlier[i] = latest = found->second;
      rank[i] = std::ssize(arranged);
      arranged.push_back(lines[i].get());
    }
  }
  const Index known = std::ssize(arranged);
  for (Index i = 0; i < count; ++i) {
    if (earlier[i] >= 0) continue;
    rank[i] = std::ssize(arranged);
    arranged.push_back(lines[i].get());
  }

  Matrix all = call_products(arranged, known);
  if (known > 0) {
    const Matrix fresh = std::exchange(all, blas::large_matrix(count, count));
    for (Index j = 0; j < count; ++j) {
      for (Index i = j; i < count; ++i) {
        const auto [low, high] = std::minmax(rank[i], rank[j]);
        all(i, j) = high < known ? last->products[last->place_of(earlier[i], earlier[j])]
                                 : fresh(high - known, low);
      }
    }
  }
  if (samples < least_samples || samples > most_samples) return all;
  auto window = std::make_shared<const Window>(std::move(lines), all);
  lock.lock();
  last_.swap(window);
  return all;
}

}  // namespace mediant::smut
