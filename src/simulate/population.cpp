#include "simulate/population.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mediant::simulate {

Population::Population(Haplotypes haplotypes)
    : haplotypes_(std::move(haplotypes)), sets_(haplotypes_.sets()) {
  const auto size = static_cast<double>(haplotypes_.size());
  for (const std::uint32_t count : haplotypes_.allele_counts()) {
    frequencies_.push_back(count / size);
    const double squared_length = count * (1 - frequencies_.back());
    inverse_lengths_.push_back(squared_length > 0 ? 1 / std::sqrt(squared_length) : 0);
  }
}

void Population::load_scores(std::span<const JointEffects> batch) {
  std::ranges::fill(sets_, Batch{});
  for (std::size_t lane = 0; lane < batch.size(); ++lane) {
    for (const auto& [variant, beta] : batch[lane]) {
      sets_[haplotypes_.carriers(variant)][lane] +=
          static_cast<float>(beta * inverse_lengths_[variant]);
    }
  }
  haplotypes_.spread_to_haplotypes(sets_);
}

// Lane by lane, so that a feature's noise does not depend on how many features follow it.
void Population::load_noise(std::size_t lanes, RandomStream& random) {
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    for (Batch& haplotype : std::span(sets_).first(haplotypes_.size())) {
      haplotype[lane] = static_cast<float>(random.normal());
    }
  }
}

std::array<double, Population::batch_size> Population::loaded_totals() const {
  std::array<double, batch_size> totals{};
  for (const Batch& haplotype : std::span(sets_).first(haplotypes_.size())) {
    for (std::size_t lane = 0; lane < batch_size; ++lane) totals[lane] += haplotype[lane];
  }
  return totals;
}

// (X v)_j = (the sum of v over the carriers of j - p_j times the sum of all v) / length_j.
void Population::project(std::size_t lanes, std::vector<float>& rows) {
  const std::size_t variants = haplotypes_.variants();
  const auto totals = loaded_totals();
  haplotypes_.sum_into_sets(sets_);
  for (std::size_t j = 0; j < variants; ++j) {
    const Batch& sums = sets_[haplotypes_.carriers(j)];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      rows[lane * variants + j] =
          static_cast<float>((sums[lane] - frequencies_[j] * totals[lane]) * inverse_lengths_[j]);
    }
  }
}

std::vector<std::vector<double>> Population::genetic_values(
    std::span<const JointEffects> features) {
  const auto people = static_cast<double>(haplotypes_.people());
  std::vector<std::vector<double>> values;
  for (std::size_t first = 0; first < features.size(); first += batch_size) {
    const std::size_t lanes = std::min(batch_size, features.size() - first);
    load_scores(features.subspan(first, lanes));
    const auto totals = loaded_totals();
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      std::vector<double>& value = values.emplace_back(haplotypes_.people());
      for (std::size_t i = 0; i < value.size(); ++i) {
        const double score = sets_[2 * i][lane] + sets_[2 * i + 1][lane];
        value[i] = (score - totals[lane] / people) * std::sqrt(people);
      }
    }
  }
  return values;
}

void Population::draw_statistics(std::span<const JointEffects> features, RandomStream& random,
                                 const VisitStatistics& visit) {
  const std::size_t variants = haplotypes_.variants();
  std::vector<float> marginal(batch_size * variants);
  std::vector<float> noise(batch_size * variants);
  for (std::size_t first = 0; first < features.size(); first += batch_size) {
    const auto batch = features.subspan(first, std::min(batch_size, features.size() - first));
    if (std::ranges::all_of(batch, [](const JointEffects& effects) { return effects.empty(); })) {
      std::ranges::fill(marginal, 0.0F);
    } else {
      load_scores(batch);
      project(batch.size(), marginal);
    }
    load_noise(batch.size(), random);
    project(batch.size(), noise);
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
      visit(first + lane, std::span(marginal).subspan(lane * variants, variants),
            std::span(noise).subspan(lane * variants, variants));
    }
  }
}

}  // namespace mediant::simulate
