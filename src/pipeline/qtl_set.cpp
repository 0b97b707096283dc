#include "pipeline/qtl_set.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "io/error.hpp"
#include "io/parallel.hpp"
#include "pipeline/overlap.hpp"

namespace mediant {
namespace {

struct SourceMatches {
  std::vector<Match> matches;
  Overlap overlap;
  std::size_t usable = 0;
};

SourceMatches match_source(const QtlSource& source, const Reference& reference,
                           bool by_rival_loci) {
  constexpr std::size_t part_size = 1 << 14;
  const std::size_t count = source.variants.size();
  SourceMatches all{std::vector<Match>(count)};
  ordered_map((count + part_size - 1) / part_size,
              [&](std::size_t part) {
                Overlap overlap;
                VariantIndex hint = no_variant;
                for (std::size_t i = part * part_size; i < std::min(count, (part + 1) * part_size);
                     ++i) {
                  Variant variant = source.variants[static_cast<VariantIndex>(i)];
                  if (by_rival_loci && source.rival_loci[i].known())
                    variant.locus = source.rival_loci[i];
                  all.matches[i] = reference.match(variant, source.frequencies[i], hint);
                  overlap.add(reference.panel(), variant, source.frequencies[i], all.matches[i]);
                }
                return overlap;
              },
              [&](const Overlap& overlap) { all.overlap += overlap; });
  all.usable = static_cast<std::size_t>(std::ranges::count_if(all.matches, &Match::usable));
  return all;
}

}  // namespace

QtlSet::QtlSet(std::unique_ptr<QtlSource> source, const DataSource& options, const NameList& chosen,
               const LoadContext& context)
    : panel_(context.reference.panel()),
      source_(std::move(source)),
      frequencies_(panel_.size(), NAN),
      fates_(panel_.size(), Drop::absent),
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
  if (!source_->rival_loci.empty()) {
    SourceMatches rival = match_source(*source_, reference, true);
    if (rival.usable > found.usable) {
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

  DropCounts counts;
  for (VariantIndex own = 0; own < found.matches.size(); ++own) {
    Match& match = found.matches[own];
    if (builds_differ && !match.by_id) match = {};
    ++counts[match.drop];
    if (match.variant == no_variant) continue;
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

void QtlSet::choose_features(const DataSource& options, const NameList& chosen,
                             const LoadContext& context) {
  const std::vector<Feature>& all = source_->features;
  if (!located && !source_->of_whole_traits) {
    throw InputError(
        "{}: its features have no positions; give {}features with columns feature, "
        "chromosome and position",
        source_->path, options.flag_prefix);
  }
  std::size_t unplaced = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Locus locus = all[i].locus;
    unplaced += static_cast<std::size_t>(located && !locus.known());
    const bool in_use = !located || (locus.known() && is_autosome(locus.chromosome) &&
                                     context.reference.filter().allows(locus.chromosome));
    if (in_use && (chosen.allows(all[i].id) || chosen.allows(all[i].name)))
      source_features_.push_back(i);
  }
  std::ranges::stable_sort(source_features_, {},
                           [&](std::size_t i) { return std::tie(all[i].locus, all[i].id); });
  for (const std::size_t i : source_features_) features.push_back(all[i]);

  context.log.note("  {} of {} features in use", features.size(), all.size());
  if (unplaced > 0)
    context.log.warn("{}: {} features have no position and are left out", source_->path, unplaced);
  if (features.empty()) {
    throw InputError("{}: none of its features, such as {}, is autosomal and passes the filters",
                     source_->path, all[0].id);
  }
}

FeatureReading QtlSet::read(std::size_t feature, std::int64_t distance, double least_z) const {
  std::vector<Association> associations = source_->read(source_features_[feature]);
  FeatureReading reading;
  reading.significant.reserve(associations.size() / 2);
  auto kept = associations.begin();
  const Match* const matches = matches_.data();
  const Standardiser standardiser = standardiser_;
  for (Association association : associations) {
    if (const Drop fault = standardiser.apply(association); fault != Drop::none) {
      ++reading.unusable[fault];
      continue;
    }
    if (std::abs(association.beta) >= least_z * association.se)
      reading.significant.push_back(association);
    const Match match = matches[association.variant];
    if (match.usable())
      *kept++ = {match.variant, match.swapped ? -association.beta : association.beta,
                 association.se};
  }
  associations.erase(kept, associations.end());
  for (const Association& row : resolve_repeats(associations)) {
    reading.conflicting.push_back(row.variant);
    ++reading.unusable[Drop::conflicting_rows];
  }
  const VariantRange window = located && distance >= 0
                                  ? panel_.around(features[feature].locus, distance)
                                  : VariantRange{0, panel_.size()};
  reading.phenotype = {std::make_shared<mr::Effects>(std::move(associations)), frequencies_, window,
                       located};
  return reading;
}

mr::Phenotype QtlSet::phenotype(std::size_t feature) const {
  return read(feature, -1, missing).phenotype;
}

void QtlSet::keep_candidates(std::size_t feature, std::int64_t distance,
                             FeatureReading& reading) const {
  std::vector<Association>& rows = reading.significant;
  std::erase_if(rows, [&](const Association& row) {
    const Match& match = matches_[row.variant];
    if (match.variant != no_variant) return !reading.phenotype.window.contains(match.variant);
    const Locus place = own_variants().locus(row.variant);
    return located && distance >= 0 && place.known() &&
           !place.within(distance, features[feature].locus);
  });
  const auto lead =
      std::ranges::min_element(rows, [this](const Association& a, const Association& b) {
        const double excess = std::abs(double{a.beta}) * b.se - std::abs(double{b.beta}) * a.se;
        return excess > 0 || (excess == 0 && own_variants().precedes(a.variant, b.variant));
      });
  if (lead != rows.end()) std::iter_swap(rows.begin(), lead);
}

}  // namespace mediant
