#include "pipeline/study/overlap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/error.hpp"

namespace mediant {
namespace {

constexpr double least_shared = 0.05;  // of the smaller side; chance matches stay below 0.01

[[gnu::cold]] std::string show_variant(const Variant& v) {
  const std::string place =
      v.locus.known() ? fmt::format("{}:{} ", v.locus.chromosome, v.locus.position) : "";
  return fmt::format("{:.40} ({}{:.20}/{:.20})", v.id.empty() ? "no ID" : v.id, place,
                     v.effect_allele, v.other_allele);
}

// Up to 1,024 polymorphic variants with a frequency, in stretches, since that touches few pages.
Variants frequency_sample(const Panel& panel, std::span<const float> frequencies) {
  constexpr std::uint64_t stretches = 32;
  Variants sample;
  for (std::uint64_t stretch = 0; stretch < stretches; ++stretch) {
    const std::size_t full = sample.size() + 32;
    const auto end = static_cast<VariantIndex>(panel.size() * (stretch + 1) / stretches);
    for (auto v = static_cast<VariantIndex>(panel.size() * stretch / stretches);
         v < end && sample.size() < full; ++v) {
      if (!std::isnan(frequencies[v]) && panel.is_polymorphic(v)) sample.push_back(v);
    }
  }
  return sample;
}

}  // namespace

void Overlap::add_any(const Reference& reference, const Variant& variant, Match match) {
  const VariantTable& known = reference.panel().variants();
  const Locus locus = variant.locus;
  if (examples_.size() < examples_shown) examples_.push_back(show_variant(variant));
  if (match.variant == no_variant) {
    nowhere_ += static_cast<std::size_t>(!locus.known());
    in_range_ += static_cast<std::size_t>(
        !locus.known() || (reference.scope().has(locus.chromosome) && locus >= known.locus(0) &&
                           locus <= known.locus(known.size() - 1)));
    return;
  }
  ++in_range_;
  if (match.drop == Drop::allele_mismatch) {
    ++other_alleles_;
    return;
  }
  ++(match.by_id ? shared_by_id_ : shared_by_position_);
  if (!match.by_id || !locus.known()) return;
  ++placed_;
  // Tools differ by a base or two in where they put an indel.
  if (locus.within(2, known.locus(match.variant))) return;
  if (moved_++ == 0)
    moved_example_ =
        fmt::format("{} is {}", show_variant(variant), show_variant(known[match.variant]));
}

void Overlap::operator+=(const Overlap& other) {
  in_range_ += other.in_range_;
  nowhere_ += other.nowhere_;
  shared_by_id_ += other.shared_by_id_;
  shared_by_position_ += other.shared_by_position_;
  other_alleles_ += other.other_alleles_;
  placed_ += other.placed_;
  moved_ += other.moved_;
  has_major_ |= other.has_major_;
  if (examples_.empty()) examples_ = other.examples_;
  if (moved_example_.empty()) moved_example_ = other.moved_example_;
}

std::string Overlap::describe_builds(const std::string& path, const Reference& reference) const {
  return fmt::format(
      "{} and {} are likely on different genome builds: {} of {} shared IDs have other "
      "positions, and {} in the panel",
      path, reference.path(), moved_, placed_, moved_example_);
}

void Overlap::require_shared(const std::string& path, const Reference& reference,
                             std::size_t further_shared) const {
  const VariantTable& known = reference.panel().variants();
  const std::size_t shared =
      shared_by_id_ + (builds_differ() ? 0 : shared_by_position_ + further_shared);
  // A panel of a few chromosomes cannot be blamed for the variants that may lie on others.
  const bool is_narrow = reference.scope().is_narrow();
  if (lies_elsewhere(reference)) return;
  const auto possible = static_cast<double>(
      std::min<std::size_t>(in_range_ - (is_narrow ? nowhere_ : 0), known.size()));
  const bool alleles_fail = other_alleles_ > shared;
  if (shared > 0 && static_cast<double>(shared) >= least_shared * possible && !alleles_fail) return;

  std::vector<std::string> panel_examples;
  for (VariantIndex i = 0; i < std::min<std::size_t>(examples_shown, known.size()); ++i) {
    panel_examples.push_back(show_variant(known[i]));
  }
  throw InputError(
      "{} shares only {} variants with {}{}. It has {}; the panel has {}. They need the same IDs, "
      "or positions on the same genome build{}",
      path, shared, reference.path(),
      alleles_fail ? fmt::format(", and {} more have other alleles", other_alleles_) : "",
      examples_.empty() ? "no rows" : fmt::to_string(fmt::join(examples_, ", ")),
      fmt::join(panel_examples, ", "),
      builds_differ() ? ". " + describe_builds(path, reference) : "");
}

void Overlap::require_like_frequencies(const std::string& path, const Reference& reference,
                                       std::span<const float> frequencies,
                                       double largest_gap) const {
  const Panel& panel = reference.panel();
  const Variants sample = frequency_sample(panel, frequencies);
  const auto share_differing = [&](auto transform_set, auto transform_panel) {
    const auto differs = [&](VariantIndex v) {
      return std::abs(transform_set(frequencies[v]) - transform_panel(panel.frequency(v))) >
             largest_gap;
    };
    return static_cast<double>(std::ranges::count_if(sample, differs)) /
           static_cast<double>(sample.size());
  };
  const auto minor = [](double f) { return std::min(f, 1 - f); };
  const double differing = share_differing(std::identity(), std::identity());
  // A column of minor allele frequencies disagrees only where the effect allele is the major one.
  const bool is_minor = !has_major_ && differing > 2 * share_differing(minor, minor) + 0.05;
  if (sample.size() < 20 || (differing <= 0.5 && !is_minor)) return;

  const bool is_flipped =
      share_differing([](double f) { return 1 - f; }, std::identity()) < differing / 2;
  throw InputError(
      "{} and {} differ by more than {} in {:.0f}% of their allele frequencies. {}", path,
      reference.path(), largest_gap, 100 * differing,
      is_minor ? "It looks like minor allele frequencies (MAF); leave them out with --columns "
                 "frequency=none, or --diff-freq 1"
      : is_flipped
          ? "It looks like a flip: the frequency is the other allele's. Check which is the effect "
            "allele, and set it or frequency=none with --columns"
          : "It looks like another ancestry; use a panel that matches, or raise --diff-freq");
}

void refuse_many_conflicts(const std::string& path, std::size_t conflicting, std::size_t kept) {
  if (conflicting < 20 || 4 * conflicting < kept) return;
  throw InputError(
      "{}: many variants stand on several rows with different effects. If a column names "
      "the gene or probe, give --columns feature=COLUMN; if files do, their names must "
      "differ before the first dot",
      path);
}

std::string describe_drops(const DropCounts& counts) {
  std::vector<std::string> parts;
  for (std::size_t reason = 1; reason < drop_names.size(); ++reason) {
    if (counts.counts[reason] > 0)
      parts.push_back(fmt::format("{} {}", counts.counts[reason], drop_names[reason]));
  }
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace mediant
