#include "genome/ld.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "genome/pruner.hpp"
#include "numeric/random.hpp"
#include "support/naive_mr.hpp"

namespace mediant::testing {
namespace {

// Variants that mostly copy their neighbour, with junk after the last sample and the last row, and
// about a tenth of the samples out of use.
Panel random_panel(std::size_t samples, double missing_share, RandomStream& random) {
  constexpr std::uint32_t count = 24;
  const auto bytes = std::make_shared<std::vector<std::uint8_t>>(count * packed_size(samples));
  VariantTable variants;
  std::vector<int> copies(samples);
  for (std::uint32_t v = 0; v < count; ++v) {
    variants.push_back({"", {1, v + 1}, "A", "C"});
    const double frequency = random.uniform();
    std::uint8_t* row = bytes->data() + v * packed_size(samples);
    for (std::size_t i = 0; i < samples; ++i) {
      if (v == 0 || random.uniform() < 0.4) {
        copies[i] = static_cast<int>(random.uniform() < frequency) +
                    static_cast<int>(random.uniform() < frequency);
      }
      set_call(row, i,
               random.uniform() < missing_share ? Call::missing : call_of_dosage(copies[i]));
    }
    for (std::size_t i = samples; i % 4 != 0; ++i) set_call(row, i, Call::no_copy);
  }
  bytes->resize(bytes->size() + PackedGenotypes::padding, 0xB7);
  std::vector<std::size_t> in_use(samples);
  std::iota(in_use.begin(), in_use.end(), 0);
  std::erase_if(in_use, [](std::size_t i) { return i % 10 == 7; });
  return {variants, {{{bytes, bytes->data()}, samples, count}}, in_use};
}

Variants polymorphic_variants(const Panel& panel) {
  Variants variants;
  for (VariantIndex v = 0; v < panel.size(); ++v) {
    const naive::Vector dosages = naive::dosages(panel, v);
    EXPECT_EQ(panel.is_polymorphic(v), !std::isnan(naive::correlation(dosages, dosages)));
    if (panel.is_polymorphic(v)) variants.push_back(v);
  }
  return variants;
}

// Runs `check` on random panels, with sample counts around the edges of every vector width, under
// each instruction set that this processor has.
void on_every_target(void (*check)(const Panel&, const Variants&, RandomStream&)) {
  const std::int64_t supported = hwy::SupportedTargets();
  for (std::int64_t targets = supported; targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    SCOPED_TRACE(popcount::target_name());
    RandomStream random(1);
    for (const std::size_t samples : {11, 32, 61, 129, 256, 259, 530}) {
      for (const double missing_share : {0.0, 0.01, 0.3}) {
        const Panel panel = random_panel(samples, missing_share, random);
        check(panel, polymorphic_variants(panel), random);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Ld, EverySimdTargetEqualsTheNaiveCorrelation) {
  on_every_target([](const Panel& panel, const Variants& variants, RandomStream&) {
    const LdMatrix ld = ld_matrix(panel, variants);
    naive::Matrix dosages;
    for (const VariantIndex v : variants) dosages.push_back(naive::dosages(panel, v));
    for (std::size_t i = 0; i < ld.size; ++i) {
      for (std::size_t j = 0; j <= i; j += 2)
        ASSERT_NEAR(ld(i, j), naive::correlation(dosages[i], dosages[j]), 1e-12);
    }
  });
}

TEST(Ld, AMemoChangesNoDigitOfOverlappingSets) {
  on_every_target([](const Panel& panel, const Variants& variants, RandomStream& random) {
    const LdMatrix whole = ld_matrix(panel, variants, 0.1);
    LdMemo memo(panel);
    for (const std::size_t count : {5, 9, 9, 14, 3, 0, 20}) {
      std::vector<std::uint32_t> rows(count);
      for (std::uint32_t& row : rows) row = random() % variants.size();  // some twice
      Variants chosen;
      for (const std::uint32_t row : rows) chosen.push_back(variants[row]);
      const LdMatrix ld = memo.matrix(chosen, 0.1);
      ASSERT_EQ(ld.values, ld_matrix(panel, chosen, 0.1).values);
      for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t j = 0; j < i; ++j)
          ASSERT_NEAR(ld(i, j), rows[i] == rows[j] ? 0.9 : whole(rows[i], rows[j]), 1e-14);
      }
    }
  });
}

TEST(Ld, EverySimdTargetPrunesEachSetAsTheNaiveTwinDoes) {
  on_every_target([](const Panel& panel, const Variants& variants, RandomStream& random) {
    std::vector<std::uint32_t> ranked(variants.size());
    std::iota(ranked.begin(), ranked.end(), 0);
    const Pruner pruner(panel, 0.05);
    // What it remembers of this must not change the next result.
    ASSERT_FALSE(pruner.prune(variants, ranked, std::vector<SetBits>(variants.size(), 1)).empty());
    std::shuffle(ranked.begin(), ranked.end(), std::mt19937_64(random()));
    std::vector<SetBits> membership(ranked.size());
    for (SetBits& bits : membership) bits = random() | 1;
    const std::vector<Survivor> survivors = pruner.prune(variants, ranked, membership);
    for (const int set : {0, 63}) {
      Variants members;
      for (const std::uint32_t row : ranked) {
        if ((membership[row] >> set & 1) != 0) members.push_back(variants[row]);
      }
      Variants kept;
      for (const auto& [row, sets] : survivors) {
        if ((sets >> set & 1) != 0) kept.push_back(variants[row]);
      }
      ASSERT_EQ(kept, naive::prune(panel, members, 0.05));
    }
  });
}

TEST(Ld, ThereIsNoneAcrossChromosomes) {
  VariantTable variants;
  for (std::uint32_t v = 0; v < 7; ++v) variants.push_back({"", {1 + v / 2, 1 + v}, "A", "C"});
  const auto bytes =
      std::make_shared<std::vector<std::uint8_t>>(7 + PackedGenotypes::padding, 0b11111000);
  (*bytes)[6] = 0;  // the last does not vary, and the others are all alike
  const Panel panel(variants, {{{bytes, bytes->data()}, 4, 7}},
                    std::vector<std::size_t>{0, 1, 2, 3});
  EXPECT_EQ(ld_matrix(panel, Variants{0, 2, 6}).values,
            (std::vector<double>{1, 0, 0, 0, 1, 0, 0, 0, 1}));
  std::vector<std::uint32_t> kept;
  for (const Survivor& survivor :
       Pruner(panel, 0.05)
           .prune(Variants{0, 1, 2, 3, 4, 5}, std::vector<std::uint32_t>{5, 0, 3, 2, 1, 4},
                  {1, 1, 1, 1, 1, 1}))
    kept.push_back(survivor.row);
  EXPECT_EQ(kept, (std::vector<std::uint32_t>{0, 3, 5}));
}

TEST(Ld, EverySimdTargetFindsTheVariantsInModerateLd) {
  on_every_target([](const Panel& panel, const Variants& variants, RandomStream&) {
    const std::vector<bool> between = have_r2_between(panel, variants[0], variants, 0.0101, 0.5001);
    const LdMatrix ld = ld_matrix(panel, variants);
    for (std::size_t i = 0; i < ld.size; ++i)
      ASSERT_EQ(between[i], ld(0, i) * ld(0, i) > 0.0101 && ld(0, i) * ld(0, i) < 0.5001);
  });
}

TEST(Ld, EverySimdTargetFindsAllPairsAboveAThreshold) {
  on_every_target([](const Panel& panel, const Variants& variants, RandomStream&) {
    const LdMatrix ld = ld_matrix(panel, variants);
    for (const double r2 : {0.1001, 0.3001, 0.9001}) {
      std::vector<std::pair<std::uint32_t, std::uint32_t>> expected;
      for (std::uint32_t b = 0; b < variants.size(); ++b) {
        for (std::uint32_t a = 0; a < b; ++a) {
          if (std::pow(ld(a, b), 2) > r2) expected.emplace_back(a, b);
        }
      }
      ASSERT_EQ(pairs_above(panel, variants, r2), expected);
    }
  });
}

TEST(Panel, APartHasTheLdOfItsOwnSamples) {
  RandomStream random(4);
  const Panel whole = random_panel(300, 0.01, random);
  std::vector<std::size_t> samples = whole.samples_in_use();
  ASSERT_EQ(samples.size(), 270);
  samples.erase(samples.begin(), samples.begin() + 135);
  const Panel part(whole, samples);
  const auto last_half = [&](VariantIndex variant) {
    const naive::Vector all = naive::dosages(whole, variant);
    return naive::Vector(all.begin() + 135, all.end());
  };
  const Variants variants = polymorphic_variants(part);
  const LdMatrix ld = ld_matrix(part, variants);
  for (std::size_t i = 1; i < variants.size(); ++i)
    EXPECT_NEAR(ld(i, i - 1),
                naive::correlation(last_half(variants[i]), last_half(variants[i - 1])), 1e-12);
}

TEST(Panel, FrequencyIsThatOfTheEffectAlleleAmongCalledSamples) {
  RandomStream random(2);
  const Panel panel = random_panel(101, 0.2, random);
  for (VariantIndex v = 0; v < panel.size(); ++v) {
    naive::Vector called = naive::dosages(panel, v);
    std::erase_if(called, [](double dosage) { return std::isnan(dosage); });
    EXPECT_DOUBLE_EQ(panel.frequency(v),
                     std::accumulate(called.begin(), called.end(), 0.0) / (2.0 * called.size()));
  }
}

TEST(Panel, WindowsIncludeBothEnds) {
  RandomStream random(3);
  const Panel panel = random_panel(12, 0, random);
  EXPECT_EQ(panel.around({1, 10}, 3).begin, 6);
  EXPECT_EQ(panel.around({1, 10}, 3).end, 13);
  EXPECT_EQ(panel.around({1, 2}, 1'000'000).end, 24);
  EXPECT_EQ(panel.around({2, 10}, 1'000'000).begin, 24);
}

}  // namespace
}  // namespace mediant::testing
