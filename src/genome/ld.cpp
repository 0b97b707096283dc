#include "genome/ld.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <iterator>
#include <optional>

#include "genome/pairwise.hpp"

namespace mediant {
namespace {

using pairwise::AlignedRows;
using pairwise::Dosage;
using pairwise::threshold_of;

// A variant that an LdMemo has met.
struct MetVariant {
  Dosage dosage;
  std::uint32_t number;              // in the order of meeting
  std::vector<double> correlations;  // with those met before, and itself; NaN until needed
  std::vector<std::uint32_t> listed_samples;

  std::span<const std::uint32_t> missing_samples(const Panel& panel) {
    if (listed_samples.empty() && dosage.missing > 0) {
      listed_samples.reserve(static_cast<std::size_t>(dosage.missing));
      popcount::list_missing(dosage.row, panel.sample_mask(), listed_samples);
    }
    return listed_samples;
  }
};

double& correlation_of(MetVariant& a, MetVariant& b) {
  return a.number > b.number ? a.correlations[b.number] : b.correlations[a.number];
}

// The counts of some variants that have few missing calls, for each pair that has one from `first`
// on. Looking those calls up in the other variants is quicker than passing over all samples.
class FewMissing {
 public:
  static constexpr double most_calls = 12;  // of a variant, on average

  FewMissing(const Panel& panel, std::span<MetVariant* const> variants, std::size_t first)
      : size_(variants.size()), agreements_(size_ * size_), where_missing_(size_ * size_) {
    std::vector<const std::uint8_t*> rows(size_);
    std::vector<std::uint32_t> samples;  // of each variant in turn
    std::vector<std::size_t> starts = {0};
    for (std::size_t a = 0; a < size_; ++a) {
      rows[a] = variants[a]->dosage.row;
      std::ranges::copy(variants[a]->missing_samples(panel), std::back_inserter(samples));
      starts.push_back(samples.size());
    }
    // By call: 1 + x, and in the upper half whether it is missing.
    constexpr std::array<std::uint32_t, 4> terms = {0, 1 | 1U << 16, 1, 2};
    std::vector<std::uint32_t> sums(samples.size() + 1);  // of the terms so far
    popcount::MaskBytes homozygotes(panel.sample_mask().size());
    for (std::size_t a = 0; a < size_; ++a) {
      if (a >= first) {
        popcount::mask_homozygotes(rows[a], panel.sample_mask(), homozygotes.data());
        popcount::count_agreements(rows[a], homozygotes, std::span(rows).first(a),
                                   &agreements_[a * size_]);
      }
      const std::size_t from = a < first ? first : 0;
      const std::uint8_t* const row = rows[a];
      std::uint32_t sum = sums[starts[from]];
      for (std::size_t i = starts[from]; i < samples.size(); ++i)
        sums[i + 1] = sum += terms[static_cast<std::size_t>(get_call(row, samples[i]))];
      for (std::size_t b = from; b < size_; ++b)
        where_missing_[a * size_ + b] = sums[starts[b + 1]] - sums[starts[b]];
    }
  }

  // For b < a.
  [[nodiscard]] popcount::PairCounts counts(std::size_t a, std::size_t b) const {
    return {agreements_[a * size_ + b], where_missing_[a * size_ + b] & 0xffff,
            where_missing_[b * size_ + a] & 0xffff, where_missing_[a * size_ + b] >> 16};
  }

