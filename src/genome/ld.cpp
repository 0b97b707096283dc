#include "genome/ld.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "genome/pairwise.hpp"

namespace mediant {
namespace {

using pairwise::AlignedRows;
using pairwise::Dosage;
using pairwise::threshold_of;

// The variants that an LdMemo has met, numbered in the order of meeting.
class MetVariants {
 public:
  MetVariants(const Panel& panel, std::size_t expected) : panel_(panel), rows_(panel) {
    numbers_.reserve(expected);
    dosages_.reserve(expected);
  }

  [[nodiscard]] std::size_t size() const { return dosages_.size(); }
  [[nodiscard]] const Dosage& operator[](std::uint32_t number) const { return dosages_[number]; }

  std::vector<std::uint32_t> meet(std::span<const VariantIndex> variants) {
    std::vector<std::uint32_t> met(variants.size());
    for (std::size_t i = 0; i < met.size(); ++i) {
      const auto [entry, is_new] = numbers_.try_emplace(variants[i], size());
      met[i] = entry->second;
      if (!is_new) continue;
      const Dosage& dosage = dosages_.emplace_back(rows_.hold({panel_, variants[i]}));
      if (dosage.missing > 0 && dosage.missing <= most_listed)
        popcount::list_missing(dosage.row, panel_.sample_mask(), missing_samples_);
      list_ends_.push_back(missing_samples_.size());
    }
    correlations_.resize(size() * (size() + 1) / 2, NAN);
    return met;
  }

  // Of the later of the two with those met before, and itself; NaN until needed.
  double& correlation(std::size_t a, std::size_t b) {
    const auto [earlier, later] = std::minmax(a, b);
    return correlations_[later * (later + 1) / 2 + earlier];
  }

  // A variant with more missing calls than this has no list.
  static constexpr double most_listed = 200;
  [[nodiscard]] std::span<const std::uint32_t> missing_samples(std::uint32_t number) const {
    return {missing_samples_.data() + list_ends_[number],
            missing_samples_.data() + list_ends_[number + 1]};
  }

 private:
  const Panel& panel_;
  AlignedRows rows_;
  absl::flat_hash_map<VariantIndex, std::uint32_t> numbers_;
  std::vector<Dosage> dosages_;
  std::vector<double> correlations_;
  std::vector<std::uint32_t> missing_samples_;
  std::vector<std::size_t> list_ends_ = {0};
};

using Numbers = std::span<const std::uint32_t>;

// The counts of some variants that have few missing calls, for each pair that has one from `first`
// on. Looking those calls up in the other variants is quicker than passing over all samples.
class FewMissing {
 public:
  static constexpr double most_calls = 12;  // of a variant, on average

  FewMissing(const Panel& panel, const MetVariants& met, Numbers variants, std::size_t first)
      : size_(variants.size()), agreements_(size_ * size_), where_missing_(size_ * size_) {
    std::vector<const std::uint8_t*> rows(size_);
    std::vector<Place> places;  // of each variant's missing calls in turn
    places.reserve(static_cast<std::size_t>(most_calls) * size_);
    std::vector<std::size_t> starts(size_ + 1);
    for (std::size_t a = 0; a < size_; ++a) {
      rows[a] = met[variants[a]].row;
      for (const std::uint32_t sample : met.missing_samples(variants[a]))
        places.push_back({sample / 4, terms[sample % 4].data()});
      starts[a + 1] = places.size();
    }
    std::vector<std::uint32_t> sums(places.size() + 1);  // of the terms so far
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
#pragma GCC unroll 4
      for (std::size_t i = starts[from]; i < places.size(); ++i)
        sums[i + 1] = sum += places[i].terms[row[places[i].byte]];
      for (std::size_t b = from; b < size_; ++b)
        where_missing_[a * size_ + b] = sums[starts[b + 1]] - sums[starts[b]];
    }
  }

  // For b < a.
  [[nodiscard]] popcount::PairCounts counts(std::size_t a, std::size_t b) const {
    return {agreements_[a * size_ + b], where_missing_[a * size_ + b] & 0xffff,
            where_missing_[b * size_ + a] & 0xffff, where_missing_[a * size_ + b] >> 16};
  }

