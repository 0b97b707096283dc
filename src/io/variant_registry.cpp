#include "io/variant_registry.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace mediant {
namespace {

constexpr std::uint64_t frequency_unit = std::uint64_t{1} << 32;

}  // namespace

void VariantRegistry::Batch::push_back(const DescribedVariant& described) {
  Variant variant = described.variant;
  alleles_.assign(variant.effect_allele).append(variant.other_allele);
  for (char& letter : alleles_) letter = absl::ascii_toupper(letter);
  variant.effect_allele = std::string_view(alleles_).substr(0, variant.effect_allele.size());
  variant.other_allele = std::string_view(alleles_).substr(variant.effect_allele.size());
  const bool turned = variant.effect_allele.size() == variant.other_allele.size() &&
                      variant.other_allele < variant.effect_allele;
  if (turned) std::swap(variant.effect_allele, variant.other_allele);
  variants_.push_back(variant);
  const auto key =
      std::tie(variant.id, variant.locus.position, variant.effect_allele, variant.other_allele);
  details_.push_back({absl::Hash<decltype(key)>()(key), static_cast<float>(described.frequency),
                      turned, described.rival_locus});
}

VariantRegistry::VariantRegistry() : numbers_(0, ByVariant{this}, ByVariant{this}) {}

std::vector<VariantRegistry::Entry> VariantRegistry::add(const Batch& batch) {
  constexpr VariantIndex look_ahead = 8;
  std::vector<Entry> entries;
  entries.reserve(batch.details_.size());
  VariantIndex number = no_variant;
  for (VariantIndex row = 0; row < batch.variants_.size(); ++row) {
    const Batch::Detail& detail = batch.details_[row];
    const Probe probe{batch.variants_[row], detail.hash};
    // Neighbouring features list the same variants in the same order.
    if (++number >= variants_.size() || tallies_[number].hash != probe.hash ||
        variants_[number] != probe.variant) {
      if (row + look_ahead < batch.variants_.size())
        numbers_.prefetch(Probe{{}, batch.details_[row + look_ahead].hash});
      number = *numbers_.lazy_emplace(probe, [&](const auto& construct) {
        construct(variants_.size());
        variants_.push_back(probe.variant);
        tallies_.push_back({probe.hash});
        rival_loci_.push_back(detail.rival_locus);
      });
    }
    Tally& tally = tallies_[number];
    tally.always_turned &= static_cast<int>(detail.turned);
    if (detail.frequency >= 0 && detail.frequency <= 1) {
      const auto units = static_cast<std::uint64_t>(double{detail.frequency} *
                                                    static_cast<double>(frequency_unit));
      tally.frequency_sum += detail.turned ? frequency_unit - units : units;
      ++tally.frequency_rows;
    }
    entries.push_back({number, detail.turned});
  }
  return entries;
}

std::vector<VariantRegistry::Entry> VariantRegistry::finish(QtlSource& source) {
  numbers_.clear();
  std::vector<VariantIndex> order(variants_.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [this](VariantIndex a, VariantIndex b) { return variants_.precedes(a, b); });

  const bool has_rivals = std::ranges::any_of(rival_loci_, &Locus::known);
  std::vector<Entry> renumbered(order.size());
  for (const VariantIndex number : order) {
    const Tally& tally = tallies_[number];
    Variant variant = variants_[number];
    double frequency =
        static_cast<double>(tally.frequency_sum) / frequency_unit / tally.frequency_rows;
    if (tally.always_turned != 0) {
      std::swap(variant.effect_allele, variant.other_allele);
      frequency = 1 - frequency;
    }
    renumbered[number] = {source.variants.size(), tally.always_turned};
    source.variants.push_back(variant);
    source.frequencies.push_back(static_cast<float>(frequency));
    if (has_rivals) source.rival_loci.push_back(rival_loci_[number]);
  }
  return renumbered;
}

}  // namespace mediant
