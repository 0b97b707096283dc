#include <gmock/gmock.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <sstream>

#include "io/plink.hpp"
#include "numeric/tails.hpp"
#include "simulate/sample.hpp"
#include "support/workspace.hpp"

namespace mediant::testing {
namespace {

using ::testing::HasSubstr;

void simulate_study(const std::string& folder, const std::string& options) {
  const auto [status, messages] =
      run_mediant("simulate study --quiet --out " + folder + " " + options);
  ASSERT_EQ(status, 0) << messages;
}

// Two chromosomes of two blocks each.
const std::string tiny_study =
    "--mb 2.2 --chromosomes 2 --density 100 --panel 51 --population 60 --cohort 30 ";

std::map<std::string, std::string> data_files(const std::string& folder) {
  std::map<std::string, std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".log") files[file.path().filename()] = read_file(file.path());
  }
  return files;
}

Sample column_of(const std::vector<ResultRow>& rows, const std::string& name) {
  Sample values;
  for (const ResultRow& row : rows) values.push_back(row.number(name));
  return values;
}

// The lines of a .esi or .epi file.
struct BesdLabel {
  Locus locus;
  std::string id;
};

std::vector<BesdLabel> read_labels(const std::string& path) {
  std::vector<BesdLabel> labels;
  std::istringstream lines(read_file(path));
  std::string ignored;
  for (BesdLabel label;
       lines >> label.locus.chromosome >> label.id >> ignored >> label.locus.position &&
       std::getline(lines, ignored);) {
    labels.push_back(label);
  }
  return labels;
}

// Calls visit(feature, variant, beta, se) for each association of a sparse BESD file set.
void for_each_qtl(const std::string& prefix, auto visit) {
  const auto variants = read_labels(prefix + ".esi");
  const auto features = read_labels(prefix + ".epi");
  const std::string bytes = read_file(prefix + ".besd");
  std::size_t at = 72;
  const auto take = [&]<class T>(std::vector<T> values) {
    std::memcpy(values.data(), &bytes.at(at), values.size() * sizeof(T));
    at += values.size() * sizeof(T);
    return values;
  };
  const auto offsets = take(std::vector<std::uint64_t>(2 * features.size() + 1));
  const auto rows = take(std::vector<std::uint32_t>(offsets.back()));
  const auto values = take(std::vector<float>(offsets.back()));
  ASSERT_EQ(at, bytes.size());
  for (std::size_t f = 0; f < features.size(); ++f) {
    const std::size_t count = offsets[2 * f + 1] - offsets[2 * f];
    for (std::size_t i = offsets[2 * f]; i < offsets[2 * f + 1]; ++i) {
      visit(features[f], variants.at(rows[i]), values[i], values[i + count]);
    }
  }
}

TEST(SimulateStudy, DependsOnTheSeedAndNotOnTheThreads) {
  const Workspace workspace;
  simulate_study("one", tiny_study + "--gzip --threads 1");
  simulate_study("three", tiny_study + "--gzip --threads 3");
  simulate_study("other", tiny_study + "--gzip --seed 2");
  const auto files = data_files("one");
  EXPECT_EQ(files.size(), 21);
  EXPECT_TRUE(files == data_files("three"));
  for (const auto& [name, content] : data_files("other")) {
    EXPECT_EQ(content == files.at(name), name.ends_with(".fam")) << name;
  }
}

TEST(SimulateStudy, KeepsATraitWhenOthersAreAddedOrItIsCompressed) {
  const Workspace workspace;
  simulate_study("plain", tiny_study + "--traits 2");
  simulate_study("zipped", tiny_study + "--traits 18 --gzip");
  const auto rows = read_results("plain/trait2.ma");
  EXPECT_GT(rows.size(), 400);
  EXPECT_TRUE(rows == read_results("zipped/trait2.ma.gz"));
  EXPECT_TRUE(read_file("zipped/trait18.ma.gz").starts_with("\x1f\x8b"));
}

