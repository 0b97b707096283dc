#include "smut/variant_matrix.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "numeric/large_array.hpp"
#include "smut/call_values.hpp"

namespace mediant::smut {
namespace {

class DenseVariants final : public VariantMatrix {
 public:
  explicit DenseVariants(Matrix z) : z_(std::move(z)) {}

  [[nodiscard]] Index rows() const override { return z_.rows(); }
  [[nodiscard]] Index cols() const override { return z_.cols(); }
  [[nodiscard]] const Matrix& dense() const override { return z_; }
  [[nodiscard]] Matrix columns(std::span<const Index> indices) const override {
    return z_(Eigen::all, std::vector(indices.begin(), indices.end()));
  }
  [[nodiscard]] Vector squared_norms() const override { return z_.colwise().squaredNorm(); }
  [[nodiscard]] Matrix times(View b) const override { return blas::product(z_, b); }
  [[nodiscard]] Matrix transposed_times(View b) const override {
    return blas::cross_product(z_, b);
  }
  [[nodiscard]] Matrix gram() const override { return blas::gram(z_); }
  [[nodiscard]] Matrix outer_gram() const override { return blas::outer_gram(z_); }

 private:
  Matrix z_;
};

using Lines = std::vector<const HardCalls*>;

Lines lines_of(const std::vector<HardCalls>& calls) {
  Lines lines;
  for (const HardCalls& line : calls) lines.push_back(&line);
  return lines;
}

// Turns X X' into (X + E)(X + E)', where the rows of X are the `lines`, its columns are `across`,
// and E has fill(row, column) where a call is missing. That adds C + C', for C = (X + E / 2) E'.
void fill_missing_calls(Matrix& products, const Lines& lines, const Lines& across,
                        const auto& fill) {
  std::vector<std::vector<Index>> absent;
  for (const HardCalls* column : across) absent.push_back(column->absent());
  const Index count = products.rows();
  constexpr Index together = 16;  // a row by itself would take a cache line for each entry
  Matrix changes(count + HardCalls::word_size, together);
  for (Index first = 0; first < count; first += together) {
    const Index end = std::min(first + together, count);
    changes.setZero();
    for (Index i = first; i < end; ++i) {
      auto change = changes.col(i - first);
      for (const Index place : lines[i]->absent()) {
        const double value = fill(i, place);
        across[place]->add_to(value, change.data());
        for (const Index j : absent[place]) change[j] += value * fill(j, place) / 2;
      }
      products.col(i).tail(count - i) += change.segment(i, count - i);
    }
    for (Index j = 0; j < end; ++j) {
      for (Index i = std::max(first, j); i < end; ++i) products(i, j) += changes(j, i - first);
    }
  }
}

// The products with Z take a few columns of the other factor at a time. Those that have a row for
// each sample are padded to whole words, and follow each other at `stride`.
template <int Count, class W>
MEDIANT_INLINE inline void add_to_samples(W width, std::span<const HardCalls::Word> words,
                                          HardCalls::ByCall<double> values, Index stride,
                                          double* by_sample, std::array<double, Count> factors) {
  using L = simd::Lanes<W>;
  for (const HardCalls::Word word : words) {
    for_values_of(width, word, values, [&](Index place, const auto& part) MEDIANT_INLINE {
#pragma GCC unroll 4
      for (int k = 0; k < Count; ++k)
        L::at(by_sample + k * stride + place).values += factors[k] * part;
    });
    by_sample += HardCalls::word_size;
  }
}

template <int Count, class W>
MEDIANT_INLINE inline std::array<double, Count> sum_over_samples(
    W width, std::span<const HardCalls::Word> words, HardCalls::ByCall<double> values, Index stride,
    const double* by_sample) {
  using L = simd::Lanes<W>;
  typename L::Vector sums[Count][2] = {};
  for (const HardCalls::Word word : words) {
    for_values_of(width, word, values, [&](Index place, const auto& part) MEDIANT_INLINE {
#pragma GCC unroll 4
      for (int k = 0; k < Count; ++k) {
        sums[k][place / L::lanes % 2] += L::at(by_sample + k * stride + place).values * part;
      }
    });
    by_sample += HardCalls::word_size;
  }
  std::array<double, Count> totals;
#pragma GCC unroll 4
  for (int k = 0; k < Count; ++k) totals[k] = L::sum(sums[k][0] + sums[k][1]);
  return totals;
}

// Without missing calls, the sums that centre a Gram matrix are whole numbers, so nothing is lost
// when they cancel.
class PackedVariants final : public VariantMatrix {
 public:
  PackedVariants(std::vector<CallColumn> columns, ProductMemory* memory)
      : columns_(std::move(columns)), memory_(memory), sums_(cols()), squared_norms_(cols()) {
    for (Index j = 0; j < cols(); ++j) {
      const auto [none, one, two, absent] = columns_[j].calls->counts();
      const HardCalls::ByCall<double> value = columns_[j].values();
      const auto times = [](Index count, double x) { return static_cast<double>(count) * x; };
      sums_[j] = times(two - none, 1) + times(absent, columns_[j].mean - 1);
      squared_norms_[j] = times(none, value.none * value.none) + times(one, value.one * value.one) +
                          times(two, value.two * value.two);
      complete_ = complete_ && absent == 0;
    }
  }

