#include "pipeline/study/scale.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "io/error.hpp"
#include "numeric/search.hpp"

namespace mediant {
namespace {

// A per-allele SE grows as 1 / sqrt(2 f (1 - f)) for rarer alleles; a standardised one does not.
// The smallest SEs are compared because sample sizes vary, and only downwards.
struct ScaleEvidence {
  double rare_over_common = missing;  // of 5th percentiles, at MAF < 0.1 and > 0.3
  double smallest = std::numeric_limits<double>::infinity();
  double largest = 0;
  std::size_t count = 0;
};

ScaleEvidence sample_errors(const QtlSource& source,
                            absl::FunctionRef<double(VariantIndex)> frequency_of) {
  constexpr std::size_t enough = 3000;
  constexpr std::size_t most_per_feature = 500;
  ScaleEvidence evidence;
  std::vector<double> ratios;  // within features, whose units may differ
  // By ID, so that the sample does not depend on the order of a file's rows.
  std::vector<std::pair<std::size_t, std::size_t>> order;
  for (const Feature& feature : source.features)
    order.emplace_back(std::hash<std::string>()(feature.id), order.size());
  std::ranges::make_heap(order, std::greater());
  for (std::size_t i = 0;
       !order.empty() && (evidence.count < enough || (ratios.size() < 5 && i < 200)); ++i) {
    std::ranges::pop_heap(order, std::greater());
    const std::vector<Association> associations = source.read(order.back().second);
    order.pop_back();
    std::vector<double> rare;
    std::vector<double> common;
    const auto stride = static_cast<std::uint32_t>(associations.size() / most_per_feature + 1);
    for (const auto& [variant, beta, se] : associations) {
      const std::uint32_t lot =
          std::bit_cast<std::uint32_t>(std::abs(beta)) + source.variants.locus(variant).position;
      if (lot % stride != 0 || !(se > 0) || !std::isfinite(se)) continue;
      ++evidence.count;
      evidence.smallest = std::min<double>(evidence.smallest, se);
      evidence.largest = std::max<double>(evidence.largest, se);
      const double maf = 0.5 - std::abs(frequency_of(variant) - 0.5);
      if (maf < 0.1) rare.push_back(se);
      if (maf > 0.3) common.push_back(se);
    }
    if (rare.size() >= 3 && common.size() >= 3)
      ratios.push_back(quantile(rare, 0.05) / quantile(common, 0.05));
  }
  if (!ratios.empty()) evidence.rare_over_common = quantile(ratios, 0.5);
  return evidence;
}

Scale judge_scale(const ScaleEvidence& evidence, double n) {
  if (evidence.smallest == 1 && evidence.largest == 1) return Scale::per_allele;  // they are z
  const double smallest = evidence.smallest * std::sqrt(n);  // 1 if standardised, at the full N
  if (std::abs(evidence.rare_over_common - 1) < 0.2 || std::abs(smallest - 1) < 1e-4)
    return Scale::standardised;
  if (evidence.rare_over_common > 1.45) return Scale::per_allele;
  const bool all_equal = evidence.count >= 3 && evidence.smallest == evidence.largest;
  return all_equal || (smallest > 0.99 && smallest < 1.2) ? Scale::standardised : Scale::detect;
}

}  // namespace

Standardiser::Standardiser(const QtlSource& source, const DataSource& options,
                           absl::FunctionRef<double(VariantIndex)> frequency_of, Log& log) {
  const std::string& flag = options.flag_prefix;
  if (source.standardised) {
    if (options.scale == Scale::detect) return;
    throw InputError("{}scale would be ignored: {} is standardised by its sample sizes", flag,
                     source.path);
  }
  const double n = std::isnan(options.n) ? source.sample_size : options.n;
  Scale scale = options.scale;
  std::string grounds = fmt::format("as {}scale says", flag);
  if (scale == Scale::detect) {
    const ScaleEvidence evidence = sample_errors(source, frequency_of);
    scale = judge_scale(evidence, n);
    grounds =
        std::isnan(evidence.rare_over_common)
            ? fmt::format("SEs run from {:.3g} to {:.3g}", evidence.smallest, evidence.largest)
            : fmt::format("the smallest SEs of rare variants are {:.2f} times those of common ones",
                          evidence.rare_over_common);
  }
  if (scale == Scale::detect) {
    throw InputError(
        "{0}: cannot tell the scale of its effects ({1}); give {2}scale standardised, or "
        "{2}scale per-allele with the sample size in {2}n",
        source.path, grounds, flag);
  }
  if (scale == Scale::standardised) {
    log.note("  effects are standardised ({})", grounds);
    if (!std::isnan(options.n))
      log.warn("{} is standardised already and does not need {}n", source.path, flag);
    return;
  }
  if (!(n >= 2)) {
    throw InputError("{}: effects are per allele ({}), and the sample size N is unknown; give {}n",
                     source.path, grounds, flag);
  }
  log.note("  effects are per allele ({}); standardised as z/sqrt(N), with N = {:.0f}", grounds, n);
  rescales_ = true;
  se_ = 1 / std::sqrt(n);
}

}  // namespace mediant