TEST(SimulateStudy, ReportsEveryCisEqtlAndOnlySignificantMqtls) {
  const Workspace workspace;
  simulate_study(
      "s",
      "--mb 2.2 --chromosomes 2 --density 100 --panel 9 --population 2000 --cohort 0 --absent 0");
  EXPECT_FALSE(std::filesystem::exists("s/cohort.bed"));
  const PlinkFiles panel("s/panel");
  std::map<std::string, std::vector<std::string>> expected;
  for (const BesdLabel& gene : read_labels("s/eqtl.epi")) {
    for (VariantIndex j = 0; j < panel.variants.size(); ++j) {
      const Variant variant = panel.variants[j];
      if (gene.locus.within(1'000'000, variant.locus)) expected[gene.id].emplace_back(variant.id);
    }
  }
  std::map<std::string, std::vector<std::string>> found;
  for_each_qtl("s/eqtl",
               [&](auto& gene, auto& snp, double, double) { found[gene.id].push_back(snp.id); });
  EXPECT_EQ(found.size(), 30);
  EXPECT_TRUE(found == expected);

  double largest_p = 0;
  for_each_qtl("s/mqtl", [&](auto& probe, auto& snp, double beta, double se) {
    EXPECT_TRUE(probe.locus.within(1'000'000, snp.locus));
    largest_p = std::max(largest_p, two_sided_normal(beta / se).value());
  });
  EXPECT_THAT(largest_p, ::testing::AllOf(::testing::Gt(5e-6), ::testing::Lt(1e-5)));
}

TEST(SimulateStudy, TurnsEffectsAndFrequenciesWithTheAlleles) {
  const Workspace workspace;
  simulate_study("kept", tiny_study + "--swap 0 --palindromic 1");
  simulate_study("swapped", tiny_study + "--swap 1 --palindromic 1");
  const auto kept = read_results("kept/trait1.ma");
  const auto swapped = read_results("swapped/trait1.ma");
  ASSERT_EQ(kept.size(), swapped.size());
  for (std::size_t j = 0; j < kept.size(); ++j) {
    EXPECT_THAT(kept[j].at("A1") + kept[j].at("A2"), ::testing::AnyOf("AT", "TA", "CG", "GC"));
    EXPECT_EQ(kept[j].at("A1"), swapped[j].at("A2"));
    EXPECT_EQ(kept[j].number("b"), -swapped[j].number("b"));
    EXPECT_NEAR(kept[j].number("Freq"), 1 - swapped[j].number("Freq"), 1.1e-5);
    const double p = two_sided_normal(kept[j].number("b") / kept[j].number("se")).value();
    EXPECT_NEAR(kept[j].number("p"), p, 1e-3 * p);
  }
}

// One gene, out of every probe's reach, leaves the traits without a chain.
TEST(SimulateStudy, GivesStandardNormalScoresForATraitWithoutEffects) {
  const Workspace workspace;
  simulate_study("s",
                 "--mb 100 --density 5 --probes-per-mb 0.01 --genes-per-mb 0.01 --background 0 "
                 "--panel 2 --population 100 --cohort 0 --traits 10");
  ASSERT_TRUE(read_results("s/truth_chains.tsv").empty());
  Sample z;
  Sample squares;
  for (int trait = 1; trait <= 10; ++trait) {
    for (const ResultRow& row : read_results("s/trait" + std::to_string(trait) + ".ma")) {
      z.push_back(row.number("b") / row.number("se"));
      squares.push_back(z.back() * z.back());
    }
  }
  ASSERT_GT(z.size(), 3000);
  EXPECT_NEAR(mean(z), 0, sampling_margin(z));
  EXPECT_NEAR(mean(squares), 1, sampling_margin(squares));
}

Sample expression_of(const ResultRow& gene, const std::vector<ResultRow>& people) {
  Sample values;
  for (const ResultRow& person : people) values.push_back(gene.number(person.at("IID")));
  return values;
}

