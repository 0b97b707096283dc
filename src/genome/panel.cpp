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
  Variants order(size());
  std::iota(order.begin(), order.end(), 0);
  if (!variants_.sort_genomically(order)) return;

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

std::uint64_t Panel::count_calls(VariantIndex variant) const {
  const popcount::CallCounts calls = popcount::count_calls(row(variant), sample_mask_);
  const std::uint64_t packed = std::uint64_t{1} << 63 | std::uint64_t{calls.missing} << 42 |
                               std::uint64_t{calls.no_copy} << 21 | calls.two_copies;
  counts_[variant].store(packed, std::memory_order_relaxed);
  return packed;
}

void Panel::count_ahead(std::span<const VariantIndex> variants) const {
  constexpr std::size_t look_ahead = 4;
  const auto is_counted = [this](VariantIndex variant) {
    return counts_[variant].load(std::memory_order_relaxed) != 0;
  };
  for (std::size_t i = 0; i < variants.size(); ++i) {
    if (i + look_ahead < variants.size() && !is_counted(variants[i + look_ahead]))
      prefetch(variants[i + look_ahead]);
    if (!is_counted(variants[i])) count_calls(variants[i]);
  }
}

bool Panel::have_same_calls(VariantIndex a, VariantIndex b) const {
  return std::equal(row(a), row(a) + packed_size(parts_[0].samples), row(b));
}

}  // namespace mediant
