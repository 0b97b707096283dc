#include "genome/ld.hpp"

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

std::vector<Dosage> dosages_of(const Panel& panel, std::span<const VariantIndex> variants) {
  std::vector<Dosage> dosages;
  dosages.reserve(variants.size());
  for (const VariantIndex variant : variants) dosages.emplace_back(panel, variant);
  return dosages;
}

// The centred sum of products. The order of the terms makes it exactly symmetric.
double cross_product(const Panel& panel, const Dosage& a, const Dosage& b) {
  const popcount::PairCounts counts = popcount::count_pair(a.row, b.row, panel.sample_mask());
  const double filled = b.mean * (counts.a_where_b_missing - b.missing) +
                        a.mean * (counts.b_where_a_missing - a.missing);
  return (counts.agreement - a.homozygotes) + filled +
         a.mean * b.mean * (counts.both_missing - static_cast<double>(panel.samples()));
}

// Whether |r| exceeds the threshold. The agreement alone settles nearly every pair; the missing
// calls are counted only where they could change the answer.
bool exceeds(const Panel& panel, const Dosage& a, const Dosage& b, std::uint32_t agreement,
             double r_threshold) {
  const double limit = r_threshold * a.norm * b.norm;
  const double unfilled =
      std::abs(agreement - a.homozygotes - a.mean * b.mean * static_cast<double>(panel.samples()));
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
  const std::vector<Dosage> dosages = dosages_of(panel, variants);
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
                std::span<SetBits> membership) {
  // In a small panel r^2 can equal the threshold exactly; rounding must not decide then.
  const double r_threshold = std::sqrt(r2_threshold) * (1 + 1e-12);
  const std::vector<Dosage> dosages = dosages_of(panel, ranked);
  std::vector<std::uint32_t> remaining;
  for (std::uint32_t i = 0; i < ranked.size(); ++i) {
    if (membership[i] != 0) remaining.push_back(i);
  }
  std::vector<std::uint32_t> rivals(remaining.size());
  std::vector<const std::uint8_t*> rows(remaining.size());
  std::vector<std::uint32_t> agreements(remaining.size());
  std::vector<std::uint8_t> scratch(panel.sample_mask().size());

  while (remaining.size() > 1) {
    const Dosage& lead = dosages[remaining[0]];
    const SetBits lead_sets = membership[remaining[0]];
    std::size_t count = 0;
    for (const std::uint32_t i : std::span(remaining).subspan(1)) {
      if ((membership[i] & lead_sets) == 0 || dosages[i].chromosome != lead.chromosome) continue;
      rivals[count] = i;
      rows[count++] = dosages[i].row;
    }
    popcount::count_agreements(lead.row, std::span(rows).first(count), panel.sample_mask(),
                               scratch.data(), agreements.data());
    for (std::size_t k = 0; k < count; ++k) {
      const bool linked = exceeds(panel, lead, dosages[rivals[k]], agreements[k], r_threshold);
      membership[rivals[k]] &= linked ? ~lead_sets : ~SetBits{0};
    }
    std::erase_if(remaining, [&, first = remaining[0]](std::uint32_t i) {
      return i == first || membership[i] == 0;
    });
  }
}

}  // namespace mediant
