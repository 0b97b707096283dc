#pragma once

#include <memory>
#include <span>

#include "smut/product_memory.hpp"

namespace mediant::smut {

// A matrix Z of centred dosages, n x q, however it is stored. Threads may share it.
class VariantMatrix {
 public:
  virtual ~VariantMatrix() = default;

  [[nodiscard]] virtual Index rows() const = 0;
  [[nodiscard]] virtual Index cols() const = 0;
  [[nodiscard]] virtual const Matrix& dense() const = 0;
  [[nodiscard]] virtual Matrix columns(std::span<const Index> indices) const = 0;
  [[nodiscard]] virtual Vector squared_norms() const = 0;           // of the columns
  [[nodiscard]] virtual Matrix times(View b) const = 0;             // Z B
  [[nodiscard]] virtual Matrix transposed_times(View b) const = 0;  // Z'B
  [[nodiscard]] virtual Matrix gram() const = 0;                    // Z'Z, in the lower triangle
  [[nodiscard]] virtual Matrix outer_gram() const = 0;              // Z Z', likewise
};

// A column of Z: the calls less their mean, with 0 for a missing one, times the root of the weight.
struct CallColumn {
  std::shared_ptr<const HardCalls> calls;
  double mean;
  double weight;

  [[nodiscard]] HardCalls::ByCall<double> values() const;
};

// Owns a VariantMatrix, and stands for its dense form wherever a plain matrix is wanted.
class SharedVariants {
 public:
  explicit SharedVariants(Matrix dense);
  // This takes a 32nd of the memory, and its Gram matrices are counts of bits.
  explicit SharedVariants(std::vector<CallColumn> columns, ProductMemory* memory = nullptr);

  const VariantMatrix* operator->() const { return z_.get(); }
  const VariantMatrix& operator*() const { return *z_; }
  operator Matrix() const { return z_->dense(); }
  operator Eigen::Ref<const Matrix>() const { return z_->dense(); }

 private:
  std::shared_ptr<const VariantMatrix> z_;
};

}  // namespace mediant::smut
