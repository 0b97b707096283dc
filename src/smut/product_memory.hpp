#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "smut/hard_calls.hpp"

namespace mediant::smut {

// Neighbouring windows share most of their variants, so this keeps the last one's sums of products.
// They are whole numbers, and what is remembered changes no digit. Threads may share it.
class ProductMemory {
 public:
  using Lines = std::vector<std::shared_ptr<const HardCalls>>;

  // As call_products().
  [[nodiscard]] Matrix products(Lines lines);

 private:
  struct Window;

  std::mutex mutex_;
  std::shared_ptr<const Window> last_;
};

}  // namespace mediant::smut
