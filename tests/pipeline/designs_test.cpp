#include <fmt/format.h>
#include <gtest/gtest.h>

#include <regex>

#include "support/naive_mediation.hpp"

// Each design and each sensitivity option against the naive twin.
namespace mediant::testing {
namespace {

using naive::Measured;

struct Designs : ::testing::Test {
  [[nodiscard]] const Measured& find(const std::string& id) const {
    const auto& set = id.starts_with("cg") ? probes : id.starts_with("ENSG") ? genes : traits;
    return *std::ranges::find(set, id, &Measured::id);
  }

  static void expect_near(double actual, double expected, double scale) {
    EXPECT_NEAR(actual, expected, 1e-5 * std::max(std::abs(expected), scale));
  }

  // Checks a few of the rows with an estimate, spread over the table. Returns how many rows it has.
  std::size_t check_mr(const std::string& arguments, bool steiger_first) const {
    auto rows = mr_estimates(arguments + " --diff-freq 1");
    const std::size_t count = rows.size();
    std::erase_if(rows, [](const ResultRow& row) { return row.at("status") != "ok"; });
    EXPECT_FALSE(rows.empty()) << arguments;
    for (std::size_t i = 0; i < rows.size(); i += rows.size() / 4 + 1) {
      const naive::Fit fit =
          twin.link(find(rows[i].at("exposure")), find(rows[i].at("outcome")), steiger_first)
              .value();
      EXPECT_EQ(rows[i].number("n_snps"), fit.instruments.size());
      expect_near(rows[i].number("beta"), fit.effect.beta, fit.effect.se);
      expect_near(rows[i].number("se"), fit.effect.se, 0);
    }
    return count;
  }

  // Checks the two pairs with the most mediators. `is_candidate` takes an exposure and a feature.
  void check_mediation(
      const std::string& arguments, const std::vector<Measured>& features,
      const std::function<bool(const Measured&, const Measured&)>& is_candidate = is_near) const {
    auto rows = run_and_read(arguments + " --diff-freq 1", "mediation.tsv");
    std::erase_if(rows, [](const ResultRow& row) { return row.at("status") != "ok"; });
    ASSERT_FALSE(rows.empty()) << arguments;
    std::ranges::stable_sort(rows, std::greater(),
                             [](const ResultRow& row) { return row.number("n_mediators"); });
    for (const ResultRow& row : std::span(rows).first(std::min<std::size_t>(2, rows.size()))) {
      const Measured& x = find(row.at("exposure"));
      const Measured& y = find(row.at("outcome"));
      std::vector<Measured> candidates = features;
      std::erase_if(candidates, [&](const Measured& m) { return !is_candidate(x, m); });
      const naive::MediationFit fit = twin.mediate(x, candidates, y);
      const double total = twin.link(x, y, true).value().effect.beta;
      ASSERT_EQ(row.number("n_mediators"), fit.mediators.size());
      EXPECT_EQ(row.at("top_mediator"), fit.mediators[0]);
      EXPECT_EQ(row.number("n_snps_direct"), fit.direct.instruments.size());
      expect_near(row.number("beta_total"), total, 0);
      expect_near(row.number("beta_direct"), fit.direct.effect.beta, fit.direct.effect.se);
      expect_near(row.number("se_direct"), fit.direct.effect.se, 0);
      expect_near(row.number("mp_product"), fit.indirect / total, 1);
      expect_near(
          row.number(twin.mediator_correlation == 0 ? "conditional_f" : "conditional_f_correlated"),
          fit.conditional_f, 0);
    }
  }

