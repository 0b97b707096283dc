#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "genome/packed_genotypes.hpp"
#include "genome/popcount.hpp"
#include "genome/variant.hpp"

namespace mediant {

// Panel variants, in ascending order unless said otherwise.
using Variants = std::vector<VariantIndex>;

// The panel variants from `begin` up to but not including `end`.
struct VariantRange {
  VariantIndex begin = 0;
  VariantIndex end = 0;

  [[nodiscard]] bool contains(VariantIndex variant) const {
    return variant >= begin && variant < end;
  }
};

// An LD reference: packed genotypes, with variants numbered in genomic order. Genotypes are
// touched only when asked about, so a run on one locus does not pay for the genome.
class Panel {
 public:
  static constexpr std::size_t most_samples = (1U << 21) - 1;

  // `parts` hold the rows of `variants` one after another, in any order of position, for the same
  // samples. Only `samples_in_use` count.
  Panel(VariantTable variants, std::vector<PackedGenotypes> parts,
        std::span<const std::size_t> samples_in_use);

  // Some of another panel's samples in use. It shares the genotypes, and so costs no memory.
  Panel(const Panel& whole, std::span<const std::size_t> samples_in_use);

  [[nodiscard]] const VariantTable& variants() const { return genotypes_->variants; }
  [[nodiscard]] VariantIndex size() const { return variants().size(); }
  [[nodiscard]] std::vector<std::size_t> samples_in_use() const;
  [[nodiscard]] std::size_t samples() const { return samples_; }
  [[nodiscard]] popcount::Mask sample_mask() const { return sample_mask_; }
  [[nodiscard]] const std::uint8_t* row(VariantIndex variant) const { return rows_[variant]; }

  // Starts to bring a row into the cache, for a loop that will reach it shortly.
  // Always inlined, because GCC deletes a call to a function that does nothing else.
  [[gnu::always_inline]] void prefetch(VariantIndex variant) const {
    for (std::size_t at = 0; at < std::min<std::size_t>(sample_mask_.size(), 1024); at += 64)
      __builtin_prefetch(rows_[variant] + at, 0, 2);
  }

  // The same for a variant's locus, its counts, and the address of its row.
  [[gnu::always_inline]] void prefetch_description(VariantIndex variant) const {
    __builtin_prefetch(&rows_[variant]);
    variants().prefetch(variant);
    if (!counts_.empty()) __builtin_prefetch(&counts_[variant]);
  }

  // The variants at most `distance` base pairs from `centre`.
  [[nodiscard]] VariantRange around(Locus centre, std::int64_t distance) const;

  [[nodiscard]] popcount::CallCounts counts(VariantIndex variant) const {
    if (counts_.empty()) return popcount::count_calls(row(variant), sample_mask_);
    std::uint64_t packed = counts_[variant].load(std::memory_order_relaxed);
    if (packed == 0) packed = count_calls(variant);
    const auto field = [packed](int shift) {
      return static_cast<std::uint32_t>(packed >> shift & most_samples);
    };
    return {field(0), field(21), field(42)};
  }

  // Does the counting for these variants now, which is faster than one by one.
  void count_ahead(std::span<const VariantIndex> variants) const;

  // Of the effect allele. NaN if no sample is called.
  [[nodiscard]] double frequency(VariantIndex variant) const {
    const popcount::CallCounts calls = counts(variant);
    const double called = static_cast<std::uint32_t>(samples_) - calls.missing;
    return (called + calls.two_copies - calls.no_copy) / (2 * called);
  }

  // Whether the dosage varies, as a correlation needs.
  [[nodiscard]] bool is_polymorphic(VariantIndex variant) const {
    const popcount::CallCounts calls = counts(variant);
    const std::size_t called = samples_ - calls.missing;
    return calls.two_copies < called && calls.no_copy < called &&
           calls.two_copies + calls.no_copy > 0;
  }

  [[nodiscard]] bool have_same_calls(VariantIndex a, VariantIndex b) const;

 private:
  struct Genotypes {
    Genotypes(VariantTable unsorted, std::vector<PackedGenotypes> files);

    VariantTable variants;
    std::vector<PackedGenotypes> parts;
    std::vector<const std::uint8_t*> rows;
  };

  Panel(std::shared_ptr<const Genotypes> genotypes, std::span<const std::size_t> samples_in_use);
  std::uint64_t count_calls(VariantIndex variant) const;

  std::shared_ptr<const Genotypes> genotypes_;
  std::span<const std::uint8_t* const> rows_;
  std::size_t samples_;
  popcount::MaskBytes sample_mask_;
  // 21 bits each, and a "known" bit. Empty in a part of another panel, which counts afresh.
  mutable std::vector<std::atomic<std::uint64_t>> counts_;
};

}  // namespace mediant
