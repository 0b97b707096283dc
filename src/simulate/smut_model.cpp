#include "simulate/smut_model.hpp"

#include <cmath>
#include <numeric>

#include "genome/packed_genotypes.hpp"
#include "simulate/draws.hpp"
#include "simulate/outcomes.hpp"
#include "simulate/region.hpp"

namespace mediant::simulate {
namespace {

enum class SmutDraw : std::uint32_t { variants, effects, people, noise, outcome };

RandomStream study_stream(Replicate replicate, SmutDraw what) {
  return RandomStream(replicate.seed, {static_cast<std::uint32_t>(what), 0, replicate.index});
}

// The same in every replicate, if the model names a draw.
RandomStream architecture_stream(const SmutModel& model, Replicate replicate, SmutDraw what) {
  if (model.effect_draw == 0) return study_stream(replicate, what);
  return RandomStream(replicate.seed, {static_cast<std::uint32_t>(what),
                                       static_cast<std::uint32_t>(model.effect_draw), 0});
}

// `count` distinct numbers below `size`, in random order.
std::vector<std::uint32_t> draw_shuffled(RandomStream& random, std::size_t size,
                                         std::size_t count) {
  std::vector<std::uint32_t> items(size);
  std::iota(items.begin(), items.end(), 0);
  shuffle_front(random, items, count);
  items.resize(count);
  return items;
}

// G beta for the mediator and for the hidden one, and G gamma.
struct GeneticValues {
  smut::Vector mediator, hidden, direct;
};

GeneticValues draw_genetic_values(const StudySample& sample, const SmutModel& model,
                                  RandomStream random) {
  const smut::Vector zero = smut::Vector::Zero(sample.covariates.rows());
  GeneticValues values{zero, zero, zero};
  const std::size_t on_mediator = model.shared_snps + model.mediator_snps;
  for (std::size_t j = 0; j < on_mediator + model.outcome_snps; ++j) {
    const auto add = [&](smut::Vector& sum, double scale) {
      const double spread = draw_event(random, model.mixture_share) ? model.mixture_scale : 1;
      const double effect = scale * spread * random.normal();
      for (smut::Index i = 0; i < sum.size(); ++i) sum[i] += effect * sample.dosages[j][i];
    };
    if (j < on_mediator) {
      add(values.mediator, model.c_beta);
      add(values.hidden, model.c_beta);
    }
    if (j < model.shared_snps || j >= on_mediator) add(values.direct, model.c_gamma);
  }
  return values;
}

smut::Response draw_response(const smut::Vector& eta, const SmutModel& model, RandomStream random) {
  smut::Response response{model.outcome_model(), eta};
  if (is_cox(response.model)) response.events.resize(eta.size());
  for (smut::Index i = 0; i < eta.size(); ++i) {
    double& value = response.values[i];
    if (response.model == smut::Model::gaussian) {
      value = draw_continuous(random, eta[i]);
    } else if (response.model == smut::Model::binomial) {
      value = draw_binary(random, eta[i]) ? 1 : 0;
    } else if (response.model == smut::Model::negative_binomial) {
      value = static_cast<double>(draw_count(random, eta[i], model.count_size));
    } else {
      const FollowUp follow_up = draw_survival(random, eta[i]);
      value = follow_up.time;
      response.events[i] = follow_up.event ? 1 : 0;
    }
  }
  return response;
}

}  // namespace

void code_minor_allele(std::vector<float>& dosages) {
  double sum = 0;
  double called = 0;
  for (const float dosage : dosages) {
    if (std::isnan(dosage)) continue;
    sum += dosage;
    ++called;
  }
  const auto mean = static_cast<float>(sum / called);
  for (float& dosage : dosages) {
    if (std::isnan(dosage)) dosage = mean;
    if (mean > 1) dosage = 2 - dosage;
  }
}

GenotypePool simulate_pool(std::size_t people, std::size_t variants, RandomStream& random) {
  const Region region = simulate_region({.people = people, .variants = variants}, random);
  const std::vector<std::uint8_t> rows = region.haplotypes.packed_genotypes();
  GenotypePool pool(region.haplotypes.variants(), std::vector<float>(people));
  for (std::size_t variant = 0; variant < pool.size(); ++variant) {
    for (std::size_t person = 0; person < people; ++person) {
      const Call call = get_call(&rows[variant * packed_size(people)], person);
      pool[variant][person] = call == Call::two_copies ? 2.F : call == Call::one_copy ? 1.F : 0.F;
    }
    code_minor_allele(pool[variant]);
  }
  return pool;
}

SmutModel SmutModel::of_scenario(const std::string& type, const std::string& scenario) {
  const bool survival = type == "survival";
  const bool dense = scenario == "dense";
  SmutModel model{type, scenario, survival ? 200U : 1000U};
  model.shared_snps = !dense ? 4 : survival ? 90 : 300;
  model.mediator_snps = model.outcome_snps = !dense ? 3 : model.shared_snps / 3;
  model.null_snps = (survival ? 200 : 900) - model.snps();
  return model;
}

smut::Model SmutModel::outcome_model() const {
  if (type == "binary") return smut::Model::binomial;
  if (type == "count") return smut::Model::negative_binomial;
  return type == "survival" ? smut::Model::cox_efron : smut::Model::gaussian;
}

StudySample draw_sample(const GenotypePool& pool, const SmutModel& model, Replicate replicate) {
  RandomStream random = study_stream(replicate, SmutDraw::people);
  const std::size_t available = pool[0].size();
  std::vector<std::uint32_t> people =
      draw_shuffled(random, available, std::min(model.n, available));
  while (people.size() < model.n) people.push_back(draw_index(random, available));

  const smut::Index n = std::ssize(people);
  StudySample sample{{}, smut::Matrix(n, 2), smut::Vector(n)};
  for (smut::Index i = 0; i < n; ++i) {
    const Covariates covariates = draw_covariates(random);
    sample.covariates(i, 0) = covariates.x1;
    sample.covariates(i, 1) = covariates.x2;
    sample.covariate_effect[i] = covariates.effect();
  }
  RandomStream choice = architecture_stream(model, replicate, SmutDraw::variants);
  for (const std::uint32_t variant : draw_shuffled(choice, pool.size(), model.snps())) {
    std::vector<float>& dosages = sample.dosages.emplace_back(people.size());
    for (std::size_t i = 0; i < people.size(); ++i) dosages[i] = pool[variant][people[i]];
  }
  return sample;
}

StudyPhenotypes draw_phenotypes(const StudySample& sample, const SmutModel& model,
                                Replicate replicate) {
  auto [mediator, hidden, eta] =
      draw_genetic_values(sample, model, architecture_stream(model, replicate, SmutDraw::effects));
  RandomStream random = study_stream(replicate, SmutDraw::noise);
  for (smut::Index i = 0; i < eta.size(); ++i) {
    const double covariates = sample.covariate_effect[i];
    mediator[i] += 1 + covariates + random.normal();
    hidden[i] += 1 + covariates + random.normal();
    eta[i] += model.theta * mediator[i] + model.hidden_theta * hidden[i] + covariates;
  }
  return {mediator, draw_response(eta, model, study_stream(replicate, SmutDraw::outcome))};
}

}  // namespace mediant::simulate
