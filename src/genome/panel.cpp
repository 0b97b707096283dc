#include "genome/panel.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace mediant {

static_assert(PackedGenotypes::padding >= popcount::mask_step);

Panel::Genotypes::Genotypes(VariantTable unsorted, std::vector<PackedGenotypes> files)
    : variants(std::move(unsorted)), parts(std::move(files)) {
  rows.reserve(variants.size());
  for (const PackedGenotypes& part : parts) {
    for (std::size_t i = 0; i < part.variants; ++i) rows.push_back(part.row(i));
  }
  Variants order(variants.size());
  std::iota(order.begin(), order.end(), 0);
  if (!variants.sort_genomically(order)) return;

  variants.reorder(order);
  std::vector<const std::uint8_t*> sorted;
  sorted.reserve(rows.size());
  for (const VariantIndex variant : order) sorted.push_back(rows[variant]);
  rows = std::move(sorted);
}

Panel::Panel(std::shared_ptr<const Genotypes> genotypes,
             std::span<const std::size_t> samples_in_use)
    : genotypes_(std::move(genotypes)), rows_(genotypes_->rows), samples_(samples_in_use.size()) {
  const std::size_t bytes = packed_size(genotypes_->parts.at(0).samples);
  sample_mask_.resize(((bytes - 1) / popcount::mask_step + 1) * popcount::mask_step);
  for (const std::size_t sample : samples_in_use) {
    set_call(sample_mask_.data(), sample, Call::no_copy);  // both bits
  }
}

Panel::Panel(VariantTable variants, std::vector<PackedGenotypes> parts,
             std::span<const std::size_t> samples_in_use)
    : Panel(std::make_shared<Genotypes>(std::move(variants), std::move(parts)), samples_in_use) {
  counts_ = decltype(counts_)(size());
}

Panel::Panel(const Panel& whole, std::span<const std::size_t> samples_in_use)
    : Panel(whole.genotypes_, samples_in_use) {}

std::vector<std::size_t> Panel::samples_in_use() const {
  std::vector<std::size_t> samples;
  for (std::size_t sample = 0; samples.size() < samples_; ++sample) {
    if (get_call(sample_mask_.data(), sample) == Call::no_copy) samples.push_back(sample);
  }
  return samples;
}

VariantRange Panel::around(Locus centre, std::int64_t distance) const {
  const auto shifted = [centre](std::int64_t step) {
    const std::int64_t last = std::numeric_limits<std::uint32_t>::max();
    return Locus{centre.chromosome, static_cast<std::uint32_t>(
                                        std::clamp<std::int64_t>(centre.position + step, 0, last))};
  };
  return {variants().first_from(shifted(-distance)), variants().first_from(shifted(distance + 1))};
}

std::uint64_t Panel::count_calls(VariantIndex variant) const {
  const popcount::CallCounts calls = popcount::count_calls(row(variant), sample_mask_);
  const std::uint64_t packed = std::uint64_t{1} << 63 | std::uint64_t{calls.missing} << 42 |
                               std::uint64_t{calls.no_copy} << 21 | calls.two_copies;
  counts_[variant].store(packed, std::memory_order_relaxed);
  return packed;
}

void Panel::count_ahead(std::span<const VariantIndex> variants) const {
  if (counts_.empty()) return;
  Variants wanted(variants.size());
  std::size_t count = 0;
  for (const VariantIndex variant : variants) {
    wanted[count] = variant;
    count += static_cast<std::size_t>(counts_[variant].load(std::memory_order_relaxed) == 0);
  }
  // A prefetch is ignored where nothing is mapped yet, and one read maps 64 kB.
  for (std::uintptr_t last = 0; const VariantIndex variant : std::span(wanted).first(count)) {
    const std::uintptr_t region = reinterpret_cast<std::uintptr_t>(row(variant)) >> 16;
    if (std::exchange(last, region) != region)
      static_cast<void>(*static_cast<const volatile std::uint8_t*>(row(variant)));
  }
  constexpr std::size_t look_ahead = 8;
  for (std::size_t i = 0; i < count + look_ahead; ++i) {
    if (i < count) prefetch(wanted[i]);
    if (i >= look_ahead) count_calls(wanted[i - look_ahead]);
  }
}

bool Panel::have_same_calls(VariantIndex a, VariantIndex b) const {
  return std::equal(row(a), row(a) + packed_size(genotypes_->parts[0].samples), row(b));
}

}  // namespace mediant
