#include "mr/direct_effect.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "numeric/search.hpp"

namespace mediant::mr {
namespace {

// The exposure's instruments first; then by the sum over mediators of the rank of |z|; then by the
// largest |z|.
Rows order_of_preference(const DirectDesign& all, Rows pool) {
  std::vector<std::size_t> rank_sum(all.instruments.size());
  std::vector<double> largest_z(all.instruments.size());
  for (const Column& mediator : std::span(all.columns).subspan(1)) {
    Rows ascending = pool;
    std::ranges::stable_sort(ascending, {}, [&](std::uint32_t row) { return mediator[row].z(); });
    for (std::size_t rank = 0; rank < ascending.size(); ++rank) {
      const std::uint32_t row = ascending[rank];
      rank_sum[row] += rank;
      largest_z[row] = std::max(largest_z[row], mediator[row].z());
    }
  }
  std::ranges::stable_sort(pool, std::greater(), [&](std::uint32_t row) {
    return std::tuple(static_cast<bool>(all.for_exposure[row]), rank_sum[row], largest_z[row]);
  });
  return pool;
}

}  // namespace

std::size_t DirectDesign::exposure_instruments() const {
  return static_cast<std::size_t>(std::count(for_exposure.begin(), for_exposure.end(), true));
}

DirectDesign DirectDesign::subset(const Rows& rows) const {
  DirectDesign part{pick(instruments, rows), pick(for_exposure, rows), pick(reported, rows)};
  for (const Column& column : columns) part.columns.push_back(pick(column, rows));
  part.outcome = pick(outcome, rows);
  return part;
}

DirectInstruments::DirectInstruments(const InstrumentRules& rules, const Phenotype& exposure,
                                     const Phenotype& outcome,
                                     std::span<const float> mediator_frequency)
    : rules_(rules),
      exposure_(exposure),
      outcome_(outcome),
      mediator_frequency_(mediator_frequency) {
  const Candidates candidates = find_candidates(rules, exposure);
  const Column y = outcome.effects->at(candidates.variants);
  Rows rows;
  for (std::uint32_t row = 0; row < y.size(); ++row) {
    if (rules.passes_steiger(candidates.effects[row], y[row]) &&
        is_comparable(candidates.variants[row])) {
      rows.push_back(row);
    }
  }
  strong_ = candidates.subset(rows);
}

bool DirectInstruments::is_comparable(VariantIndex variant) const {
  return rules_.frequencies_agree(variant,
                                  {exposure_.frequency, outcome_.frequency, mediator_frequency_});
}

// The median over the exposure's variants that could serve against the outcome.
double DirectInstruments::unreported_se() {
  if (!std::isnan(unreported_se_)) return unreported_se_;
  const Variants reported = exposure_.effects->significant(exposure_.window, 0);
  const Column x = exposure_.effects->at(reported);
  const Column y = outcome_.effects->at(reported);
  std::vector<double> errors;
  for (std::size_t row = 0; row < reported.size(); ++row) {
    if (y[row].known() && rules_.panel_fault(reported[row]) == Drop::none &&
        rules_.frequencies_agree(reported[row], {exposure_.frequency, outcome_.frequency})) {
      errors.push_back(x[row].se);
    }
  }
  return unreported_se_ = errors.empty() ? missing : quantile(errors, 0.5);
}

DirectDesign DirectInstruments::gather(Variants variants,
                                       std::span<const Phenotype> mediators) const {
  DirectDesign design{.for_exposure = std::vector<bool>(variants.size()),
                      .columns = {exposure_.effects->at(variants)},
                      .outcome = outcome_.effects->at(variants)};
  for (const Effect& effect : design.columns[0]) design.reported.push_back(effect.known());
  for (const Phenotype& mediator : mediators)
    design.columns.push_back(mediator.effects->at(variants));
  design.instruments = std::move(variants);
  return design;
}

// The rows that compete to be instruments, with the exposure's own marked in `all`.
Rows DirectInstruments::pool(DirectDesign& all) const {
  const Column& x = all.columns[0];
  const auto every_mediator = [&](std::uint32_t row, auto test) {
    return std::all_of(all.columns.begin() + 1, all.columns.end(),
                       [&](const Column& mediator) { return test(mediator[row]); });
  };
  Rows strong;
  Rows pool;
  for (std::uint32_t row = 0; row < all.instruments.size(); ++row) {
    const auto acts_on_mediator_first = [&](Effect m) {
      return rules_.passes_steiger(m, all.outcome[row]);
    };
    if (std::ranges::binary_search(strong_.variants, all.instruments[row])) {
      if (every_mediator(row, [](Effect m) { return m.known(); })) strong.push_back(row);
    } else if (every_mediator(row, acts_on_mediator_first) && is_comparable(all.instruments[row]) &&
               (x[row].known() || exposure_.unreported_is_null)) {
      pool.push_back(row);
    }
  }
  for (const std::uint32_t row : rules_.prune(all.instruments, strongest_first(x, strong))) {
    if (every_mediator(row, [&](Effect m) { return rules_.passes_steiger(x[row], m); })) {
      all.for_exposure[row] = true;
      pool.push_back(row);
    }
  }
  std::ranges::sort(pool);
  return pool;
}

DirectDesign DirectInstruments::choose(std::span<const Phenotype> mediators) {
  Variants variants = strong_.variants;
  for (const Phenotype& mediator : mediators) {
    Variants both;
    std::ranges::set_union(variants, rules_.candidates(mediator), std::back_inserter(both));
    variants = std::move(both);
  }
  DirectDesign all = gather(std::move(variants), mediators);
  const Rows competing = pool(all);
  DirectDesign design =
      all.subset(rules_.prune(all.instruments, order_of_preference(all, competing)));
  // QTL studies that report only significant effects would otherwise leave the mediators without
  // instruments of their own.
  for (Effect& effect : design.columns[0]) {
    if (!effect.known()) effect = {0, unreported_se()};
  }
  return design;
}

}  // namespace mediant::mr
