#include "genome/ld.hpp"

#include <algorithm>
#include <cmath>

namespace mediant {
namespace {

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

// The centred sum of products. The order of the terms makes it exactly symmetric.
double cross_product(const Panel& panel, const Dosage& a, const Dosage& b) {
  const popcount::PairCounts counts = popcount::count_pair(a.row, b.row, panel.sample_mask());
  const double filled = b.mean * (counts.a_where_b_missing - b.missing) +
                        a.mean * (counts.b_where_a_missing - a.missing);
  return (counts.agreement - a.homozygotes) + filled +
         a.mean * b.mean * (counts.both_missing - static_cast<double>(panel.samples()));
}

// A variant that pruning has kept in some sets, and with which later ones are compared.
struct Lead {
  VariantIndex variant;
  SetBits sets;
  Dosage dosage;
};

// Whether |r| exceeds the threshold. The agreement alone settles nearly every pair; the missing
// calls are counted only where they could change the answer.
bool exceeds(const Panel& panel, const Dosage& a, popcount::Mask a_homozygotes, const Dosage& b,
             double r_threshold) {
  if (a.chromosome != b.chromosome) return false;
  const double limit = r_threshold * (a.norm * b.norm);
  const double unfilled =
      std::abs(popcount::count_agreement(a.row, a_homozygotes, b.row) - a.homozygotes -
               a.mean * b.mean * static_cast<double>(panel.samples()));
  if (std::abs(unfilled - limit) > a.slack() + b.slack()) return unfilled > limit;
  return std::abs(cross_product(panel, a, b)) > limit;
}

}  // namespace

LdMatrix LdMatrix::subset(std::span<const std::uint32_t> kept) const {
  LdMatrix result{kept.size()};
  result.values.reserve(kept.size() * kept.size());
  for (const std::uint32_t i : kept) {
    for (const std::uint32_t j : kept) result.values.push_back((*this)(i, j));
  }
  return result;
}

LdMatrix ld_matrix(const Panel& panel, std::span<const VariantIndex> variants, double shrinkage) {
  std::vector<Dosage> dosages;
  dosages.reserve(variants.size());
  for (const VariantIndex variant : variants) dosages.emplace_back(panel, variant);
  const std::size_t n = variants.size();
  LdMatrix ld{n, std::vector<double>(n * n)};
  for (std::size_t i = 0; i < n; ++i) {
    const Dosage& a = dosages[i];
    ld.values[i * n + i] = 1;
    for (std::size_t j = 0; j < i; ++j) {
      const Dosage& b = dosages[j];
      if (a.chromosome != b.chromosome) continue;
      ld.values[i * n + j] = ld.values[j * n + i] =
          (1 - shrinkage) * cross_product(panel, a, b) / (a.norm * b.norm);
    }
  }
  return ld;
}

void prune_sets(const Panel& panel, std::span<const VariantIndex> ranked, double r2_threshold,
                std::span<SetBits> membership, std::size_t settled) {
  // In a small panel r^2 can equal the threshold exactly; rounding must not decide then.
  const double r_threshold = std::sqrt(r2_threshold) * (1 + 1e-12);
  std::vector<Lead> leads;  // in genomic order
  std::vector<std::uint8_t> homozygotes(panel.sample_mask().size());
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    if (i + 2 < ranked.size()) panel.prefetch(ranked[i + 2]);
    SetBits& sets = membership[i];
    if (sets == 0) continue;
    const Dosage candidate(panel, ranked[i]);
    popcount::mask_homozygotes(candidate.row, panel.sample_mask(), homozygotes.data());
    // The nearest leads are the likeliest to discard it, so the search spreads outwards.
    const auto place = std::ranges::lower_bound(leads, ranked[i], {}, &Lead::variant);
    auto left = place;
    auto right = place;
    while (i >= settled && sets != 0 && (left != leads.begin() || right != leads.end())) {
      const bool go_left =
          right == leads.end() ||
          (left != leads.begin() && ranked[i] - left[-1].variant < right->variant - ranked[i]);
      const Lead& lead = go_left ? *--left : *right++;
      if ((lead.sets & sets) != 0 &&
          exceeds(panel, candidate, homozygotes, lead.dosage, r_threshold))
        sets &= ~lead.sets;
    }
    if (sets != 0) leads.insert(place, {ranked[i], sets, candidate});
  }
}

}  // namespace mediant
