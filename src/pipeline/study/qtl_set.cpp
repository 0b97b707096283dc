#include "pipeline/study/qtl_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "io/error.hpp"
#include "io/parallel.hpp"
#include "pipeline/study/overlap.hpp"

namespace mediant {
namespace {

struct SourceMatches {
  std::vector<Match> matches;
  Overlap overlap;

  [[nodiscard]] auto usable() const { return std::ranges::count_if(matches, &Match::usable); }
};

bool has_rival_loci(const VariantTable& variants) {
  for (VariantIndex i = 0; i < variants.size(); i += variants.size() / 100 + 1) {
    const Locus spelled = parse_positional_id(variants[i].id).locus;
    if (spelled.known() && !spelled.within(2, variants.locus(i))) return true;
  }
  return false;
}

SourceMatches match_source(const QtlSource& source, const Reference& reference, bool by_ids_loci) {
  constexpr std::size_t part_size = 1 << 14;
  const std::size_t count = source.variants.size();
  const Matcher& matcher = reference.matcher();
  SourceMatches all{std::vector<Match>(count)};
  ordered_map(
      (count + part_size - 1) / part_size,
      [&](std::size_t part) {
        Overlap overlap;
        VariantIndex hint = no_variant;
        for (std::size_t i = part * part_size; i < std::min(count, (part + 1) * part_size); ++i) {
          Variant variant = source.variants[static_cast<VariantIndex>(i)];
          if (by_ids_loci) variant.locus = parse_positional_id(variant.id).locus;
          const Match match = reference.match(matcher, variant, source.frequencies[i], hint);
          overlap.add(reference, variant, source.frequencies[i], match);
          all.matches[i] = match;
        }
        return overlap;
      },
      [&](const Overlap& overlap) { all.overlap += overlap; });
  return all;
}

}  // namespace

QtlSet::QtlSet(std::unique_ptr<QtlSource> source, const DataSource& options,
               const FeatureList& chosen, const LoadContext& context)
    : panel_(context.reference.panel()),
      source_(std::move(source)),
      frequencies_(panel_.size(), NAN),
      matches_(match_variants(context)),
      standardiser_(
          *source_, options, [this](VariantIndex own) { return frequency_of(own); }, context.log) {
  name = options.name.empty() ? file_stem(source_->path) : options.name;
  frequency = frequencies_;
  choose_features(options, chosen, context);
}

std::vector<Match> QtlSet::match_variants(const LoadContext& context) {
  const Reference& reference = context.reference;
  SourceMatches found = match_source(*source_, reference, false);
  // UKB-PPP has one genome build in its columns and another within its IDs.
  if (has_rival_loci(source_->variants)) {
    SourceMatches rival = match_source(*source_, reference, true);
    if (rival.usable() > found.usable()) {
      found = std::move(rival);
      context.log.note("  matched by the positions within IDs; features must be on that build too");
    }
  }
  located =
      std::ranges::any_of(source_->features, [](const Feature& f) { return f.locus.known(); });
  const bool builds_differ = found.overlap.builds_differ();
  if (builds_differ && located) {
    throw InputError(
        "{}. Windows around features would be misplaced; use a panel on the same build",
        found.overlap.describe_builds(source_->path, reference));
  }
  found.overlap.require_shared(source_->path, reference);

  fates_.assign(panel_.size(), Drop::absent);
  DropCounts counts;
  for (VariantIndex own = 0; own < found.matches.size(); ++own) {
    Match& match = found.matches[own];
    if (builds_differ && !match.by_id) match = {};
    const bool is_found = match.variant != no_variant;
    if (is_found || reference.scope().has(source_->variants.locus(own).chromosome))
      ++counts[match.drop];
    if (!is_found) continue;
    Drop& fate = fates_[match.variant];
    if (fate != Drop::none) fate = match.usable() ? Drop::none : std::max(fate, match.drop);
    if (!match.usable()) continue;
    const float given = match.swapped ? 1 - source_->frequencies[own] : source_->frequencies[own];
    if (!(frequencies_[match.variant] < given) && !std::isnan(given))
      frequencies_[match.variant] = given;
  }
  context.log.note("  {} variants; dropped: {}", counts.total(), describe_drops(counts));
  found.overlap.require_like_frequencies(source_->path, reference, frequencies_,
                                         context.frequency_gap);
  return std::move(found.matches);
}

double QtlSet::frequency_of(VariantIndex own_variant) const {
  const double given = source_->frequencies[own_variant];
  const Match& match = matches_[own_variant];
  return std::isnan(given) && match.usable() ? panel_.frequency(match.variant) : given;
}

void QtlSet::choose_features(const DataSource& options, const FeatureList& chosen,
                             const LoadContext& context) {
  const std::vector<Feature>& all = source_->features;
  if (!located && !source_->of_whole_traits) {
    throw InputError(
        "{}: its features have no positions; give {}features with columns feature, "
        "chromosome and position, or, if it is a GWAS, --columns feature=none",
        source_->path, options.flag_prefix);
  }
  const std::vector<bool> is_chosen = chosen.choose(all, &context.log);
  std::size_t unplaced = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Locus locus = all[i].locus;
    unplaced += static_cast<std::size_t>(located && !locus.known());
    const bool in_use = !located || (locus.known() && is_autosome(locus.chromosome) &&
                                     context.reference.filter().allows(locus.chromosome));
    if (in_use && is_chosen[i]) source_features_.push_back(i);
  }
  std::ranges::stable_sort(source_features_, {},
                           [&](std::size_t i) { return std::tie(all[i].locus, all[i].id); });
  for (const std::size_t i : source_features_) features.push_back(all[i]);

