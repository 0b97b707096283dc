#include "mr/direct_effect.hpp"

#include <algorithm>
#include <iterator>

#include "numeric/search.hpp"

namespace mediant::mr {
namespace {

// The exposure's instruments first; then by the sum over mediators of the rank of |z|; then by the
// largest |z|.
Rows order_of_preference(const DirectDesign& all, Rows pool) {
  struct Key {
    bool for_mediator;
    std::int64_t rank_sum;  // both negated, so that the least key is the best
    double largest_z;
    std::uint32_t row;

    auto operator<=>(const Key&) const = default;
  };
  std::vector<Key> keys(pool.size());
  for (std::size_t i = 0; i < pool.size(); ++i)
    keys[i] = {!all.for_exposure[pool[i]], 0, 0, pool[i]};
  for (const Column& mediator : std::span(all.columns).subspan(1)) {
    std::vector<std::pair<double, std::uint32_t>> by_z(pool.size());
    for (std::uint32_t i = 0; i < pool.size(); ++i) by_z[i] = {mediator[pool[i]].z(), i};
    for (std::int64_t rank = 0; const std::uint32_t i : ordered_by(by_z)) {
      keys[i].rank_sum -= rank++;
      keys[i].largest_z = std::min(keys[i].largest_z, -by_z[i].first);
    }
  }
  const auto worst_sum = std::ssize(pool) * std::ssize(all.columns);
  bucket_sort(keys, [=](const Key& key) {
    return static_cast<std::uint64_t>(key.for_mediator ? worst_sum + key.rank_sum : 0);
  });
  std::ranges::transform(keys, pool.begin(), &Key::row);
  return pool;
}

}  // namespace

std::size_t DirectDesign::exposure_instruments() const {
  return static_cast<std::size_t>(std::count(for_exposure.begin(), for_exposure.end(), true));
}

DirectDesign DirectDesign::subset(const Rows& rows) const {
  DirectDesign part{pick(instruments, rows), pick(for_exposure, rows)};
  if (!reported.empty()) part.reported = pick(reported, rows);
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
  // Judging a variant means reading its genotypes, so those judged already come first, and no more
  // are judged than the median needs.
  Variants others;
  std::vector<double> errors;
  std::ranges::transform(strong_.effects, std::back_inserter(errors), &Effect::se);
  auto next_strong = strong_.variants.begin();
  exposure_.effects->for_each_in(exposure_.window, [&](VariantIndex variant, Effect effect) {
    if (next_strong != strong_.variants.end() && *next_strong == variant) {
      ++next_strong;
    } else if (effect.known()) {
      others.push_back(variant);
      errors.push_back(effect.se);
    }
  });
  return unreported_se_ = median_where(errors, [&](std::size_t i) {
           if (i < strong_.variants.size()) return true;
           const std::size_t row = i - strong_.variants.size();
           return outcome_.effects->at(others[row]).known() &&
                  rules_.panel_fault(others[row]) == Drop::none &&
                  rules_.frequencies_agree(others[row], {exposure_.frequency, outcome_.frequency});
         });
}

DirectDesign DirectInstruments::gather(Variants variants,
                                       std::span<const Phenotype> mediators) const {
  DirectDesign design{.for_exposure = std::vector<bool>(variants.size()),
                      .outcome = outcome_.effects->at(variants)};
  design.columns.push_back(exposure_.effects->at(variants));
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
  Rows strong;  // the row of each member of S
  Rows pool;
  for (std::uint32_t row = 0; row < all.instruments.size(); ++row) {
    const auto acts_on_mediator_first = [&](Effect m) {
      return rules_.passes_steiger(m, all.outcome[row]);
    };
    if (strong.size() < strong_.variants.size() &&
        strong_.variants[strong.size()] == all.instruments[row]) {
      strong.push_back(row);
    } else if (every_mediator(row, acts_on_mediator_first) && is_comparable(all.instruments[row]) &&
               (x[row].known() || (exposure_.unreported_is_null &&
                                   !exposure_.effects->is_unusable(all.instruments[row])))) {
      pool.push_back(row);
    }
  }
  const auto for_mediators = std::ssize(pool);
  strong = pick(strong, strong_.ranked);
  std::erase_if(strong, [&](std::uint32_t row) {
    return !every_mediator(row, [](Effect m) { return m.known(); });
  });
  for (const std::uint32_t row : rules_.prune(all.instruments, strong)) {
    if (every_mediator(row, [&](Effect m) { return rules_.passes_steiger(x[row], m); })) {
      all.for_exposure[row] = true;
      pool.push_back(row);
    }
  }
  std::inplace_merge(pool.begin(), pool.begin() + for_mediators, pool.end());
  return pool;
}

DirectDesign DirectInstruments::choose(std::span<const Phenotype> mediators) {
  Variants variants = strong_.variants;
  for (const Phenotype& mediator : mediators) {
    Variants both;
    std::ranges::set_union(variants, rules_.candidates(mediator, rules_.least_mediator_z()),
                           std::back_inserter(both));
    variants = std::move(both);
  }
  DirectDesign all = gather(std::move(variants), mediators);
  const Rows competing = pool(all);
  DirectDesign design =
      all.subset(rules_.prune(all.instruments, order_of_preference(all, competing),
                              {.settled = all.exposure_instruments()}));
  // QTL studies that report only significant effects would otherwise leave the mediators without
  // instruments of their own.
  for (Effect& effect : design.columns[0]) {
    design.reported.push_back(effect.known());
    if (!effect.known()) effect = {0, unreported_se()};
  }
  return design;
}

}  // namespace mediant::mr
