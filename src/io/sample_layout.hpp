#pragma once

#include <optional>

#include "io/sample_index.hpp"
#include "io/table_reader.hpp"

// Where a table of values by sample has its IDs, and its variables' names and positions.
namespace mediant {

// Whether the samples are columns, and the variables rows.
bool has_sample_columns(const TableReader& table, const SampleIndex& index);

// Of a table whose samples are rows. It is given a header if it has none.
IdColumns find_id_columns(TableReader& table, const SampleIndex& index);

struct RegionColumns {
  std::size_t chromosome, start, end;
};

// The columns before the samples, in a table whose variables are rows.
struct LeadingColumns {
  LeadingColumns(const TableReader& table, const SampleIndex& index);

  std::optional<RegionColumns> region;  // of a phenotype BED
  std::size_t name = 0;
  std::size_t count = 0;
};

}  // namespace mediant