  context.log.note("  {} of {} features in use", features.size(), all.size());
  if (unplaced > 0)
    context.log.warn("{}: {} features have no position and are left out", source_->path, unplaced);
  std::set<Chromosome> uncovered;
  for (const Feature& feature : features) {
    const Chromosome chromosome = feature.locus.chromosome;
    if (located && context.reference.scope().has(chromosome) &&
        panel_.variants().first_from({chromosome, 0}) ==
            panel_.variants().first_from({chromosome + 1, 0}))
      uncovered.insert(chromosome);
  }
  if (!uncovered.empty()) {
    context.log.warn("{} has features on chromosomes that the panel lacks: {}", source_->path,
                     fmt::join(uncovered, ", "));
  }
  if (features.empty()) {
    throw InputError("{}: none of its features, such as {}, is autosomal and passes the filters",
                     source_->path, all[0].id);
  }
}

FeatureReading QtlSet::harmonise(std::vector<Association> associations, double least_z) const {
  FeatureReading reading;
  // Every row is written here, and only a significant one stays: that could not be predicted.
  const auto passed = std::make_unique_for_overwrite<Association[]>(associations.size());
  Association* significant = passed.get();
  Association* kept = associations.data();
  const Match* const matches = matches_.data();
  const Standardiser standardiser = standardiser_;
  static constexpr std::array<float, 2> signs = {1, -1};
  Variants unusable;
  std::int64_t last = -1;
  bool ascends = true;
  for (Association association : associations) {
    const Drop fault = standardiser.apply(association);
    const Match match = matches[association.variant];
    if (fault != Drop::none) [[unlikely]] {
      reading.without_effect.emplace_back(VariantIndex{association.variant}, Drop{fault});
    } else {
      *significant = association;
      significant += static_cast<int>(std::abs(association.beta) >= least_z * association.se);
    }
    if (fault == Drop::none && match.usable()) [[likely]] {
      ascends &= match.variant > std::exchange(last, match.variant);
      *kept++ = {match.variant, association.beta * signs[static_cast<std::size_t>(match.swapped)],
                 association.se};
    } else if (match.usable() || leaves_effect_unknown(match.drop)) {
      unusable.push_back(match.variant);
    }
  }
  reading.significant = {passed.get(), significant};
  associations.resize(static_cast<std::size_t>(kept - associations.data()));
  if (!ascends) {
    for (const Association& row : resolve_repeats(associations))
      reading.conflicting.push_back(row.variant);
  }
  refuse_many_conflicts(source_->path, reading.conflicting.size(), associations.size());
  unusable.insert(unusable.end(), reading.conflicting.begin(), reading.conflicting.end());
  std::ranges::sort(unusable);
  reading.phenotype = {std::make_shared<mr::Effects>(std::move(associations), std::move(unusable)),
                       frequencies_,
                       {0, panel_.size()},
                       located};
  return reading;
}

