#include "smut/dosages.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "numeric/large_array.hpp"

namespace mediant::smut {

namespace {

struct DosageTally {
  Index samples = 0;
  Index absent = 0;
  double sum = 0;
  bool varies = false;
};

DosageTally tally_of(std::span<const float> dosages) {
  DosageTally tally{.samples = std::ssize(dosages)};
  float least = std::numeric_limits<float>::infinity();
  float most = -least;
  for (const float dosage : dosages) {
    if (std::isnan(dosage)) {
      ++tally.absent;
      continue;
    }
    tally.sum += dosage;
    least = std::min(least, dosage);
    most = std::max(most, dosage);
  }
  tally.varies = least < most;
  return tally;
}

DosageTally tally_of(const HardCalls* calls) {
  const auto [none, one, two, absent] = calls->counts();
  return {calls->size(), absent, static_cast<double>(one + 2 * two),
          std::max({none, one, two}) < none + one + two};
}

std::vector<float> dosages_at(std::span<const float> dosages, std::span<const Index> rows) {
  std::vector<float> chosen(rows.size());
  std::ranges::transform(rows, chosen.begin(), [&](Index row) { return dosages[row]; });
  return chosen;
}

std::string_view bytes_of(std::span<const float> dosages) {
  return {reinterpret_cast<const char*>(dosages.data()), dosages.size_bytes()};
}

}  // namespace

StoredDosages::StoredDosages(std::span<const float> dosages) : calls_(HardCalls::of(dosages)) {
  if (!calls_) fractional_.assign(dosages.begin(), dosages.end());
}

VariantSummary summarise(Dosages dosages, const VariantLimits& limits) {
  const auto [samples, absent, sum, varies] =
      std::visit([](const auto& form) { return tally_of(form); }, dosages);
  VariantSummary summary{.mean = sum / static_cast<double>(samples - absent)};
  if (static_cast<double>(absent) / static_cast<double>(samples) >= limits.missing_share) {
    summary.exclusion = Exclusion::missing_calls;
  } else if (!varies) {
    summary.exclusion = Exclusion::constant;
  } else if (summary.maf() < limits.least_maf - 1e-12) {  // the same under either allele coding
    summary.exclusion = Exclusion::rare;
  }
  return summary;
}

VariantSummary summarise(std::span<const float> dosages, std::span<const Index> rows,
                         const VariantLimits& limits) {
  return summarise(dosages_at(dosages, rows), limits);
}

UsableVariants::UsableVariants(std::span<const Dosages> variants, std::vector<Index> rows,
                               const VariantLimits& limits)
    : rows_(std::move(rows)) {
  const std::vector<HardCalls::Run> runs = HardCalls::runs_of(rows_);
  for (const Dosages& dosages : variants) {
    Variant variant;
    std::optional<HardCalls> calls;
    std::vector<float> at_rows;
    if (const auto* packed = std::get_if<const HardCalls*>(&dosages)) {
      calls = (*packed)->at(runs);
    } else {
      variant.dosages = std::get<std::span<const float>>(dosages);
      at_rows = dosages_at(variant.dosages, rows_);
      calls = HardCalls::of(at_rows);
    }
    variant.summary = summarise(calls ? Dosages(&*calls) : Dosages(at_rows), limits);
    if (variant.summary.exclusion != Exclusion::none) continue;
    if (calls) variant.calls = std::make_shared<HardCalls>(std::move(*calls));
    variants_.push_back(std::move(variant));
  }
}

UsableVariants UsableVariants::subset(std::span<const Index> indices) const {
  UsableVariants chosen({}, rows_, {});
  for (const Index index : indices) chosen.variants_.push_back(variants_[index]);
  return chosen;
}

Matrix UsableVariants::expand(const std::vector<Weighted>& columns) const {
  Matrix z = blas::large_matrix(std::ssize(rows_), std::ssize(columns));
  double* out = z.data();
  for (const auto& [index, weight] : columns) {
    const auto& [calls, dosages, summary] = variants_[index];
    if (calls) {
      calls->expand(CallColumn{calls, summary.mean, weight}.values(), out);
      out += rows_.size();
      continue;
    }
    const double scale = std::sqrt(weight);
    for (const Index row : rows_) {
      *out++ = std::isnan(dosages[row]) ? 0 : (dosages[row] - summary.mean) * scale;
    }
  }
  return z;
}

Matrix UsableVariants::centred() const {
  std::vector<Weighted> all;
  for (Index j = 0; j < size(); ++j) all.emplace_back(j, 1);
  return expand(all);
}

SharedVariants UsableVariants::merged(BetaWeights weights, ProductMemory* memory) const {
  if (std::ranges::count(variants_, nullptr, &Variant::calls) > 0) {
    return SharedVariants(expand(distinct(weights)));
  }
  std::vector<CallColumn> columns;
  for (const auto& [index, weight] : distinct(weights)) {
    columns.push_back({variants_[index].calls, variants_[index].summary.mean, weight});
  }
  return SharedVariants(std::move(columns), memory);
}

std::vector<UsableVariants::Weighted> UsableVariants::distinct(BetaWeights weights) const {
  // The density is known up to a constant, which cancels in SKAT and so may keep it in range.
  Array log_weights(size());
  for (Index j = 0; j < size(); ++j) {
    const double maf = std::max(variants_[j].summary.maf(), 1e-12);
    log_weights[j] = (weights.a - 1) * std::log(maf) + (weights.b - 1) * std::log1p(-maf);
  }
  const Array squared_weights = (2 * (log_weights - log_weights.maxCoeff())).exp();

  std::unordered_map<std::string_view, std::size_t> position_of;
  std::vector<Weighted> found;
  for (Index j = 0; j < size(); ++j) {
    const Variant& variant = variants_[j];
    const auto [entry, is_new] = position_of.emplace(
        variant.calls ? variant.calls->bytes() : bytes_of(variant.dosages), found.size());
    if (is_new) found.emplace_back(j, 0);
    found[entry->second].second += squared_weights[j];
  }
  return found;
}

}  // namespace mediant::smut
