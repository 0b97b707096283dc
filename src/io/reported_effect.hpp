#pragma once

#include <cmath>
#include <string_view>

#include "genome/drop_reason.hpp"
#include "io/column_map.hpp"
#include "io/row.hpp"
#include "io/table_reader.hpp"
#include "numeric/tails.hpp"

namespace mediant {

// The size of a study, or of the part of it behind one row.
struct SampleSize {
  double total = missing;
  double cases = missing;
  double controls = missing;

  // Where only the total is known, takes the share of cases to be the whole study's.
  void apportion(const SampleSize& study) {
    if (std::isnan(cases)) cases = total * study.cases / (study.cases + study.controls);
  }
  // 4 / (1/cases + 1/controls) where those are known, and otherwise the total. NaN unless positive.
  [[nodiscard]] double effective() const;
};

// An effect on whatever scale its file has. A z-score alone is an effect with an SE of 1.
struct ReportedEffect {
  double beta = missing;
  double se = missing;
  double n = missing;  // effective

  [[nodiscard]] Drop fault() const;
};

// From beta and SE, a ratio with its SE or interval, z, or, in a file without any of those
// measures of error, the sign and the p-value. Completes `frequency` from allele counts. `study`
// tells the share of cases in a row that gives only a total.
ReportedEffect read_effect(const Row& row, const ColumnMap& columns, const SampleSize& study,
                           double& frequency);

// From one trait's column of a GWAS-VCF, for the ALT allele of this index. `study` is what the
// header says of that trait.
ReportedEffect read_vcf_effect(const Row& row, const ColumnMap& columns, std::size_t column,
                               std::size_t allele, const SampleSize& study, double& frequency);

// Whether the first rows of a table with a column of SEs leave it empty, and have z or p instead.
bool lacks_errors(const TableReader& table, const ColumnMap& columns);

// Refuses a table whose first rows show that its effects, SEs or p-values are not what the header
// says.
void check_effect_columns(const TableReader& table, const ColumnMap& columns);

// Of any size. Missing unless the text is a number that is not negative.
PValue parse_p_value(std::string_view text);

// The piece of `text` after the first `index` separators, or "" if there are fewer.
std::string_view nth_piece(std::string_view text, char separator, std::size_t index);

}  // namespace mediant