TEST(SimulateStudy, PlantsTheCohortsMediator) {
  const Workspace workspace;
  simulate_study("s",
                 "--mb 0.5 --density 200 --genes-per-mb 6 --panel 2 --population 50 --cohort 3000 "
                 "--cohort-mediators 1 --cohort-theta 0.5 --cohort-direct 0");
  const auto people = read_results("s/phenotypes.tsv");
  const auto covariates = read_results("s/covariates.tsv");
  const auto genes = read_results("s/expression.bed.gz");
  const auto truth = read_results("s/truth_smut.tsv");
  ASSERT_EQ(PlinkFiles("s/cohort").samples.size(), people.size());
  ASSERT_EQ(truth.size(), 3);
  EXPECT_EQ(std::abs(3 * mean(column_of(truth, "theta"))), 0.5);

  Sample residual = column_of(people, "continuous");
  for (std::size_t g = 0; g < genes.size(); ++g) {
    EXPECT_EQ(genes[g].at("gene_id"), truth[g].at("mediator"));
    const Sample expression = expression_of(genes[g], people);
    for (std::size_t i = 0; i < people.size(); ++i) {
      residual[i] -= truth[g].number("theta") * expression[i];
    }
  }
  for (std::size_t i = 0; i < people.size(); ++i) {
    residual[i] -= 0.5 * (covariates[i].number("x1") - covariates[i].number("x2"));
  }
  const double margin = 4 / std::sqrt(3000);
  EXPECT_NEAR(variance(residual), 1, std::sqrt(2) * margin);
  for (const ResultRow& gene : genes) {
    EXPECT_NEAR(correlation(residual, expression_of(gene, people)), 0, margin);
  }
}

std::map<std::string, Sample> dosages_by_id(const PlinkFiles& files) {
  std::map<std::string, Sample> dosages;
  for (VariantIndex j = 0; j < files.variants.size(); ++j) {
    Sample& dosage = dosages[std::string(files.variants[j].id)];
    for (std::size_t i = 0; i < files.samples.size(); ++i) {
      const Call call = get_call(files.genotypes.row(j), i);
      dosage.push_back(call == Call::two_copies ? 2 : call == Call::one_copy ? 1 : 0);
    }
  }
  return dosages;
}

TEST(SimulateStudy, ShowsTheSameEqtlsInTheCohortAsInTheSummaryStatistics) {
  const Workspace workspace;
  simulate_study("s",
                 "--mb 2.1 --density 60 --genes-per-mb 3 --panel 2 --population 4000 --cohort 4000 "
                 "--swap 0 --missing-genotypes 0");
  const auto people = read_results("s/covariates.tsv");
  const auto dosages = dosages_by_id(PlinkFiles("s/cohort"));
  std::map<std::string, Sample> expression;
  for (const ResultRow& gene : read_results("s/expression.bed.gz")) {
    expression[gene.at("gene_id")] = expression_of(gene, people);
  }
  int strong = 0;
  for_each_qtl("s/eqtl", [&](auto& gene, auto& snp, double beta, double) {
    if (std::abs(beta) < 0.12) return;
    ++strong;
    const Sample& dosage = dosages.at(snp.id);
    const double seen = covariance(expression.at(gene.id), dosage) / std::sqrt(variance(dosage));
    EXPECT_NEAR(seen, beta, 4 * std::sqrt(variance(expression.at(gene.id)) / 4000 + 1 / 31'684.0));
  });
  EXPECT_GT(strong, 5);
}

TEST(SimulateStudy, RefusesImpossibleOptionsAndWritesNothing) {
  const Workspace workspace;
  for (const std::string option : {"--mb 0", "--mp 1.5", "--mp nan", "--panel -4", "--panel 2.5",
                                   "--chromosomes 23", "--absent 1", "--genes-per-mb 0"}) {
    const auto [status, messages] = run_mediant("simulate study --out . " + option);
    EXPECT_EQ(status, 2) << option;
    EXPECT_THAT(messages, HasSubstr(option.substr(0, option.find(' '))));
    EXPECT_TRUE(std::filesystem::is_empty("."));
  }
  EXPECT_EQ(run_mediant("simulate").status, 2);
}

}  // namespace
}  // namespace mediant::testing
