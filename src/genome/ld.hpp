#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "genome/panel.hpp"

// Linkage disequilibrium: the Pearson correlation of dosages, in which a missing call takes the
// variant's mean. Variants on different chromosomes have none. All variants must be polymorphic.
namespace mediant {

// A symmetric matrix, stored whole.
struct LdMatrix {
  std::size_t size = 0;
  std::vector<double> values;
  bool ignored = false;  // the identity, by the user's choice

  [[nodiscard]] double operator()(std::size_t i, std::size_t j) const {
    return values[i * size + j];
  }
  // The rows and columns listed.
  [[nodiscard]] LdMatrix subset(std::span<const std::uint32_t> kept) const;
};

// Gives one thread the LD of overlapping sets of variants, as the fits at one locus need. What it
// remembers changes no digit.
class LdMemo {
 public:
  explicit LdMemo(const Panel& panel);
  LdMemo(const LdMemo&) = delete;
  LdMemo& operator=(const LdMemo&) = delete;
  ~LdMemo();

  // (1 - shrinkage) C + shrinkage I.
  [[nodiscard]] LdMatrix matrix(std::span<const VariantIndex> variants, double shrinkage = 0);

 private:
  struct Store;

  const Panel& panel_;
  std::unique_ptr<Store> store_;
};

inline LdMatrix ld_matrix(const Panel& panel, std::span<const VariantIndex> variants,
                          double shrinkage = 0) {
  return LdMemo(panel).matrix(variants, shrinkage);
}

// For each variant, whether its r^2 with `lead` is above `least` and not above `most`.
std::vector<bool> have_r2_between(const Panel& panel, VariantIndex lead,
                                  std::span<const VariantIndex> variants, double least,
                                  double most);

// The pairs whose r^2 is above a threshold, as places in `variants`, the lower first. It is quick
// for a threshold near 1.
std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_above(
    const Panel& panel, std::span<const VariantIndex> variants, double r2);

}  // namespace mediant
