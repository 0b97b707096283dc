#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/sample_index.hpp"
#include "io/table_reader.hpp"
#include "io/vcf_genotypes.hpp"

namespace mediant {

// One phenotype, covariate or gene, with an entry for each of its table's genotyped samples.
struct SampleVariable {
  std::string name;
  std::vector<double> numbers;     // NaN where missing or text
  std::vector<std::string> words;  // the entries that are text; empty if none is
  std::size_t line = 0;            // in a table with a row for each variable
  std::optional<Region> region;    // in a phenotype BED

  // Not "None" or "-", which are in `words` but are missing unless they are taken as levels.
  [[nodiscard]] bool is_word(std::size_t entry) const;
  [[nodiscard]] std::size_t count_words() const;
  // The entry as the file has it, or empty if it is missing.
  [[nodiscard]] std::string text(std::size_t entry) const;
};

// Values by sample. The samples are rows (PLINK's layout, with or without a header) or columns
// (the covariates and the phenotype BED of QTLtools and tensorQTL); their IDs tell which.
class SampleTable {
 public:
  // Reads the variables that `wanted` accepts. No genotyped sample is an error.
  SampleTable(const std::string& file, const SampleIndex& index,
              absl::FunctionRef<bool(std::string_view)> wanted);

  // By its name, or else by the name in another letter case.
  [[nodiscard]] const SampleVariable* find(std::string_view name) const;
  // As find(), where absence is an error that names the option.
  [[nodiscard]] const SampleVariable& get(std::string_view name, std::string_view option) const;

  // Throws an InputError that names the file, the line, the variable and its entry.
  [[noreturn]] void fail(const SampleVariable& variable, std::size_t entry,
                         std::string_view expected) const;
  // Refuses text and infinite values.
  void require_numbers(const SampleVariable& variable) const;

  std::string path;
  std::vector<std::size_t> samples;  // each entry's index among the genotyped samples
  std::size_t ungenotyped = 0;
  std::vector<SampleVariable> variables;

 private:
  void read_sample_rows(TableReader& table, const SampleIndex& index,
                        absl::FunctionRef<bool(std::string_view)> wanted);
  void read_sample_columns(TableReader& table, const SampleIndex& index,
                           absl::FunctionRef<bool(std::string_view)> wanted);
  bool admit(SampleName name, const SampleIndex& index, std::size_t line);

  std::vector<std::size_t> lines_;  // by entry, where the samples are rows
  std::vector<SampleName> names_;   // of every sample, genotyped or not
  std::vector<bool> seen_;          // by genotyped sample
  std::vector<std::string> all_variable_names_;
};

}  // namespace mediant