VariantRange QtlSet::window(std::size_t feature, std::int64_t distance) const {
  return located && distance >= 0 ? panel_.around(features[feature].locus, distance)
                                  : VariantRange{0, panel_.size()};
}

FeatureReading QtlSet::read(std::size_t feature, std::int64_t distance, double least_z,
                            const VariantSelection* selection) const {
  const std::size_t stored = source_features_[feature];
  FeatureReading reading = harmonise(
      selection == nullptr ? source_->read(stored) : source_->read_some(stored, *selection),
      least_z);
  reading.phenotype.window = window(feature, distance);
  return reading;
}

template <class Test>
VariantSelection QtlSet::select_where(Test is_wanted) const {
  VariantSelection selection{.flags = std::vector<std::uint8_t>(matches_.size())};
  for (VariantIndex own = 0; const Match match : matches_) {
    if (is_wanted(own, match.variant)) {
      selection.list.push_back(own);
      selection.flags[own] = 1;
    }
    ++own;
  }
  return selection;
}

VariantSelection QtlSet::select(const Variants& variants) const {
  std::vector<std::uint8_t> wanted(panel_.size());
  for (const VariantIndex variant : variants) wanted[variant] = 1;
  return select_where([&](VariantIndex /*own*/, VariantIndex variant) {
    return variant != no_variant && wanted[variant] != 0;
  });
}

VariantSelection QtlSet::select_near(std::span<const Locus> centres, std::int64_t distance) const {
  std::vector<std::uint8_t> wanted(panel_.size());
  for (const Locus centre : centres) {
    const VariantRange range = panel_.around(centre, distance);
    std::fill(wanted.begin() + range.begin, wanted.begin() + range.end, 1);
  }
  return select_where([&](VariantIndex own, VariantIndex variant) {
    if (variant != no_variant) return wanted[variant] != 0;
    const Locus place = own_variants().locus(own);
    return !place.known() || std::ranges::any_of(centres, [&](Locus centre) {
      return place.within(distance, centre);
    });
  });
}

mr::Phenotype QtlSet::phenotype(std::size_t feature) const {
  return read(feature, -1, missing).phenotype;
}

void QtlSet::keep_candidates(std::size_t feature, std::int64_t distance,
                             FeatureReading& reading) const {
  const auto is_outside = [&](VariantIndex own) {
    if (matches_[own].variant != no_variant)
      return !reading.phenotype.window.contains(matches_[own].variant);
    const Locus place = own_variants().locus(own);
    return located && distance >= 0 && place.known() &&
           !place.within(distance, features[feature].locus);
  };
  std::vector<Association>& rows = reading.significant;
  std::erase_if(rows, [&](const Association& row) { return is_outside(row.variant); });
  std::erase_if(reading.without_effect, [&](const auto& row) { return is_outside(row.first); });
  const auto lead =
      std::ranges::min_element(rows, [this](const Association& a, const Association& b) {
        const double excess = std::abs(double{a.beta}) * b.se - std::abs(double{b.beta}) * a.se;
        return excess > 0 || (excess == 0 && own_variants().precedes(a.variant, b.variant));
      });
  if (lead != rows.end()) std::iter_swap(rows.begin(), lead);
  reading.has_only_candidates = true;
}

}  // namespace mediant
