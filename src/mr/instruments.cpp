#include "mr/instruments.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "numeric/search.hpp"

namespace mediant::mr {

Rows ordered_by(std::vector<std::pair<double, std::uint32_t>> keyed_rows) {
  // Within one sign, a number's bits are in the order of its size.
  bucket_sort(keyed_rows, [](const auto& keyed) {
    const auto bits = std::bit_cast<std::uint64_t>(keyed.first);
    return std::signbit(keyed.first) ? ~bits : bits | std::uint64_t{1} << 63;
  });
  Rows rows(keyed_rows.size());
  std::ranges::transform(keyed_rows, rows.begin(), [](const auto& keyed) { return keyed.second; });
  return rows;
}

Rows strongest_first(const Column& effects, const Rows& rows) {
  std::vector<std::pair<double, std::uint32_t>> keyed(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) keyed[i] = {-effects[rows[i]].z(), rows[i]};
  return ordered_by(std::move(keyed));
}

Rows strongest_first(const Column& effects) {
  Rows all(effects.size());
  std::iota(all.begin(), all.end(), 0);
  return strongest_first(effects, all);
}

InstrumentRules::InstrumentRules(const Panel& panel, const InstrumentOptions& options)
    : panel_(panel),
      options_(options),
      least_z_(two_sided_quantile({std::log(options.p)})),
      least_mediator_z_(std::isnan(options.p_of_mediators)
                            ? least_z_
                            : two_sided_quantile({std::log(options.p_of_mediators)})),
      shrinkage_(options.ignore_ld ? 1 : 2 / std::sqrt(static_cast<double>(panel.samples()))),
      pruner_(std::make_shared<Pruner>(panel, options.r2)) {}

InstrumentRules::InstrumentRules(const InstrumentRules& whole, const Panel& part)
    : InstrumentRules(part, whole.options_) {
  shrinkage_ = whole.shrinkage_;
}

InstrumentRules InstrumentRules::for_one_locus() const {
  InstrumentRules copy = *this;
  copy.memo_ = std::make_shared<LdMemo>(panel_);
  return copy;
}

Variants InstrumentRules::candidates(const Phenotype& phenotype, double least_z) const {
  Variants variants = phenotype.effects->significant(phenotype.window, least_z);
  panel_.count_ahead(variants);
  std::erase_if(variants,
                [this](VariantIndex variant) { return panel_fault(variant) != Drop::none; });
  return variants;
}

Rows InstrumentRules::prune(const Variants& variants, const Rows& ranked,
                            PruningLimits limits) const {
  std::vector<SetBits> membership(variants.size());
  for (const std::uint32_t row : ranked) membership[row] = 1;
  const std::vector<Survivor> kept =
      pruner_->prune(variants, ranked, std::move(membership), limits);
  Rows rows(kept.size());
  std::ranges::transform(kept, rows.begin(), &Survivor::row);
  return rows;
}

LdMatrix InstrumentRules::ld(std::span<const VariantIndex> variants) const {
  LdMatrix ld =
      memo_ ? memo_->matrix(variants, shrinkage_) : ld_matrix(panel_, variants, shrinkage_);
  ld.ignored = options_.ignore_ld;
  return ld;
}

}  // namespace mediant::mr
