#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/workspace.hpp"

// The stored study of tests/data/study as rows, to be changed and written in any layout.
namespace mediant::testing {

struct EffectRow {
  std::string id;
  std::uint32_t position = 0;
  std::string effect_allele;
  std::string other_allele;
  double frequency = 0;
  double z = 0;
  double n = 0;
  std::string feature;
  std::uint32_t feature_position = 0;

  void swap_alleles();
  void flip_strand();
};
using EffectRows = std::vector<EffectRow>;

// "mqtl", "eqtl", "trait1", or the path of another .besd file.
EffectRows study_rows(const std::string& data_set);

// The rows in another order, and about half of them with their alleles swapped.
EffectRows scrambled(EffectRows rows, std::uint64_t seed);

// `header` and then `pattern` for each row, in which {id}, {pos}, {ea}, {oa}, {f}, {beta}, {se} and
// so on stand for its values; see the definition for all. Effects are written per allele.
std::string as_text(const EffectRows& rows, const std::string& header, const std::string& pattern);

// With every column that mediant can use.
std::string as_plain_table(const EffectRows& rows);

// The start of a command line, with the stored panel.
std::string with_panel(const std::string& command);
std::string study_file(const std::string& name);

// Parts of one: the stored mQTLs as exposure, the first trait as outcome, and all of `mediate`.
std::string by_mqtl();
std::string on_trait();
std::string whole_mediation();

// Runs mediant with `--out out` and reads one of its tables. Throws unless it succeeds.
std::vector<ResultRow> run_and_read(const std::string& arguments, const std::string& table);

// The numbers of `mr` with the stored panel, without the columns that repeat an input's names.
std::vector<ResultRow> mr_estimates(const std::string& arguments);

// Expects exit status 2, a message with each of these words, and no output.
void expect_refusal(const std::string& arguments, const std::vector<std::string>& words);

// Expects every column of `expected` to hold the same text, or the same number within `tolerance`
// relative to its size, in the row of `actual` for the same exposure, outcome and mediator.
void expect_same_rows(const std::vector<ResultRow>& actual, const std::vector<ResultRow>& expected,
                      double tolerance);

}  // namespace mediant::testing
