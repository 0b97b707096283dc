#include "mr/linkage.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "mr/heidi.hpp"
#include "mr/ld_factor.hpp"
#include "mr/matrices.hpp"
#include "numeric/association.hpp"

namespace mediant::mr {
namespace {

constexpr std::size_t most_own_variants = 10;
// A larger p-value is left as it is: there is no association for linkage to explain.
constexpr double largest_p_checked = 0.05;

// The target's strongest variants in the window that are free of each other.
Variants leading_variants(const InstrumentRules& rules, Phenotype target, VariantRange window) {
  target.window = window;
  Candidates own = find_candidates(rules, target);
  std::erase_if(own.ranked, [&](std::uint32_t row) {
    return !rules.frequencies_agree(own.variants[row], {target.frequency});
  });
  return pick(own.variants, rules.prune(own.variants, own.ranked, {.most = most_own_variants}));
}

PValue linkage_aware_p(const InstrumentRules& rules, const Phenotype& target, const Variants& leads,
                       const Link& link) {
  Variants variants = link.instruments;
  variants.insert(variants.end(), leads.begin(), leads.end());
  Column effects = link.target_effects;
  std::ranges::copy(target.effects->at(leads), std::back_inserter(effects));
  const PValue given =
      p_given_own_variants(rules.ld(variants), link.exposure_effects, effects, rules.least_z());
  return {std::max(given.log, link.fit.effect.p().log)};
}

}  // namespace

// The exposure's score, its instruments weighted by D^-1 x, is treated as one more variant. Joint
// effects then follow from the marginal ones and their correlations, as in GCTA-COJO.
PValue p_given_own_variants(const LdMatrix& ld, std::span<const Effect> exposure,
                            std::span<const Effect> target, double least_z) {
  const Index n = std::ssize(exposure);
  const Index leads = std::ssize(target) - n;
  if (n < 2) return {};
  const auto all = as_matrix(ld);
  const VectorXd y = as_vector(target, &Effect::beta);
  const double variance = as_vector(target.first(n), &Effect::se).cwiseAbs2().mean();
  MatrixXd white(n, leads + 2);  // the score, the leads and the target, as the instruments see them
  white << as_vector(exposure, &Effect::beta), all.topRightCorner(n, leads), y.head(n);
  white = LdFactor(all.topLeftCorner(n, n)).whiten(white);
  white.col(0).normalize();
  VectorXd marginal(leads + 1);
  marginal << white.col(0).dot(white.col(leads + 1)), y.tail(leads);
  MatrixXd correlation(leads + 1, leads + 1);
  correlation.col(0) = white.leftCols(leads + 1).transpose() * white.col(0);
  correlation.row(0) = VectorXd(correlation.col(0));
  correlation.bottomRightCorner(leads, leads) = all.bottomRightCorner(leads, leads);

  std::vector<Index> model;
  MatrixXd left = correlation;  // given the model, as is `unexplained`
  VectorXd unexplained = marginal;
  for (Index next = 0; next >= 0;) {
    model.push_back(next);
    const VectorXd slope = left.col(next) / left(next, next);
    unexplained -= slope * double{unexplained[next]};
    left -= slope * VectorXd(left.col(next)).transpose();
    next = -1;
    double best = least_z * least_z * variance;
    for (Index j = 1; j <= leads; ++j) {
      if (left(j, j) < 1e-3 || unexplained[j] * unexplained[j] <= best * left(j, j)) continue;
      best = unexplained[j] * unexplained[j] / left(j, j);
      next = j;
    }
  }
  const LdFactor joint(correlation(model, model));
  const VectorXd effects = joint.solve(marginal(model));
  const double inflation = joint.diagonal_of_inverse()[0];
  const auto freedom = static_cast<double>(n - 1);
  const double residual_variance =
      (white.col(leads + 1) - MatrixXd(white(Eigen::all, model)) * effects).squaredNorm() / freedom;
  if (effects[0] * marginal[0] <= 0) return {0};  // nothing is left of it
  return two_sided_student(
      effects[0] / std::sqrt(inflation * std::max(variance, residual_variance)), freedom);
}

void check_linkage(const InstrumentRules& rules, const Phenotype& exposure,
                   std::span<const LinkTo> links) {
  std::vector<Phenotype> targets;
  std::map<const Effects*, std::size_t> places;
  for (const auto& [target, link] : links) {
    if (link.fit.effect.known() && places.emplace(target.effects.get(), targets.size()).second)
      targets.push_back(target);
  }
  const std::vector<Heidi> tests = heidi_of_each(rules, exposure, targets);
  std::vector<std::optional<Variants>> leads(targets.size());
  for (const auto& [target, link] : links) {
    if (!link.fit.effect.known()) continue;
    const std::size_t place = places.at(target.effects.get());
    link.linkage = {tests[place].p, tests[place].variants, link.fit.effect.p()};
    if (!link.linkage.p.below(largest_p_checked)) continue;
    std::optional<Variants>& own = leads[place];
    if (!own) own = leading_variants(rules, target, exposure.window);
    link.linkage.p = linkage_aware_p(rules, target, *own, link);
  }
}

}  // namespace mediant::mr
