#include "simulate/linkage.hpp"

#include <algorithm>
#include <numeric>

#include "mr/prepared_ivw.hpp"
#include "numeric/blas.hpp"
#include "simulate/draws.hpp"

namespace mediant::simulate {
namespace {

// L^-1 C, for the correlations C of the instruments with the sites: a column for each site. The
// sites go a few at a time, since their correlations with each other are not wanted.
blas::Matrix whitened_site_ld(const Panel& panel, const Variants& instruments,
                              const Variants& sites, const mr::PreparedIvw& fit) {
  const std::size_t rows = instruments.size();
  blas::Matrix whitened(rows, sites.size());
  for (std::size_t first = 0; first < sites.size(); first += rows) {
    const auto part = std::span(sites).subspan(first, std::min(rows, sites.size() - first));
    Variants both = instruments;
    both.insert(both.end(), part.begin(), part.end());
    const LdMatrix ld = ld_matrix(panel, both);
    for (std::size_t j = 0; j < part.size(); ++j) {
      whitened.col(static_cast<blas::Index>(first + j)) = fit.whiten(
          Eigen::Map<const blas::Vector>(&ld.values[(rows + j) * ld.size], whitened.rows()));
    }
  }
  return whitened;
}

}  // namespace

std::vector<double> joint_qtl_effects(const mr::InstrumentRules& rules,
                                      const mr::Phenotype& mediator) {
  const mr::Candidates candidates = mr::find_candidates(rules, mediator);
  mr::Rows comparable;
  for (std::uint32_t row = 0; row < candidates.variants.size(); ++row) {
    if (rules.frequencies_agree(candidates.variants[row], {mediator.frequency}))
      comparable.push_back(row);
  }
  if (comparable.empty()) return {};
  const mr::Candidates qtls = candidates.subset(
      rules.prune(candidates.variants, mr::strongest_first(candidates.effects, comparable)));

  const blas::Index count = std::ssize(qtls.variants);
  blas::Matrix factor =
      Eigen::Map<const blas::Matrix>(rules.ld(qtls.variants).values.data(), count, count);
  if (!blas::cholesky(factor)) return {};
  blas::Matrix effects(count, 1);
  std::ranges::transform(qtls.effects, effects.data(), &mr::Effect::beta);
  effects = blas::cholesky_solve(factor, effects);
  return {effects.data(), effects.data() + count};
}

Variants prune_in_order(const Panel& panel, const Variants& variants, double r2) {
  mr::Rows in_order(variants.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  return mr::pick(variants, mr::InstrumentRules(panel, {.r2 = r2}).prune(variants, in_order));
}

std::size_t count_stronger_links(const mr::InstrumentRules& rules, const mr::Link& link,
                                 const std::vector<double>& joint_effects, const Variants& sites,
                                 std::size_t draws, RandomStream& random) {
  const LdMatrix ld = rules.ld(link.instruments);
  mr::PreparedIvw fit(ld, link.exposure_effects, link.target_effects);
  const blas::Matrix site_ld = whitened_site_ld(rules.panel(), link.instruments, sites, fit);
  const double observed = link.fit.effect.z();
  std::vector<std::uint32_t> chosen(sites.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  blas::Vector marginal(site_ld.rows());
  std::size_t stronger = 0;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    shuffle_front(random, chosen, joint_effects.size());
    marginal = joint_effects[0] * site_ld.col(chosen[0]);
    for (std::size_t k = 1; k < joint_effects.size(); ++k)
      marginal += joint_effects[k] * site_ld.col(chosen[k]);
    stronger += static_cast<std::size_t>(fit.estimate(marginal).z() > observed);
  }
  return stronger;
}

}  // namespace mediant::simulate