  [[nodiscard]] Index rows() const override { return columns_[0].calls->size(); }
  [[nodiscard]] Index cols() const override { return std::ssize(columns_); }
  [[nodiscard]] Vector squared_norms() const override { return squared_norms_; }

  [[nodiscard]] const Matrix& dense() const override {
    std::call_once(expanded_, [this] {
      std::vector<Index> all(cols());
      std::iota(all.begin(), all.end(), 0);
      dense_ = columns(all);
    });
    return dense_;
  }

  [[nodiscard]] Matrix columns(std::span<const Index> indices) const override {
    Matrix chosen = blas::large_matrix(rows(), std::ssize(indices));
    for (Index j = 0; j < chosen.cols(); ++j) {
      const CallColumn& column = columns_[indices[j]];
      column.calls->expand(column.values(), &chosen(0, j));
    }
    return chosen;
  }

  [[nodiscard]] Matrix times(View b) const override {
    Matrix result = Matrix::Zero(padded_rows(), b.cols());
    for_each_piece(b.cols(), [&](auto width, auto count, const Piece& piece) MEDIANT_INLINE {
      std::array<double, count> factors;
      for (int k = 0; k < count; ++k) factors[k] = b(piece.variant, piece.factor + k);
      add_to_samples<count>(width, piece.words, piece.values, result.rows(),
                            &result(piece.top, piece.factor), factors);
    });
    return result.topRows(rows());
  }

  [[nodiscard]] Matrix transposed_times(View b) const override {
    Matrix padded = Matrix::Zero(padded_rows(), b.cols());
    padded.topRows(rows()) = b;
    Matrix result = Matrix::Zero(cols(), b.cols());
    for_each_piece(b.cols(), [&](auto width, auto count, const Piece& piece) MEDIANT_INLINE {
      const auto sums = sum_over_samples<count>(width, piece.words, piece.values, padded.rows(),
                                                &padded(piece.top, piece.factor));
      for (int k = 0; k < count; ++k) result(piece.variant, piece.factor + k) += sums[k];
    });
    return result;
  }

  [[nodiscard]] Matrix gram() const override {
    Lines variants;
    ProductMemory::Lines shared;
    Vector scales(cols());
    for (const CallColumn& column : columns_) {
      scales[std::ssize(variants)] = std::sqrt(column.weight);
      variants.push_back(shared.emplace_back(column.calls).get());
    }
    Matrix products =
        memory_ != nullptr ? memory_->products(std::move(shared)) : call_products(variants);
    if (!complete_) {
      fill_missing_calls(products, variants, lines_of(HardCalls::transposed(variants)),
                         [&](Index variant, Index) { return columns_[variant].mean - 1; });
    }
    const auto n = static_cast<double>(rows());
    for (Index j = 0; j < cols(); ++j) {
      auto column = products.col(j).tail(cols() - j);
      column = (n * column - sums_[j] * sums_.tail(cols() - j))
                   .cwiseProduct(scales[j] / n * scales.tail(cols() - j));
    }
    return products;
  }

