#include "smut/dosages.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

namespace mediant::smut {

VariantSummary summarise(Dosages dosages, std::span<const Index> rows,
                         const VariantLimits& limits) {
  double sum = 0;
  std::size_t absent = 0;
  float least = std::numeric_limits<float>::infinity();
  float most = -least;
  for (const Index row : rows) {
    const float dosage = dosages[row];
    if (std::isnan(dosage)) {
      ++absent;
      continue;
    }
    sum += dosage;
    least = std::min(least, dosage);
    most = std::max(most, dosage);
  }
  VariantSummary summary{.mean = sum / static_cast<double>(rows.size() - absent)};
  if (static_cast<double>(absent) / static_cast<double>(rows.size()) >= limits.missing_share) {
    summary.exclusion = Exclusion::missing_calls;
  } else if (!(least < most)) {
    summary.exclusion = Exclusion::constant;
  } else if (summary.maf() < limits.least_maf - 1e-12) {  // the same under either allele coding
    summary.exclusion = Exclusion::rare;
  }
  return summary;
}

UsableVariants::UsableVariants(std::span<const Dosages> variants, std::vector<Index> rows,
                               const VariantLimits& limits)
    : rows_(std::move(rows)) {
  for (const Dosages dosages : variants) {
    const VariantSummary summary = summarise(dosages, rows_, limits);
    if (summary.exclusion == Exclusion::none) variants_.push_back({dosages, summary});
  }
}

UsableVariants UsableVariants::subset(std::span<const Index> indices) const {
  UsableVariants chosen({}, rows_, {});
  for (const Index index : indices) chosen.variants_.push_back(variants_[index]);
  return chosen;
}

void UsableVariants::fill(const Variant& variant, double* column) const {
  const double mean = variant.summary.mean;
  for (const Index row : rows_) {
    const double dosage = variant.dosages[row];
    *column++ = std::isnan(dosage) ? 0 : dosage - mean;
  }
}

Matrix UsableVariants::centred() const {
  Matrix g(std::ssize(rows_), size());
  for (Index j = 0; j < size(); ++j) fill(variants_[j], g.col(j).data());
  return g;
}

Matrix UsableVariants::merged(BetaWeights weights) const {
  // The density is known up to a constant, which cancels in SKAT and so may keep it in range.
  Array log_weights(size());
  for (Index j = 0; j < size(); ++j) {
    const double maf = std::max(variants_[j].summary.maf(), 1e-12);
    log_weights[j] = (weights.a - 1) * std::log(maf) + (weights.b - 1) * std::log1p(-maf);
  }
  const Array squared_weights = (2 * (log_weights - log_weights.maxCoeff())).exp();

  std::unordered_map<std::string_view, std::size_t> position_of;
  std::vector<std::pair<Index, double>> distinct;  // a variant, and its copies' squared weights
  for (Index j = 0; j < size(); ++j) {
    const Dosages dosages = variants_[j].dosages;
    const std::string_view bytes(reinterpret_cast<const char*>(dosages.data()),
                                 dosages.size_bytes());
    const auto [entry, is_new] = position_of.emplace(bytes, distinct.size());
    if (is_new) distinct.emplace_back(j, 0);
    distinct[entry->second].second += squared_weights[j];
  }
  Matrix z(std::ssize(rows_), std::ssize(distinct));
  for (Index j = 0; j < z.cols(); ++j) {
    fill(variants_[distinct[j].first], z.col(j).data());
    if (distinct[j].second != 1) z.col(j) *= std::sqrt(distinct[j].second);
  }
  return z;
}

}  // namespace mediant::smut
