#pragma once

#include <absl/functional/function_ref.h>

#include "io/qtl_source.hpp"

namespace mediant {

// Puts a source's associations on the standardised scale, b = z / sqrt(N) and se = 1 / sqrt(N).
class Standardiser {
 public:
  // Decides whether the source is standardised already, and logs why. `frequency_of` gives the
  // frequency of one of its variants, or NaN. Where the scale or N cannot be known, that is an
  // error.
  Standardiser(const QtlSource& source, const DataSource& options,
               absl::FunctionRef<double(VariantIndex)> frequency_of, Log& log);

  // Or says why the association cannot be used.
  [[nodiscard]] Drop apply(Association& association) const {
    // 0 times any number but a finite one is NaN.
    if (!(0 * association.beta + 0 * association.se + association.se > 0)) [[unlikely]] {
      const bool finite = std::isfinite(association.beta) && std::isfinite(association.se);
      return finite ? Drop::invalid_se : Drop::missing_effect;
    }
    if (!rescales_) return Drop::none;
    association.beta = static_cast<float>(se_ * association.beta / association.se);
    association.se = static_cast<float>(se_);
    return std::isfinite(association.beta) ? Drop::none : Drop::invalid_se;
  }

 private:
  bool rescales_ = false;
  double se_ = 0;
};

}  // namespace mediant
