#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "smut/types.hpp"

namespace mediant::smut {

// Dosages that are all 0, 1, 2 or missing, in two bits each: one variant's in every sample, or one
// sample's at every variant. Below, x is the dosage less 1, and 0 where it is missing.
class HardCalls {
 public:
  static constexpr Index word_size = 64;

  // Past the last call, both are 0.
  struct Word {
    std::uint64_t homozygous = 0;
    std::uint64_t marked = 0;  // two copies if homozygous, and otherwise missing
  };
  // Something for each kind of call.
  template <class Value>
  struct ByCall {
    Value none, one, two, absent;
  };
  // Consecutive places.
  struct Run {
    Index first;
    Index count;
  };

  explicit HardCalls(Index size) : size_(size), words_((size + word_size - 1) / word_size) {}
  // Nothing if any dosage is fractional.
  static std::optional<HardCalls> of(std::span<const float> dosages);
  // Line i of the result has call i of each of these, which are of one size.
  static std::vector<HardCalls> transposed(std::span<const HardCalls* const> lines);
  static std::vector<Run> runs_of(std::span<const Index> places);

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] std::span<const Word> words() const { return words_; }
  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(words_.data()), words().size_bytes()};
  }
  [[nodiscard]] HardCalls at(std::span<const Run> runs) const;
  [[nodiscard]] ByCall<Index> counts() const;
  [[nodiscard]] std::vector<Index> absent() const;

  // Writes each call's value.
  void expand(const ByCall<double>& values, double* out) const;
  // Adds factor x to `sums`, which have room for whole words.
  void add_to(double factor, double* sums) const;

 private:
  Index size_;
  std::vector<Word> words_;
};

// The lower triangle of the lines' sums of products of x, which are exact: its rows from `first`
// on.
Matrix call_products(std::span<const HardCalls* const> lines, Index first = 0);

}  // namespace mediant::smut
