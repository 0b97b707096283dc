#include "support/text_study.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>
#include <random>

#include "io/plink.hpp"
#include "io/qtl_source.hpp"
#include "io/table_reader.hpp"
#include "numeric/random.hpp"

namespace mediant::testing {
namespace {

EffectRows trait_rows(const std::string& path) {
  const PlinkFiles panel(study_file("panel"));
  EffectRows rows;
  TableReader(path).for_each_row([&](const Row& row) {
    const std::string id(row[0]);  // rs1 is the panel's first variant
    rows.push_back({id, panel.variants.locus(std::stoi(id.substr(2)) - 1).position,
                    std::string(row[1]), std::string(row[2]), row.number(3),
                    row.number(4) / row.number(5), row.number(7)});
  });
  return rows;
}

std::string row_key(const ResultRow& row) {
  std::string key;
  for (const char* column : {"exposure", "outcome", "mediator", "group", "set"}) {
    if (row.contains(column)) key += row.at(column) + ' ';
  }
  return key;
}

}  // namespace

void EffectRow::swap_alleles() {
  std::swap(effect_allele, other_allele);
  frequency = 1 - frequency;
  z = -z;
}

void EffectRow::flip_strand() {
  for (std::string* allele : {&effect_allele, &other_allele}) {
    *allele = std::string_view("TGCA")[std::string_view("ACGT").find(*allele)];
  }
}

std::string study_file(const std::string& name) {
  return test_data("study/" + name);
}

std::string with_panel(const std::string& command) {
  return command + " --bfile " + study_file("panel") + " ";
}

std::string by_mqtl() {
  return "--exposure " + study_file("mqtl") + " ";
}

std::string on_trait() {
  return "--outcome " + study_file("trait1.ma.gz") + " ";
}

std::string whole_mediation() {
  return with_panel("mediate") + by_mqtl() + on_trait() + study_file("trait2.ma.gz") + " " +
         study_file("trait3.ma.gz") + " --mediator " + study_file("eqtl") + " ";
}

EffectRows study_rows(const std::string& data_set) {
  if (data_set.starts_with("trait")) return trait_rows(study_file(data_set + ".ma.gz"));
  const auto source = open_besd(data_set.ends_with(".besd") ? data_set : study_file(data_set));
  EffectRows rows;
  for (std::size_t i = 0; i < source->features.size(); ++i) {
    for (const auto& [index, beta, se] : source->read(i)) {
      const Variant variant = source->variants[index];
      rows.push_back({std::string(variant.id), variant.locus.position,
                      std::string(variant.effect_allele), std::string(variant.other_allele),
                      source->frequencies[index], double{beta} / se,
                      std::round(1 / (double{se} * se)), source->features[i].id,
                      source->features[i].locus.position});
    }
  }
  return rows;
}

EffectRows scrambled(EffectRows rows, std::uint64_t seed) {
  RandomStream random(seed);
  std::shuffle(rows.begin(), rows.end(), std::mt19937_64(seed));
  for (EffectRow& row : rows) {
    if (random.uniform() < 0.5) row.swap_alleles();
  }
  return rows;
}

std::string as_text(const EffectRows& rows, const std::string& header, const std::string& pattern) {
  using fmt::arg;
  std::string text = header.empty() ? "" : header + '\n';
  for (const EffectRow& row : rows) {
    const double f = row.frequency;
    const double se = 1 / std::sqrt(2 * f * (1 - f) * (row.n + row.z * row.z));
    const double beta = row.z * se;
    const PValue p = two_sided_normal(row.z);
    const auto lower_case = [](const std::string& allele) {
      return static_cast<char>(allele[0] + 32);
    };
    text += fmt::format(
        fmt::runtime(pattern), arg("id", row.id), arg("pos", row.position),
        arg("moved", row.position + 7777), arg("pos0", row.position - 1),
        arg("ea", row.effect_allele), arg("oa", row.other_allele),
        arg("ea_lower", lower_case(row.effect_allele)),
        arg("oa_lower", lower_case(row.other_allele)),
        arg("minor", f < 0.5 ? row.effect_allele : row.other_allele), arg("f", f),
        arg("other_f", 1 - f), arg("maf", std::min(f, 1 - f)), arg("ac", 2 * row.n * f),
        arg("an", 2 * row.n), arg("n", row.n), arg("cases", row.n * 5 / 16),
        arg("controls", row.n * 5 / 4), arg("everyone", row.n * 25 / 16), arg("z", row.z),
        arg("beta", beta), arg("se", se), arg("ratio", std::exp(beta)),
        arg("lower", std::exp(beta - 1.959963984540054 * se)),
        arg("upper", std::exp(beta + 1.959963984540054 * se)),
        arg("standard_beta", row.z / std::sqrt(row.n)), arg("standard_se", 1 / std::sqrt(row.n)),
        arg("p", p.value()), arg("log10p", -p.log / std::numbers::ln10),
        arg("feature", row.feature), arg("feature_pos", row.feature_position),
        arg("distance", std::int64_t{row.position} - row.feature_position));
    text += '\n';
  }
  return text;
}

std::string as_plain_table(const EffectRows& rows) {
  const bool is_qtl = !rows.at(0).feature.empty();
  return as_text(rows,
                 std::string("rsid chr pos ea oa eaf z n") +
                     (is_qtl ? " feature feature_chromosome feature_position" : ""),
                 std::string("{id} 22 {pos} {ea} {oa} {f} {z} {n}") +
                     (is_qtl ? " {feature} 22 {feature_pos}" : ""));
}

std::vector<ResultRow> run_and_read(const std::string& arguments, const std::string& table) {
  const CommandResult result = run_mediant(arguments + " --out out");
  if (result.status != 0) throw std::runtime_error(arguments + "\n" + result.messages);
  return read_results("out." + table);
}

std::vector<ResultRow> mr_estimates(const std::string& arguments) {
  std::vector<ResultRow> rows = run_and_read(with_panel("mr") + arguments, "mr.tsv");
  for (ResultRow& row : rows) {
    for (const char* column : {"exposure_name", "outcome_name", "outcome_set", "lead_variant",
                               "lead_variant_lost", "p", "p_q"})
      row.erase(column);
  }
  return rows;
}

void expect_refusal(const std::string& arguments, const std::vector<std::string>& words) {
  const CommandResult result = run_mediant(arguments + " --quiet --out refused");
  EXPECT_EQ(result.status, 2) << arguments << '\n' << result.messages;
  for (const std::string& word : words)
    EXPECT_NE(result.messages.find(word), std::string::npos) << word << " in " << result.messages;
  for (const auto& entry : std::filesystem::directory_iterator(".")) {
    EXPECT_FALSE(entry.path().filename().string().starts_with("refused")) << entry.path();
  }
}

void expect_same_rows(const std::vector<ResultRow>& actual, const std::vector<ResultRow>& expected,
                      double tolerance) {
  ASSERT_FALSE(expected.empty());
  ASSERT_EQ(actual.size(), expected.size());
  std::map<std::string, const ResultRow*> by_key;
  for (const ResultRow& row : actual) by_key[row_key(row)] = &row;
  for (const ResultRow& row : expected) {
    ASSERT_TRUE(by_key.contains(row_key(row))) << row_key(row);
    for (const auto& [column, text] : row) {
      const std::string& found = by_key[row_key(row)]->at(column);
      if (found == text) continue;
      // An estimate near zero is judged on the scale of its standard error.
      const std::string error = column.starts_with("beta") ? "se" + column.substr(4) : column;
      const double wanted = parse_number(text).value_or(missing);
      const double scale = std::max(
          std::abs(wanted), row.contains(error) ? parse_number(row.at(error)).value_or(0) : 0);
      ASSERT_NEAR(parse_number(found).value_or(missing), wanted, tolerance * scale)
          << row_key(row) << column << ": " << found << " against " << text;
    }
  }
}

}  // namespace mediant::testing
