#pragma once

#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <vector>

#include "genome/panel.hpp"

// From the counts of popcount.hpp to the correlation of two variants.
namespace mediant::pairwise {

// One variant, in the coding x of popcount.hpp. With its missing calls m filled by the mean, its
// dosage is x + mean m.
struct Dosage {
  const std::uint8_t* row;
  Chromosome chromosome;
  double homozygotes;
  double missing;
  double mean;
  double norm;  // root of the centred sum of squares

  Dosage(const Panel& panel, VariantIndex variant)
      : row(panel.row(variant)), chromosome(panel.variants().locus(variant).chromosome) {
    const popcount::CallCounts calls = panel.counts(variant);
    const double sum = static_cast<double>(calls.no_copy) - calls.two_copies;
    homozygotes = calls.no_copy + calls.two_copies;
    missing = calls.missing;
    mean = sum / (static_cast<double>(panel.samples()) - missing);
    norm = std::sqrt(homozygotes - sum * mean);
  }

  // The most that filling in can add to a sum of products, or take from it.
  [[nodiscard]] double slack() const { return std::abs(mean) * missing; }
};

// A .bed's rows start anywhere, and a vector that straddles two cache lines takes twice as long to
// load. So a row that will be read many times is copied here.
class AlignedRows {
 public:
  explicit AlignedRows(const Panel& panel) : bytes_(panel.sample_mask().size()) {}

  Dosage hold(Dosage dosage) {
    constexpr std::size_t rows_in_chunk = 32;
    const std::size_t place = count_++ % rows_in_chunk;
    if (place == 0) chunks_.emplace_back(new Line[rows_in_chunk * bytes_ / sizeof(Line)]);
    auto* const copy = reinterpret_cast<std::uint8_t*>(chunks_.back().get()) + place * bytes_;
    std::memcpy(copy, dosage.row, bytes_);
    dosage.row = copy;
    return dosage;
  }

 private:
  struct alignas(popcount::mask_step) Line {
    std::array<std::uint8_t, popcount::mask_step> bytes;
  };

  std::size_t bytes_;
  std::size_t count_ = 0;
  std::vector<std::unique_ptr<Line[]>> chunks_;
};

// The centred sum of products. The order of the terms makes it exactly symmetric.
inline double cross_product(const Panel& panel, const Dosage& a, const Dosage& b,
                            const popcount::PairCounts& counts) {
  const double filled = b.mean * (counts.a_where_b_missing - b.missing) +
                        a.mean * (counts.b_where_a_missing - a.missing);
  return (counts.agreement - a.homozygotes) + filled +
         a.mean * b.mean * (counts.both_missing - static_cast<double>(panel.samples()));
}

inline double cross_product(const Panel& panel, const Dosage& a, const Dosage& b) {
  return cross_product(panel, a, b, popcount::count_pair(a.row, b.row, panel.sample_mask()));
}

// In a small panel r^2 can equal the threshold exactly; rounding must not decide then.
inline double threshold_of(double r2) {
  return std::sqrt(r2) * (1 + 1e-12);
}

// Whether |r| exceeds the threshold. The agreement alone settles nearly every pair; the missing
// calls are counted only where they could change the answer.
inline bool exceeds(const Panel& panel, const Dosage& a, const Dosage& b, std::uint32_t agreement,
                    double r_threshold) {
  const double limit = r_threshold * (a.norm * b.norm);
  const double unfilled =
      std::abs(agreement - a.homozygotes - a.mean * b.mean * static_cast<double>(panel.samples()));
  if (std::abs(unfilled - limit) > a.slack() + b.slack()) return unfilled > limit;
  return std::abs(cross_product(panel, a, b)) > limit;
}

}  // namespace mediant::pairwise
