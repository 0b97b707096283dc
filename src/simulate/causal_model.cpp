#include "simulate/causal_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "simulate/draws.hpp"

namespace mediant::simulate {
namespace {

constexpr std::uint32_t link_distance = 500'000;
// Chains lie further apart than the window within which an analysis keeps one lead probe.
constexpr std::uint32_t chain_spacing = 1'100'000;
constexpr double background_variants_per_mb = 10;

// The links by which one probe may reach the traits.
using Pathway = std::vector<Link>;

std::vector<Locus> draw_loci(const StudyOptions& options, double per_mb, RandomStream& random) {
  std::vector<Locus> loci;
  for (Chromosome chromosome = 1; chromosome <= options.chromosomes; ++chromosome) {
    for (auto left = std::llround(per_mb * options.mb); left > 0; --left) {
      loci.push_back({chromosome, 1 + draw_index(random, options.chromosome_length())});
    }
  }
  std::ranges::sort(loci);
  return loci;
}

void sort_effects(PlacedEffects& effects) {
  std::ranges::stable_sort(effects, {}, &PlacedEffect::locus);
}

void add_scaled(PlacedEffects& target, const PlacedEffects& source, double factor) {
  for (const auto& [locus, beta] : source) target.push_back({locus, factor * beta});
}

// Effects that share out the variance h2 unevenly, at Laplace distances of scale `spread`.
CisFeature draw_cis_feature(Locus centre, std::int64_t variants, double h2, double spread,
                            const StudyOptions& options, RandomStream& random) {
  CisFeature feature{centre, {}};
  for (const double share : draw_shares(random, variants, 0.8)) {
    const double distance = std::min(draw_exponential(random, 1 / spread), 0.9 * cis_distance);
    const double position = std::clamp<double>(centre.position + with_random_sign(random, distance),
                                               1, options.chromosome_length());
    feature.effects.push_back({{centre.chromosome, static_cast<std::uint32_t>(position)},
                               with_random_sign(random, std::sqrt(h2 * share))});
  }
  sort_effects(feature.effects);
  return feature;
}

void draw_features(CausalModel& model, const StudyOptions& options, RandomStream& random) {
  for (const Locus locus : draw_loci(options, options.probes_per_mb, random)) {
    const double h2 = std::min(draw_log_normal(random, 0.0048, 1.6), 0.5);
    const std::int64_t variants = 1 + draw_poisson(random, 1 + 9 * std::sqrt(h2));
    model.probes.push_back(draw_cis_feature(locus, variants, h2, 50'000, options, random));
  }
  for (const Locus locus : draw_loci(options, options.genes_per_mb, random)) {
    const double h2 = std::min(draw_log_normal(random, 0.05, 0.9), 0.4);
    const std::int64_t variants = 2 + draw_poisson(random, 4);
    model.genes.push_back(draw_cis_feature(locus, variants, h2, 100'000, options, random));
  }
}

// Strong, well-spaced probes each take one to three genes nearby that no other probe has.
std::vector<Pathway> draw_pathways(const CausalModel& model, RandomStream& random) {
  std::vector<Pathway> pathways;
  std::vector<bool> taken(model.genes.size());
  Locus last;
  for (std::uint32_t probe = 0; probe < model.probes.size(); ++probe) {
    const auto& [locus, effects] = model.probes[probe];
    const bool strong = effects.size() >= 3 && explained_variance(effects) >= 0.04;
    if (!strong || locus.within(chain_spacing, last)) continue;
    std::vector<std::uint32_t> free;
    const FeatureRange near = features_near(model.genes, locus, locus, link_distance);
    for (std::uint32_t gene = near.first; gene < near.end; ++gene) {
      if (!taken[gene]) free.push_back(gene);
    }
    if (free.empty()) continue;
    last = locus;
    Pathway& pathway = pathways.emplace_back();
    for (const std::uint32_t pick : draw_subset(random, free.size(), 1 + draw_index(random, 3))) {
      taken[free[pick]] = true;
      pathway.push_back(
          {probe, free[pick], with_random_sign(random, draw_between(random, 0.15, 0.45))});
    }
  }
  return pathways;
}

// Adds the pathways' links, and for most other genes one that reaches no trait.
void link_genes(CausalModel& model, std::span<const Pathway> pathways, RandomStream& random) {
  std::vector<std::optional<Link>> link_of_gene(model.genes.size());
  for (const Pathway& pathway : pathways) {
    for (const Link& link : pathway) link_of_gene[link.gene] = link;
  }
  for (std::uint32_t gene = 0; gene < model.genes.size(); ++gene) {
    auto& [locus, effects] = model.genes[gene];
    std::optional<Link>& link = link_of_gene[gene];
    const auto [first, end] = features_near(model.probes, locus, locus, link_distance);
    if (!link && first < end && draw_event(random, 0.6)) {
      link = Link{first + draw_index(random, end - first), gene, 0.25 * random.normal()};
    }
    if (!link) continue;
    add_scaled(effects, model.probes[link->probe].effects, link->alpha_em);
    sort_effects(effects);
    model.links.push_back(*link);
  }
  std::ranges::stable_sort(model.links, {}, &Link::probe);
}

void add_trait(CausalModel& model, std::span<const Pathway> pathways, const StudyOptions& options) {
  const auto trait = static_cast<std::uint32_t>(model.traits.size());
  RandomStream random = options.stream(Purpose::trait_effects, trait);
  PlacedEffects& effects = model.traits.emplace_back();
  for (const Locus locus : draw_loci(options, background_variants_per_mb, random)) {
    effects.push_back({locus, options.background * random.normal()});
  }
  for (const Pathway& pathway : pathways) {
    if (!draw_event(random, 0.75)) continue;
    const double total = with_random_sign(random, draw_between(random, 0.03, 0.08));
    const double direct = (1 - options.mp) * total;
    add_scaled(effects, model.probes[pathway[0].probe].effects, direct);
    const std::vector<double> shares = draw_shares(random, pathway.size(), 4);
    for (std::size_t i = 0; i < pathway.size(); ++i) {
      const double alpha_my = options.mp * total * shares[i] / pathway[i].alpha_em;
      add_scaled(effects, model.genes[pathway[i].gene].effects, alpha_my);
      model.chains.push_back({trait, pathway[i], total, direct, alpha_my});
    }
  }
  sort_effects(effects);
}

// The most heritable genes mediate. Their eQTLs also act directly, as do those of as many further
// genes that mediate nothing, which a test that ignores direct effects would take for mediators.
std::vector<CohortRole> draw_cohort_roles(std::span<const CisFeature> genes,
                                          const StudyOptions& options) {
  RandomStream random = options.stream(Purpose::cohort_effects);
  std::vector<std::uint32_t> ranked(genes.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::ranges::stable_sort(ranked, std::greater(),
                           [&](auto gene) { return explained_variance(genes[gene].effects); });
  ranked.resize(std::min(genes.size(), std::size_t{2} * options.cohort_mediators));
  std::vector<CohortRole> roles(genes.size());
  for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
    auto& [theta, direct] = roles[ranked[rank]];
    if (rank < options.cohort_mediators) theta = with_random_sign(random, options.cohort_theta);
    PlacedEffects unscaled = genes[ranked[rank]].effects;
    for (PlacedEffect& effect : unscaled) effect.beta = random.normal();
    add_scaled(direct, unscaled, std::sqrt(options.cohort_direct / explained_variance(unscaled)));
  }
  return roles;
}

}  // namespace

double explained_variance(const PlacedEffects& effects) {
  double sum = 0;
  for (const PlacedEffect& effect : effects) sum += effect.beta * effect.beta;
  return sum;
}

FeatureRange features_near(std::span<const CisFeature> features, Locus from, Locus to,
                           std::uint32_t distance) {
  from.position -= std::min(from.position, distance);
  to.position += distance;
  const auto first = std::ranges::lower_bound(features, from, {}, &CisFeature::locus);
  const auto end = std::ranges::upper_bound(features, to, {}, &CisFeature::locus);
  return {static_cast<std::uint32_t>(first - features.begin()),
          static_cast<std::uint32_t>(end - features.begin())};
}

CausalModel draw_causal_model(const StudyOptions& options) {
  CausalModel model;
  RandomStream random = options.stream(Purpose::features);
  draw_features(model, options, random);
  const std::vector<Pathway> pathways = draw_pathways(model, random);
  link_genes(model, pathways, random);
  while (model.traits.size() < options.traits) add_trait(model, pathways, options);
  model.cohort_roles = draw_cohort_roles(model.genes, options);
  return model;
}

}  // namespace mediant::simulate
