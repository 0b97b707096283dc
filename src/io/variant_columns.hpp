#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "genome/id_index.hpp"
#include "io/column_map.hpp"
#include "io/row.hpp"
#include "numeric/tails.hpp"

namespace mediant {

// What a row says of its variant.
struct DescribedVariant {
  Variant variant;
  std::string_view key;  // the name by which a file of variants knows it
  double frequency = missing;
  // Where the ID spells out another position than the columns give, as in UKB-PPP, which has one
  // genome build in each.
  Locus rival_locus;
};

// A file that tells what a data set's own rows leave out: rsIDs, positions, alleles, frequencies.
class VariantFile {
 public:
  explicit VariantFile(const std::string& path);
  VariantFile(const VariantFile&) = delete;
  VariantFile& operator=(const VariantFile&) = delete;
  ~VariantFile() = default;

  // Fills in what `described` lacks.
  void complete(DescribedVariant& described) const;

 private:
  struct Contents {
    VariantTable by_key;
    VariantTable ids;  // in the same order
    std::vector<float> frequencies;
  };
  static Contents read(const std::string& path);

  // For data that have rsIDs where the file's keys are something else.
  const IdIndex& index_of_ids() const;

  Contents contents_;
  IdIndex index_;
  mutable std::optional<IdIndex> index_of_ids_;
  mutable std::once_flag ids_indexed_;
};

// Reads the variant from a row's columns, then from `file`, which may be null, then from its ID.
// Sets every member of `described`, which can therefore serve row after row.
void describe_variant(const Row& row, const ColumnMap& columns, const VariantFile* file,
                      DescribedVariant& described);

}  // namespace mediant