  // A whole weight is that many copies of the variant. No other can be counted in bits.
  [[nodiscard]] Matrix outer_gram() const override {
    Lines variants;
    std::vector<double> fills;
    for (const CallColumn& column : columns_) {
      if (column.weight != std::floor(column.weight)) return blas::outer_gram(dense());
      variants.resize(variants.size() + static_cast<std::size_t>(column.weight),
                      column.calls.get());
      fills.resize(variants.size(), column.mean - 1);
    }
    const std::vector<HardCalls> by_sample = HardCalls::transposed(variants);
    const Lines samples = lines_of(by_sample);
    Matrix products = call_products(samples);
    if (!complete_) {
      fill_missing_calls(products, samples, variants,
                         [&](Index, Index variant) { return fills[variant]; });
    }
    const auto n = static_cast<double>(rows());
    const Array sums = blas::symmetric_product(products, Vector::Ones(rows()));
    const double total = sums.sum();
    for (Index j = 0; j < rows(); ++j) {
      auto column = products.col(j).tail(rows() - j).array();
      column = (n * (n * column - sums.tail(rows() - j) - sums[j]) + total) * (1 / (n * n));
    }
    return products;
  }

 private:
  // Part of a column of Z, from row `top`, and the first column of the other factor that it meets.
  struct Piece {
    Index variant, top, factor;
    std::span<const HardCalls::Word> words;
    HardCalls::ByCall<double> values;
  };

  [[nodiscard]] Index padded_rows() const {
    return std::ssize(columns_[0].calls->words()) * HardCalls::word_size;
  }

  // Calls visit(register width, columns of the other factor, piece), in an order that keeps those
  // columns' rows in the nearest cache.
  void for_each_piece(Index factors, const auto& visit) const {
    constexpr Index most_words = 16;
    constexpr Index together = 64;
    const Index words = padded_rows() / HardCalls::word_size;
    const auto pass = [&](auto count, Index factor) {
      simd::run([&](auto width) MEDIANT_INLINE {
        for (Index left = 0; left < cols(); left += together) {
          for (Index first = 0; first < words; first += most_words) {
            for (Index j = left; j < std::min(left + together, cols()); ++j) {
              const HardCalls::Word* soon =
                  &columns_[std::min(j + 2, cols() - 1)].calls->words()[first];
              for (Index i = 0; i < std::min(most_words, words - first); i += 3)
                __builtin_prefetch(soon + i);
              const auto part =
                  columns_[j].calls->words().subspan(first, std::min(most_words, words - first));
              visit(width, count,
                    {j, first * HardCalls::word_size, factor, part, columns_[j].values()});
            }
          }
        }
      });
    };
    Index done = 0;
    for (; done + 4 <= factors; done += 4) pass(std::integral_constant<int, 4>(), done);
    for (; done + 2 <= factors; done += 2) pass(std::integral_constant<int, 2>(), done);
    if (done < factors) pass(std::integral_constant<int, 1>(), done);
  }

  std::vector<CallColumn> columns_;
  ProductMemory* memory_;
  Vector sums_;  // of each variant's dosages less 1
  Vector squared_norms_;
  bool complete_ = true;
  mutable std::once_flag expanded_;
  mutable Matrix dense_;
};

}  // namespace

HardCalls::ByCall<double> CallColumn::values() const {
  const double scale = std::sqrt(weight);
  return {-mean * scale, (1 - mean) * scale, (2 - mean) * scale, 0};
}

SharedVariants::SharedVariants(Matrix dense)
    : z_(std::make_shared<DenseVariants>(std::move(dense))) {}

SharedVariants::SharedVariants(std::vector<CallColumn> columns, ProductMemory* memory)
    : z_(std::make_shared<PackedVariants>(std::move(columns), memory)) {}

}  // namespace mediant::smut
