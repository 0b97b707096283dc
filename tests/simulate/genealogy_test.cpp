#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "genome/packed_genotypes.hpp"
#include "simulate/local_tree.hpp"
#include "simulate/population.hpp"
#include "simulate/region.hpp"
#include "simulate/sample.hpp"

namespace mediant::testing {
namespace {

using simulate::Haplotypes;
using simulate::JointEffects;
using simulate::LocalTree;
using simulate::Population;

// The plain matrix of variants by haplotypes, one column at a time.
std::vector<Sample> dense_rows(const Haplotypes& haplotypes) {
  std::vector<Sample> rows(haplotypes.variants());
  for (std::size_t haplotype = 0; haplotype < haplotypes.size(); ++haplotype) {
    std::vector<int> members(haplotypes.sets());
    members[haplotype] = 1;
    haplotypes.sum_into_sets(members);
    for (std::size_t j = 0; j < rows.size(); ++j)
      rows[j].push_back(members[haplotypes.carriers(j)]);
  }
  return rows;
}

Haplotypes small_region(std::size_t people, std::size_t variants) {
  RandomStream random(1);
  return simulate::simulate_region({.people = people, .length = 100'000, .variants = variants},
                                   random)
      .haplotypes;
}

TEST(Haplotypes, HoldTheUnionsTheyWereGiven) {
  Haplotypes haplotypes(2);
  const auto pair = haplotypes.unite(0, 3);
  haplotypes.add_variant(pair);
  haplotypes.add_variant(haplotypes.unite(pair, 2));
  haplotypes.add_variant(1);
  EXPECT_EQ(dense_rows(haplotypes),
            (std::vector<Sample>{{1, 0, 0, 1}, {1, 0, 1, 1}, {0, 1, 0, 0}}));
  EXPECT_EQ(dense_rows(haplotypes.of_people(1, 1)), (std::vector<Sample>{{0, 1}, {1, 1}, {0, 0}}));
}

TEST(Haplotypes, PackAndCountAsTheDenseMatrixDoes) {
  const Haplotypes all = small_region(300, 60);
  const std::vector<Sample> rows = dense_rows(all);
  ASSERT_GT(rows.size(), 30);
  const std::size_t first = 7;
  for (const std::size_t people : {1, 32, 256, 291}) {
    const Haplotypes part = all.of_people(first, people);
    std::vector<std::uint8_t> calls(rows.size() * packed_size(people));
    std::vector<std::uint32_t> counts(rows.size());
    for (std::size_t j = 0; j < rows.size(); ++j) {
      for (std::size_t i = 0; i < people; ++i) {
        const auto dosage =
            static_cast<int>(rows[j][2 * (first + i)] + rows[j][2 * (first + i) + 1]);
        set_call(&calls[j * packed_size(people)], i, call_of_dosage(dosage));
        counts[j] += dosage;
      }
    }
    EXPECT_EQ(part.packed_genotypes(), calls) << people;
    EXPECT_EQ(part.allele_counts(), counts) << people;
  }
}

TEST(LocalTree, KeepsItsSetsAndCountsInStepThroughRecombination) {
  RandomStream random(2);
  LocalTree tree(40, random);
  Haplotypes haplotypes(20);
  Sample counts;
  for (int step = 0; step < 2000; ++step) {
    tree.recombine(random);
    const auto branch = tree.draw_branch(random);
    counts.push_back(tree.leaves_below(branch));
    haplotypes.add_variant(tree.record_leaves(branch, haplotypes));
  }
  const std::vector<Sample> rows = dense_rows(haplotypes);
  for (std::size_t j = 0; j < rows.size(); ++j) {
    ASSERT_EQ(std::ranges::count(rows[j], 1), counts[j]);
    ASSERT_EQ(std::ranges::count(rows[j], 0), 40 - counts[j]);
  }
}

// Recombination must leave Kingman's coalescent as it is: the branches above i leaves then have an
// expected length of 2 / i. A tree lasts along the genome in inverse proportion to its length.
TEST(LocalTree, StaysKingmansCoalescentAlongTheGenome) {
  constexpr std::uint32_t leaves = 6;
  std::vector<Sample> lengths(leaves);
  RandomStream random(3);
  for (int replicate = 0; replicate < 20'000; ++replicate) {
    LocalTree tree(leaves, random);
    const auto next_gap = [&] { return -std::log1p(-random.uniform()) / tree.total_length(); };
    double position = 0;
    while ((position += next_gap()) < 3) tree.recombine(random);
    const std::uint32_t below = tree.leaves_below(tree.draw_branch(random));
    for (std::uint32_t i = 1; i < leaves; ++i) {
      lengths[i].push_back(i == below ? tree.total_length() : 0);
    }
  }
  for (std::uint32_t i = 1; i < leaves; ++i) {
    EXPECT_NEAR(mean(lengths[i]), 2.0 / i, sampling_margin(lengths[i])) << i;
  }
}

TEST(Region, HasCommonVariantsWhoseLdDecays) {
  RandomStream random(4);
  const auto [offsets, haplotypes] =
      simulate::simulate_region({.people = 100, .variants = 400, .maf = 0.05}, random);
  ASSERT_EQ(offsets.size(), 400);
  EXPECT_EQ(std::ranges::adjacent_find(offsets, std::greater_equal()), offsets.end());
  EXPECT_LT(offsets.back(), 1'000'000);
  const std::vector<Sample> rows = dense_rows(haplotypes);
  Sample near;
  Sample far;
  for (std::size_t j = 0; j < rows.size(); ++j) {
    EXPECT_GT(std::min(mean(rows[j]), 1 - mean(rows[j])), 0.05);
    for (std::size_t k = j % 5; k < j; k += 5) {
      const double r = correlation(rows[j], rows[k]);
      if (offsets[j] - offsets[k] < 20'000) near.push_back(r * r);
      if (offsets[j] - offsets[k] > 500'000) far.push_back(r * r);
    }
  }
  EXPECT_GT(mean(near), 0.15);
  EXPECT_LT(mean(far), 0.015);  // unlinked variants give 1 / 200
}

TEST(Region, LosesTheShareOfCallsAskedFor) {
  constexpr std::size_t people = 7;
  std::vector<std::uint8_t> rows(4000 * packed_size(people), 0xaa);
  RandomStream random(5);
  simulate::lose_calls(rows, people, 0.3, random);
  Sample lost;
  for (std::size_t at = 0; at < rows.size(); at += packed_size(people)) {
    for (std::size_t i = 0; i < people; ++i)
      lost.push_back(get_call(&rows[at], i) == Call::missing);
    ASSERT_EQ(get_call(&rows[at], people), Call::one_copy) << "the padding was changed";
  }
  EXPECT_NEAR(mean(lost), 0.3, sampling_margin(lost));
}

// More features than one batch holds, with a batch that has no effect at all.
std::vector<JointEffects> some_effects(std::size_t variants) {
  std::vector<JointEffects> features(35);
  for (std::uint32_t f = 0; f < features.size(); ++f) {
    if (f >= 16 && f < 32) continue;
    features[f] = {{static_cast<VariantIndex>(f % variants), 0.3},
                   {static_cast<VariantIndex>((7 * f + 3) % variants), -0.01 * f}};
  }
  return features;
}

TEST(Population, GivesMarginalEffectsAsTheDenseCorrelationsDo) {
  Population population(small_region(80, 40));
  const std::vector<Sample> rows = dense_rows(population.haplotypes());
  const auto features = some_effects(rows.size());
  RandomStream random(6);
  std::size_t visits = 0;
  population.draw_statistics(features, random, [&](std::size_t f, auto marginal, auto) {
    EXPECT_EQ(f, visits++);
    for (std::size_t j = 0; j < rows.size(); ++j) {
      double expected = 0;
      for (const auto& [k, beta] : features[f]) expected += beta * correlation(rows[j], rows[k]);
      ASSERT_NEAR(marginal[j], expected, 1e-6);
    }
  });
  EXPECT_EQ(visits, features.size());
}

TEST(Population, GivesGeneticValuesAsTheDenseDosagesDo) {
  Population population(small_region(80, 40));
  const std::vector<Sample> rows = dense_rows(population.haplotypes());
  const auto features = some_effects(rows.size());
  const auto values = population.genetic_values(features);
  ASSERT_EQ(values.size(), features.size());
  for (std::size_t f = 0; f < features.size(); ++f) {
    for (std::size_t i = 0; i < 80; ++i) {
      double expected = 0;
      for (const auto& [j, beta] : features[f]) {
        const double p = mean(rows[j]);
        expected +=
            beta * (rows[j][2 * i] + rows[j][2 * i + 1] - 2 * p) / std::sqrt(2 * p * (1 - p));
      }
      ASSERT_NEAR(values[f][i], expected, 1e-5);
    }
  }
}

TEST(Population, DrawsStandardNormalNoiseThatIsCorrelatedAsTheLdSays) {
  constexpr int draws = 6000;
  Population population(small_region(40, 20));
  const std::vector<Sample> rows = dense_rows(population.haplotypes());
  std::vector<Sample> z(rows.size());
  RandomStream random(7);
  population.draw_statistics(std::vector<JointEffects>(draws), random, [&](auto, auto, auto noise) {
    for (std::size_t j = 0; j < z.size(); ++j) z[j].push_back(noise[j]);
  });
  for (std::size_t j = 0; j < z.size(); ++j) {
    EXPECT_NEAR(mean(z[j]), 0, sampling_margin(z[j]));
    const auto rejected = std::ranges::count_if(z[j], [](double x) { return std::abs(x) > 1.96; });
    EXPECT_NEAR(static_cast<double>(rejected) / draws, 0.05, 4 * std::sqrt(0.05 * 0.95 / draws));
    for (std::size_t k = 0; k <= j; ++k) {
      const double r = correlation(rows[j], rows[k]);
      EXPECT_NEAR(covariance(z[j], z[k]), r, 4 * std::sqrt((1 + r * r) / draws));
    }
  }
}

}  // namespace
}  // namespace mediant::testing
