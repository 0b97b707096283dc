#include "genome/panel.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace mediant {

static_assert(PackedGenotypes::padding >= popcount::mask_step);

Panel::Panel(VariantTable variants, std::vector<PackedGenotypes> parts,
             std::span<const std::size_t> samples_in_use)
    : variants_(std::move(variants)),
      parts_(std::move(parts)),
      samples_(samples_in_use.size()),
      counts_(variants_.size()) {
  const std::size_t steps = (packed_size(parts_.at(0).samples) - 1) / popcount::mask_step + 1;
  sample_mask_.resize(steps * popcount::mask_step);
  for (const std::size_t sample : samples_in_use) {
    set_call(sample_mask_.data(), sample, Call::no_copy);  // both bits
  }
  rows_.reserve(size());
  for (const PackedGenotypes& part : parts_) {
    for (std::size_t i = 0; i < part.variants; ++i) rows_.push_back(part.row(i));
  }
  sort_by_position();
}

void Panel::sort_by_position() {
  const auto precedes = [this](VariantIndex a, VariantIndex b) { return variants_.precedes(a, b); };
  Variants order(size());
  std::iota(order.begin(), order.end(), 0);
  if (std::ranges::is_sorted(order, precedes)) return;
  std::ranges::stable_sort(order, precedes);

  variants_.reorder(order);
  std::vector<const std::uint8_t*> rows;
  rows.reserve(size());
  for (const VariantIndex variant : order) rows.push_back(rows_[variant]);
  rows_ = std::move(rows);
}

VariantRange Panel::around(Locus centre, std::int64_t distance) const {
  const auto shifted = [centre](std::int64_t step) {
    const std::int64_t last = std::numeric_limits<std::uint32_t>::max();
    return Locus{centre.chromosome, static_cast<std::uint32_t>(
                                        std::clamp<std::int64_t>(centre.position + step, 0, last))};
  };
  return {variants_.first_from(shifted(-distance)), variants_.first_from(shifted(distance + 1))};
}

popcount::CallCounts Panel::counts(VariantIndex variant) const {
  std::uint64_t packed = counts_[variant].load(std::memory_order_relaxed);
  if (packed == 0) {
    const popcount::CallCounts counted = popcount::count_calls(row(variant), sample_mask_);
    packed = std::uint64_t{1} << 63 | std::uint64_t{counted.missing} << 42 |
             std::uint64_t{counted.no_copy} << 21 | counted.two_copies;
    counts_[variant].store(packed, std::memory_order_relaxed);
  }
  const auto field = [packed](int shift) {
    return static_cast<std::uint32_t>(packed >> shift & most_samples);
  };
  return {field(0), field(21), field(42)};
}

double Panel::frequency(VariantIndex variant) const {
  const popcount::CallCounts calls = counts(variant);
  const auto called = static_cast<double>(samples_ - calls.missing);
  return (called + calls.two_copies - calls.no_copy) / (2 * called);
}

bool Panel::is_polymorphic(VariantIndex variant) const {
  const popcount::CallCounts calls = counts(variant);
  const std::size_t called = samples_ - calls.missing;
  return calls.two_copies < called && calls.no_copy < called &&
         calls.two_copies + calls.no_copy > 0;
}

bool Panel::have_same_calls(VariantIndex a, VariantIndex b) const {
  return std::equal(row(a), row(a) + packed_size(parts_[0].samples), row(b));
}

}  // namespace mediant