  // The sums above have 16 bits.
  static bool suits(std::span<MetVariant* const> variants) {
    double calls = 0;
    for (const MetVariant* variant : variants) calls += variant->dosage.missing;
    return calls <= std::min(most_calls * static_cast<double>(variants.size()), 32'000.0);
  }

 private:
  std::size_t size_;
  std::vector<std::uint32_t> agreements_;
  std::vector<std::uint32_t> where_missing_;  // over the second variant's missing calls
};

// Moves to the front some variants whose correlations with each other are all known, and counts
// them.
std::size_t put_acquainted_first(std::span<MetVariant*> variants) {
  std::ranges::sort(variants, {}, &MetVariant::number);
  std::size_t count = 0;
  for (MetVariant*& variant : variants) {
    const auto is_unknown = [&](const MetVariant* earlier) {
      return std::isnan(variant->correlations[earlier->number]);
    };
    if (std::ranges::none_of(variants.first(count), is_unknown))
      std::swap(variant, variants[count++]);
  }
  return count;
}

void correlate_all(const Panel& panel, std::vector<MetVariant*> variants) {
  const std::size_t first = put_acquainted_first(variants);
  if (first == variants.size()) return;
  std::optional<FewMissing> few;
  if (FewMissing::suits(variants)) few.emplace(panel, variants, first);
  for (std::size_t i = first; i < variants.size(); ++i) {
    const Dosage a = variants[i]->dosage;
    for (std::size_t j = 0; j < i; ++j) {
      const Dosage& b = variants[j]->dosage;
      double& r = correlation_of(*variants[i], *variants[j]) = 0;
      if (a.chromosome != b.chromosome) continue;
      r = (few ? cross_product(panel, a, b, few->counts(i, j)) : cross_product(panel, a, b)) /
          (a.norm * b.norm);
    }
  }
}

}  // namespace

LdMatrix LdMatrix::subset(std::span<const std::uint32_t> kept) const {
  LdMatrix result{kept.size(), std::vector<double>(kept.size() * kept.size()), ignored};
  for (auto next = result.values.begin(); const std::uint32_t i : kept) {
    for (const std::uint32_t j : kept) *next++ = (*this)(i, j);
  }
  return result;
}

struct LdMemo::Store {
  AlignedRows rows;
  std::deque<MetVariant> variants;
  absl::flat_hash_map<VariantIndex, MetVariant*> by_index;
};

LdMemo::LdMemo(const Panel& panel) : panel_(panel) {}
LdMemo::~LdMemo() = default;

LdMatrix LdMemo::matrix(std::span<const VariantIndex> variants, double shrinkage) {
  // Their correlations take up to 4 MB, and their genotypes 8.
  const std::size_t most_remembered =
      std::min<std::size_t>(1000, (8 << 20) / panel_.sample_mask().size());
  const std::size_t n = variants.size();
  if (!store_ || store_->variants.size() > most_remembered) {
    store_ = std::make_unique<Store>(Store{AlignedRows(panel_)});
    store_->by_index.reserve(n);
  }
  std::vector<MetVariant*> met(n);
  for (std::size_t i = 0; i < n; ++i) {
    MetVariant*& variant = store_->by_index[variants[i]];
    if (variant == nullptr) {
      const auto number = static_cast<std::uint32_t>(store_->variants.size());
      variant = &store_->variants.emplace_back(MetVariant{
          store_->rows.hold({panel_, variants[i]}), number, std::vector<double>(number + 1, NAN)});
    }
    met[i] = variant;
  }
  correlate_all(panel_, met);
  LdMatrix ld{n, std::vector<double>(n * n)};
  for (std::size_t i = 0; i < n; ++i) {
    ld.values[i * n + i] = 1;
    for (std::size_t j = 0; j < i; ++j)
      ld.values[i * n + j] = ld.values[j * n + i] =
          (1 - shrinkage) * correlation_of(*met[i], *met[j]);
  }
  return ld;
}

std::vector<bool> have_r2_between(const Panel& panel, VariantIndex lead,
                                  std::span<const VariantIndex> variants, double least,
                                  double most) {
  const Dosage own(panel, lead);
  popcount::MaskBytes homozygotes(panel.sample_mask().size());
  popcount::mask_homozygotes(own.row, panel.sample_mask(), homozygotes.data());
  std::vector<const std::uint8_t*> rows(variants.size());
  std::ranges::transform(variants, rows.begin(), [&](VariantIndex v) { return panel.row(v); });
  std::vector<std::uint32_t> agreements(variants.size());
  popcount::count_agreements(own.row, homozygotes, rows, agreements.data());
  const double least_r = threshold_of(least);
  const double most_r = threshold_of(most);
  std::vector<bool> between(variants.size());
  for (std::size_t i = 0; i < variants.size(); ++i) {
    const Dosage other(panel, variants[i]);
    between[i] = other.chromosome == own.chromosome &&
                 exceeds(panel, own, other, agreements[i], least_r) &&
                 !exceeds(panel, own, other, agreements[i], most_r);
  }
  return between;
}

// Dosages are whole numbers, so two whose means differ by d have differences with a variance of at
// least f (1 - f), for f the fraction in d, less a quarter for each missing call. That variance is
// (s_a - s_b)^2 + 2 (1 - r) s_a s_b, which rules out most pairs by their frequencies alone.
std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_above(
    const Panel& panel, std::span<const VariantIndex> variants, double r2) {
  const double r = threshold_of(r2);
  const auto samples = static_cast<double>(panel.samples());
  AlignedRows copies(panel);
  std::vector<Dosage> dosages;
  std::vector<float> means;
  std::vector<float> spreads;
  std::vector<float> slacks;
  for (const VariantIndex variant : variants) {
    const Dosage& dosage = dosages.emplace_back(copies.hold({panel, variant}));
    means.push_back(static_cast<float>(dosage.mean));
    spreads.push_back(static_cast<float>(dosage.norm / std::sqrt(samples)));
    slacks.push_back(static_cast<float>(dosage.missing / 4 / samples + 1e-6));
  }
  const auto least_variance = [](float gap) {
    const float fraction = std::abs(1 - std::abs(gap));  // or 1 less it, for gaps up to 2
    return fraction * (1 - fraction);
  };
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  std::vector<float> room(variants.size());
  Variants possible(variants.size());
  std::vector<const std::uint8_t*> rows(variants.size());
  std::vector<std::uint32_t> agreements(variants.size());
  popcount::MaskBytes homozygotes(panel.sample_mask().size());
  const auto twice_r = static_cast<float>(2 * r);
  for (std::uint32_t b = 1; b < variants.size(); ++b) {
    const float mean = means[b];
    const float spread = spreads[b];
    const float own = spread * spread + slacks[b];
    for (std::size_t a = 0; a < b; ++a) {
      room[a] = own + slacks[a] + spreads[a] * (spreads[a] - twice_r * spread) -
                std::min(least_variance(means[a] - mean), least_variance(means[a] + mean));
    }
    std::size_t count = 0;
    for (std::uint32_t a = 0; a < b; ++a) {
      possible[count] = a;
      count += static_cast<std::size_t>(room[a] > 0);
    }
    if (count == 0) continue;
    popcount::mask_homozygotes(dosages[b].row, panel.sample_mask(), homozygotes.data());
    for (std::size_t i = 0; i < count; ++i) rows[i] = dosages[possible[i]].row;
    popcount::count_agreements(dosages[b].row, homozygotes, std::span(rows).first(count),
                               agreements.data());
    for (std::size_t i = 0; i < count; ++i) {
      const Dosage& a = dosages[possible[i]];
      if (a.chromosome == dosages[b].chromosome && exceeds(panel, dosages[b], a, agreements[i], r))
        pairs.emplace_back(possible[i], b);
    }
  }
  return pairs;
}

}  // namespace mediant