  static bool is_near(const Measured& x, const Measured& m) {
    return Locus{22, x.position}.within(500'000, {22, m.position});
  }
  static bool is_any(const Measured& /*x*/, const Measured& /*m*/) { return true; }

  Workspace workspace;
  naive::Twin twin;
  std::vector<Measured> probes = twin.measure("mqtl");
  std::vector<Measured> genes = twin.measure("eqtl");
  std::vector<Measured> traits = {twin.measure("trait1")[0], twin.measure("trait2")[0],
                                  twin.measure("trait3")[0]};
  std::string by_trait = "--exposure " + study_file("trait2.ma.gz") + " ";
  std::string on_genes = "--outcome " + study_file("eqtl") + " ";
};

TEST_F(Designs, QtlToGwas) {
  EXPECT_EQ(check_mr(by_mqtl() + on_trait(), true), 300);
}

TEST_F(Designs, QtlToQtlInCis) {
  std::size_t near = 0;
  for (const Measured& probe : probes)
    near += std::ranges::count_if(genes, [&](const Measured& m) { return is_near(probe, m); });
  EXPECT_GE(check_mr(by_mqtl() + on_genes, false),
            near);  // the twin knows no probe without an mQTL
}

TEST_F(Designs, GwasToGwas) {
  EXPECT_EQ(check_mr(by_trait + on_trait(), true), 1);
}

TEST_F(Designs, GwasToQtl) {
  EXPECT_EQ(check_mr(by_trait + on_genes, true), 48);
}

TEST_F(Designs, TransInstruments) {
  // Moved away, every probe keeps its instruments only in trans.
  std::string moved = "feature chr pos\n";
  for (const Measured& probe : probes) moved += probe.id + " 3 1000\n";
  const std::string arguments =
      by_mqtl() + on_trait() + "--exposure-features " + write_file("moved.txt", moved);
  twin.trans_instruments = true;
  check_mr(arguments + " --trans-instruments", true);
  for (const ResultRow& row : mr_estimates(arguments)) EXPECT_EQ(row.at("n_snps"), "0");
}

TEST_F(Designs, FeaturesAnywhereOrAsListed) {
  EXPECT_EQ(check_mr(by_mqtl() + on_genes + "--trans-features", false), 300 * 48);
  std::string pairs = "exposure outcome\n";
  for (const Measured& probe : probes) pairs += probe.id + " " + genes[20].id + "\n";
  pairs += "cg_none " + genes[20].id + "\n" + probes[0].id + " no_gene\n";
  EXPECT_EQ(check_mr(by_mqtl() + on_genes + "--pairs " + write_file("pairs.txt", pairs), false),
            probes.size());
  EXPECT_NE(read_file("out.log").find("2 pairs, such as cg_none"), std::string::npos);
}

TEST_F(Designs, MediationByDefault) {
  check_mediation(whole_mediation(), genes);
}

TEST_F(Designs, WithoutTheTopVariant) {
  twin.exclude_top_variant = true;
  check_mr(by_mqtl() + on_trait() + "--exclude-top-snp", true);
  check_mediation(whole_mediation() + "--exclude-top-snp", genes);
}

TEST_F(Designs, UncorrelatedMediatorsAtAnotherThreshold) {
  twin.p_mediator = 0.5;
  twin.mediator_r = 0.2;
  check_mediation(whole_mediation() + "--p-mediator 0.5 --mediator-r 0.2", genes);
}

TEST_F(Designs, ConditionalFWithCorrelatedMediators) {
  twin.mediator_correlation = 0.3;
  std::string list = "first second r\n";
  std::string square = "gene";
  for (const Measured& gene : genes) square += " " + gene.id;
  for (const Measured& a : genes) {
    square += "\n" + a.id;
    for (const Measured& b : genes) {
      square += a.id == b.id ? " 1" : " 0.3";
      if (a.id > b.id) list += fmt::format("{} {} 0.3\n", a.id, b.id);
    }
  }
  check_mediation(whole_mediation() + "--mediator-correlations " + write_file("list.txt", list),
                  genes);
  const std::string by_list = read_file("out.mediation.tsv");
  const std::string command = whole_mediation() + "--diff-freq 1 --mediator-correlations ";
  const std::string without_row_names = std::regex_replace(square, std::regex("(^|\n)\\S+ "), "$1");
  for (const std::string& text :
       {square, without_row_names, std::regex_replace(square, std::regex("ENSG\\d+"), "$&.7"),
        list.substr(list.find('\n') + 1), std::regex_replace(list, std::regex("\n"), " more\n")}) {
    run_and_read(command + write_file("other.txt", text), "mediation.tsv");
    EXPECT_EQ(read_file("out.mediation.tsv"), by_list) << text;
  }
  expect_refusal(command + write_file("none.txt", "a b r\nx y 0.3\n"), {"no correlation between"});
}

TEST_F(Designs, MediatorsAnywhere) {
  // Only the furthest genes, so that each brings instruments from its own window.
  const auto is_far = [](const Measured& x, const Measured& m) {
    return !is_near(x, m) && Locus{22, x.position}.within(800'000, {22, m.position});
  };
  std::string pairs = "exposure mediator\n";
  for (const Measured& x : probes) {
    for (const Measured& m : genes) pairs += is_far(x, m) ? x.id + " " + m.id + "\n" : "";
  }
  twin.p_mediator = 0.9;
  check_mediation(whole_mediation() + "--p-mediator 0.9 --pairs " + write_file("pairs.txt", pairs),
                  genes, is_far);
  twin.p_mediator = 0.01;
  check_mediation(whole_mediation() + "--trans-features", genes, is_any);
}

TEST_F(Designs, AGwasAsMediatorOrExposure) {
  const std::string mediator =
      " --mediator " + study_file("trait3.ma.gz") + " --p-mediator 0.9 --p-total 1 ";
  twin.p_mediator = 0.9;
  check_mediation(with_panel("mediate") + by_mqtl() + on_trait() + mediator, {traits[2]}, is_any);
  // Without other panels, such a mediator is read only at the pruned variants.
  check_mediation(with_panel("mediate") + by_mqtl() + on_trait() + mediator + "--panel-resamples 0",
                  {traits[2]}, is_any);
  check_mediation(with_panel("mediate") + by_trait + on_trait() + mediator, {traits[2]}, is_any);
}

}  // namespace
}  // namespace mediant::testing
