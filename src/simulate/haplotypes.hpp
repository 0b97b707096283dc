#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace mediant::simulate {

// A cache line of numbers that are added side by side, so that one pass serves many vectors.
template <class Number>
struct alignas(64) Lanes : std::array<Number, 64 / sizeof(Number)> {
  friend Lanes operator+(const Lanes& left, const Lanes& right) {
    Lanes sum;
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < sum.size(); ++lane) sum[lane] = left[lane] + right[lane];
    return sum;
  }
};

// The 0/1 matrix H of variants by haplotypes, held as the genealogy that made it. Each variant
// names the set of haplotypes that carry it, and each set is one haplotype or the union of two
// earlier sets. Neighbouring trees share most sets, so a product with H costs some tens of
// additions a variant, not one for each haplotype. Person i has haplotypes 2i and 2i + 1.
class Haplotypes {
 public:
  // Sets below size() are the single haplotypes, and size() is the empty set.
  using Set = std::uint32_t;

  explicit Haplotypes(std::size_t people) : size_(static_cast<Set>(2 * people)) {}

  // The two sets must be disjoint.
  Set unite(Set first, Set second);
  void add_variant(Set carriers) { carriers_.push_back(carriers); }
  void keep_variants(std::span<const std::uint32_t> variants);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t people() const { return size_ / 2; }
  [[nodiscard]] std::size_t variants() const { return carriers_.size(); }
  [[nodiscard]] std::size_t sets() const { return size_ + 1 + unions_.size(); }
  [[nodiscard]] Set carriers(std::size_t variant) const { return carriers_[variant]; }

  // The same variants in `count` people, from person `first` on.
  [[nodiscard]] Haplotypes of_people(std::size_t first, std::size_t count) const;

  [[nodiscard]] std::vector<std::uint32_t> allele_counts() const;

  // The rows of a PLINK .bed file whose first allele is the derived one.
  [[nodiscard]] std::vector<std::uint8_t> packed_genotypes() const;

  // H v. `values` has one entry a set. Given v in the first size(), it leaves each variant's
  // result at carriers(variant).
  template <class Value>
  void sum_into_sets(std::vector<Value>& values) const {
    Value* sum = &values[size_];
    *sum = {};
    for (const auto& [first, second] : unions_) *++sum = values[first] + values[second];
  }

  // H'w. Given each variant's w added at carriers(variant) and zeros elsewhere, it leaves the
  // result in the first size() entries.
  template <class Value>
  void spread_to_haplotypes(std::vector<Value>& values) const {
    constexpr std::size_t lookahead = 24;  // the parts are scattered, and each is a cache miss
    for (std::size_t i = unions_.size(); i-- > 0;) {
      for (const Set part : unions_[i - std::min(i, lookahead)]) __builtin_prefetch(&values[part]);
      const Value weight = values[size_ + 1 + i];
      for (const Set part : unions_[i]) values[part] = values[part] + weight;
    }
  }

 private:
  Set size_;
  std::vector<std::array<Set, 2>> unions_;
  std::vector<Set> carriers_;
};

}  // namespace mediant::simulate