  static bool suits(const MetVariants& met, Numbers variants) {
    double calls = 0;
    for (const std::uint32_t variant : variants) {
      if (met[variant].missing > MetVariants::most_listed) return false;
      calls += met[variant].missing;
    }
    return calls <= most_calls * static_cast<double>(variants.size());
  }

 private:
  // By a call's place in its byte, and that byte: 1 + x, and in the upper half whether it is
  // missing.
  static constexpr auto terms = [] {
    constexpr std::array<std::uint32_t, 4> by_call = {0, 1 | 1U << 16, 1, 2};
    std::array<std::array<std::uint32_t, 256>, 4> table{};
    for (std::size_t i = 0; i < 1024; ++i)
      table[i / 256][i % 256] = by_call[i % 256 >> 2 * (i / 256) & 3];
    return table;
  }();
  struct Place {
    std::size_t byte;
    const std::uint32_t* terms;
  };

  std::size_t size_;
  std::vector<std::uint32_t> agreements_;
  std::vector<std::uint32_t> where_missing_;  // over the second variant's missing calls
};

// Moves to the front some variants whose correlations with each other are all known, and counts
// them.
std::size_t put_acquainted_first(MetVariants& met, std::span<std::uint32_t> variants) {
  std::ranges::sort(variants);
  std::size_t count = 0;
  for (std::uint32_t& variant : variants) {
    const auto is_unknown = [&](std::uint32_t earlier) {
      return std::isnan(met.correlation(variant, earlier));
    };
    if (std::ranges::none_of(variants.first(count), is_unknown))
      std::swap(variant, variants[count++]);
  }
  return count;
}

void correlate_all(const Panel& panel, MetVariants& met, std::vector<std::uint32_t> variants) {
  const std::size_t first = put_acquainted_first(met, variants);
  if (first == variants.size()) return;
  const auto fill = [&](auto product) {
    for (std::size_t i = first; i < variants.size(); ++i) {
      const Dosage a = met[variants[i]];
      for (std::size_t j = 0; j < i; ++j) {
        const Dosage& b = met[variants[j]];
        met.correlation(variants[i], variants[j]) =
            a.chromosome == b.chromosome ? product(a, b, i, j) / (a.norm * b.norm) : 0;
      }
    }
  };
  if (!FewMissing::suits(met, variants)) {
    return fill(
        [&](const Dosage& a, const Dosage& b, auto...) { return cross_product(panel, a, b); });
  }
  const FewMissing few(panel, met, variants, first);
  fill([&](const Dosage& a, const Dosage& b, std::size_t i, std::size_t j) {
    return cross_product(panel, a, b, few.counts(i, j));
  });
}

}  // namespace

LdMatrix LdMatrix::subset(std::span<const std::uint32_t> kept) const {
  LdMatrix result{kept.size(), std::vector<double>(kept.size() * kept.size()), ignored};
  for (auto next = result.values.begin(); const std::uint32_t i : kept) {
    for (const std::uint32_t j : kept) *next++ = (*this)(i, j);
  }
  return result;
}

struct LdMemo::Store : MetVariants {
  using MetVariants::MetVariants;
};

LdMemo::LdMemo(const Panel& panel) : panel_(panel) {}
LdMemo::~LdMemo() = default;

LdMatrix LdMemo::matrix(std::span<const VariantIndex> variants, double shrinkage) {
  // Their correlations take up to 4 MB, and their genotypes 8.
  const std::size_t most_remembered =
      std::min<std::size_t>(1000, (8 << 20) / panel_.sample_mask().size());
  const std::size_t n = variants.size();
  if (!store_ || store_->size() > most_remembered) store_ = std::make_unique<Store>(panel_, n);
  const std::vector<std::uint32_t> met = store_->meet(variants);
  correlate_all(panel_, *store_, met);
  LdMatrix ld{n, std::vector<double>(n * n)};
  for (std::size_t i = 0; i < n; ++i) {
    ld.values[i * n + i] = 1;
    for (std::size_t j = 0; j < i; ++j)
      ld.values[i * n + j] = ld.values[j * n + i] =
          (1 - shrinkage) * store_->correlation(met[i], met[j]);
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
