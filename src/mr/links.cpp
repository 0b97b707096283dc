#include "mr/links.hpp"

#include <algorithm>
#include <map>

namespace mediant::mr {
namespace {

// The LD of every variant that is an instrument for some target, computed once.
class SharedLd {
 public:
  SharedLd(const InstrumentRules& rules, const Variants& variants, std::span<const Rows> sets,
           std::size_t least_instruments) {
    for (const Rows& set : sets) {
      if (set.size() >= least_instruments) rows_.insert(rows_.end(), set.begin(), set.end());
    }
    std::ranges::sort(rows_);
    rows_.erase(std::unique(rows_.begin(), rows_.end()), rows_.end());
    ld_ = rules.ld(pick(variants, rows_));
  }

  [[nodiscard]] LdMatrix of(Rows rows) const {
    for (std::uint32_t& row : rows) row = std::ranges::lower_bound(rows_, row) - rows_.begin();
    return ld_.subset(rows);
  }

 private:
  Rows rows_;
  LdMatrix ld_;
};

// Of up to 64 targets: the rows that pruning keeps for each. It counts their early failures of
// Steiger's test in `links`.
void prune_for_each(const InstrumentRules& rules, const Candidates& candidates,
                    std::span<const Interval> frequencies, std::span<const Phenotype> targets,
                    bool steiger_first, std::span<Link> links, std::span<Rows> sets) {
  const std::span<const VariantIndex> variants = candidates.variants;
  const std::span<const Effect> x = candidates.effects;
  std::vector<SetBits> membership(variants.size());
  for (std::size_t t = 0; t < targets.size(); ++t) {
    const std::span<const float> frequency = targets[t].frequency;
    std::size_t failures = 0;
    targets[t].effects->for_each_at(variants, [&](std::uint32_t row, Effect y) {
      // Without a branch, since the variants that a target lacks cannot be predicted.
      const SetBits comparable =
          SetBits{y.known()} & SetBits{rules.agree(frequencies[row], frequency[variants[row]])};
      const SetBits passes = SetBits{!steiger_first || rules.passes_steiger(x[row], y)};
      failures += comparable & ~passes;
      membership[row] |= (comparable & passes) << t;
    });
    links[t].steiger_failures = failures;
  }
  const std::vector<Survivor> kept =
      rules.pruner().prune(variants, candidates.ranked, std::move(membership));
  Rows rows(kept.size());
  for (std::size_t t = 0; t < targets.size(); ++t) {
    std::size_t count = 0;
    for (const auto& [row, bits] : kept) {
      rows[count] = row;
      count += bits >> t & 1;
    }
    sets[t].assign(rows.data(), rows.data() + count);
  }
}

}  // namespace

Candidates Candidates::subset(const Rows& rows) const {
  Rows renumbered(variants.size(), no_variant);
  for (std::uint32_t i = 0; i < rows.size(); ++i) renumbered[rows[i]] = i;
  Candidates part{pick(variants, rows), pick(effects, rows), pick(renumbered, ranked)};
  std::erase(part.ranked, no_variant);
  return part;
}

Candidates find_candidates(const InstrumentRules& rules, const Phenotype& exposure) {
  Candidates candidates{rules.candidates(exposure)};
  candidates.effects = exposure.effects->at(candidates.variants);
  candidates.ranked = strongest_first(candidates.effects);
  return candidates;
}

std::vector<Link> estimate_links(const InstrumentRules& rules, const Phenotype& exposure,
                                 const Candidates& candidates, std::span<const Phenotype> targets,
                                 const LinkOptions& options) {
  const Variants& variants = candidates.variants;
  const Column& x = candidates.effects;
  std::vector<Link> links(targets.size());
  std::vector<Interval> frequencies(variants.size());
  for (std::size_t row = 0; row < variants.size(); ++row)
    frequencies[row] = rules.frequencies(variants[row], {exposure.frequency});
  const bool steiger_first = options.steiger == SteigerStage::before_pruning;
  std::vector<Rows> sets(targets.size());
  for (std::size_t first = 0; first < targets.size(); first += sets_at_once) {
    prune_for_each(rules, candidates, frequencies,
                   targets.subspan(first, std::min(sets_at_once, targets.size() - first)),
                   steiger_first, std::span(links).subspan(first), std::span(sets).subspan(first));
  }
  for (std::size_t t = 0; !steiger_first && t < targets.size(); ++t) {
    const Column y = targets[t].effects->at(pick(variants, sets[t]));
    std::size_t count = 0;
    for (std::size_t i = 0; i < y.size(); ++i) {
      if (rules.passes_steiger(x[sets[t][i]], y[i])) sets[t][count++] = sets[t][i];
    }
    links[t].steiger_failures = y.size() - count;
    sets[t].resize(count);
  }

  const SharedLd ld(rules, variants, sets, options.least_instruments);
  std::map<Rows, std::vector<std::size_t>> targets_by_set;
  for (std::size_t t = 0; t < targets.size(); ++t) {
    links[t].instruments = pick(variants, sets[t]);
    if (sets[t].size() >= options.least_instruments) targets_by_set[sets[t]].push_back(t);
  }
  const auto fit = [&](const Rows& rows, const std::vector<std::size_t>& alike) {
    std::vector<std::span<const Effect>> columns;
    for (const std::size_t t : alike) {
      links[t].instruments = pick(variants, rows);
      links[t].exposure_effects = pick(x, rows);
      columns.emplace_back(links[t].target_effects = targets[t].effects->at(links[t].instruments));
    }
    const auto fits = rows.empty() ? std::vector<UnivariableFit>(alike.size())
                                   : ivw_of_each(ld.of(rows), pick(x, rows), columns);
    for (std::size_t i = 0; i < alike.size(); ++i) links[alike[i]].fit = fits[i];
  };
  for (const auto& [rows, alike] : targets_by_set) {
    fit(rows, alike);
    for (const std::size_t t : alike) links[t].screened = links[t].fit.effect;
    if (!options.exclude_top_variant) continue;
    Rows rest = rows;
    std::erase(rest, strongest_first(x, rows)[0]);
    fit(rest, alike);
  }
  return links;
}

}  // namespace mediant::mr
