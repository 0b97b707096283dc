#include "genome/matcher.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "genome/alleles.hpp"

namespace mediant {

Matcher::Matcher(const Panel& panel, double palindromic_maf)
    : panel_(panel), ids_(panel.variants()), palindromic_maf_(palindromic_maf) {}

// The rival whose alleles fit best, as at a multi-allelic site. Two that fit alike must be copies.
Match Matcher::best_of(const Variant& variant, std::span<const VariantIndex> rivals) const {
  if (rivals.empty()) return {};
  const VariantTable& known = panel_.variants();
  VariantIndex best = rivals[0];
  AlleleMatch fit = compare_alleles(variant, known[best]);
  bool tied = false;
  for (const VariantIndex rival : rivals.subspan(1)) {
    const AlleleMatch rival_fit = compare_alleles(variant, known[rival]);
    if (is_usable(fit) && is_usable(rival_fit)) {
      tied |= fit != rival_fit || known.locus(rival) != known.locus(best) ||
              !panel_.have_same_calls(rival, best);
    } else if (rival_fit > fit) {
      best = rival;
      fit = rival_fit;
    }
  }
  if (fit == AlleleMatch::different) return {best, Drop::allele_mismatch};
  if (fit == AlleleMatch::swapped_indel) return {best, Drop::swapped_indel};
  return {best, tied ? Drop::repeated_in_panel : Drop::none, is_swapped(fit)};
}

Match Matcher::match_position(const Variant& variant, VariantIndex hint) const {
  const VariantTable& known = panel_.variants();
  const bool hint_helps = hint < known.size() && known.locus(hint) < variant.locus;
  absl::InlinedVector<VariantIndex, 4> rivals;
  for (VariantIndex i = known.first_from(variant.locus, hint_helps ? hint : 0);
       i < known.size() && known.locus(i) == variant.locus; ++i) {
    rivals.push_back(i);
  }
  return best_of(variant, {rivals.data(), rivals.size()});
}

void Matcher::orient_by_frequency(Match& match, double frequency) const {
  const auto is_telling = [this](double f) { return std::min(f, 1 - f) < palindromic_maf_; };
  if (!is_telling(frequency) || !is_telling(panel_.frequency(match.variant))) {
    match.drop = Drop::palindromic;
    return;
  }
  match.swapped = (frequency < 0.5) != (panel_.frequency(match.variant) < 0.5);
}

Match Matcher::match_anywhere(const Variant& variant, double frequency, VariantIndex& hint) const {
  const IdIndex::Found namesakes = variant.id.empty() ? IdIndex::Found() : ids_.find(variant.id);
  return match_among({namesakes.data(), namesakes.size()}, variant, frequency, hint);
}

[[gnu::noinline, gnu::flatten]] Match Matcher::match_among(std::span<const VariantIndex> namesakes,
                                                           const Variant& variant, double frequency,
                                                           VariantIndex& hint) const {
  Match match = best_of(variant, namesakes);
  match.by_id = true;
  if (!match.usable() && variant.locus.known()) {
    const Match by_position = match_position(variant, hint);
    if (by_position.usable() || match.variant == no_variant) match = by_position;
  }
  const bool found = match.variant != no_variant;
  const Chromosome chromosome =
      found ? panel_.variants().locus(match.variant).chromosome : variant.locus.chromosome;
  if ((found || chromosome != 0) && !is_autosome(chromosome)) match.drop = Drop::not_autosomal;
  if (found) hint = match.variant;
  if (match.usable() && is_palindromic(variant) && palindromic_maf_ != one_strand)
    orient_by_frequency(match, frequency);
  return match;
}

}  // namespace mediant
