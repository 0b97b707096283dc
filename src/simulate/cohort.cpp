#include "simulate/cohort.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mediant::simulate {
namespace {

constexpr double least_residual_variance = 0.2;

void add_values(std::vector<double>& sum, std::span<const double> values, double factor = 1) {
  sum.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) sum[i] += factor * values[i];
}

}  // namespace

BlockValues cohort_values(const Block& block, const CausalModel& model) {
  const auto [first, end] = block.cis_features(model.genes);
  std::vector<JointEffects> effects = block.cis_effects(model.genes);
  JointEffects& direct = effects.emplace_back();
  for (std::uint32_t gene = first; gene < end; ++gene) {
    const JointEffects own = block.own_effects(model.cohort_roles[gene].direct);
    direct.insert(direct.end(), own.begin(), own.end());
  }
  BlockValues values{first, Population(block.cohort).genetic_values(effects)};
  values.direct = std::move(values.expression.back());
  values.expression.pop_back();
  return values;
}

Cohort::Cohort(const CausalModel& model, const StudyOptions& options)
    : model_(model), random_(options.stream(Purpose::cohort_people)) {
  while (covariates_.size() < options.cohort) {
    eta_.push_back(covariates_.emplace_back(draw_covariates(random_)).effect());
  }
}

void Cohort::add(const BlockValues& values) {
  add_values(eta_, values.direct);
  std::uint32_t gene = values.first_gene;
  for (const auto& expression : values.expression) add_values(genetic_values_[gene++], expression);
}

std::vector<double> Cohort::finish_gene(std::uint32_t gene) {
  std::vector<double> expression = std::move(genetic_values_.at(gene));
  genetic_values_.erase(gene);
  const double h2 = explained_variance(model_.genes[gene].effects);
  const double residual_sd = std::sqrt(std::max(1 - h2, least_residual_variance));
  for (std::size_t i = 0; i < expression.size(); ++i) {
    expression[i] += covariates_[i].effect() + residual_sd * random_.normal();
  }
  add_values(eta_, expression, model_.cohort_roles[gene].theta);
  return expression;
}

std::vector<Outcomes> Cohort::draw_outcomes() {
  std::vector<Outcomes> outcomes;
  outcomes.reserve(eta_.size());
  for (const double eta : eta_) {
    outcomes.push_back({draw_continuous(random_, eta), draw_binary(random_, eta),
                        draw_count(random_, eta), draw_survival(random_, eta)});
  }
  return outcomes;
}

}  // namespace mediant::simulate
