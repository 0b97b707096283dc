#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <string>
#include <vector>

#include "io/chromosome_scope.hpp"
#include "io/data_source.hpp"
#include "io/log.hpp"
#include "io/reported_effect.hpp"
#include "io/table_reader.hpp"
#include "io/variant_columns.hpp"

namespace mediant {

// One variant's effect on one feature or trait, whatever the layout. The text is the row's.
struct SummaryRecord : DescribedVariant {
  Drop drop = Drop::none;
  // z / sqrt(N) and 1 / sqrt(N), or, from a table without sample sizes, as reported.
  double beta = missing;
  float se = NAN;
  std::size_t trait = 0;  // in a table without features
  std::string_view feature;
  std::string_view feature_name;
  Locus feature_locus;
};

// Summary statistics as text, in any layout.
class SummaryTable {
 public:
  // Logs the layout and the meaning given to each column. `variants` may be null.
  SummaryTable(const std::string& path, const DataSource& source, const VariantFile* variants,
               Log& log);

  [[nodiscard]] const std::string& path() const { return table_.path(); }
  [[nodiscard]] std::size_t stored_bytes() const { return table_.file().stored_bytes(); }
  // Otherwise its rows are about traits(), of which only a GWAS-VCF has several.
  [[nodiscard]] bool has_features() const { return columns_.has(Role::feature); }
  [[nodiscard]] const std::vector<std::string>& traits() const { return traits_; }
  // Whether sample sizes are known, so that the records are standardised.
  [[nodiscard]] bool is_standardised() const { return standardised_; }
  [[nodiscard]] const ColumnMap& columns() const { return columns_; }

  // From now on, passes over the rows that plainly lie outside `scope`: by their chromosome, or
  // else by an rsID that is not `is_in_scope`.
  void narrow_to(ChromosomeScope scope, std::function<bool(std::string_view)> is_in_scope) {
    scope_ = scope;
    id_is_in_scope_ = std::move(is_in_scope);
  }

  // As TableReader::for_each_batch, with take(record, batch).
  template <class Batch, class Take, class Commit>
  void for_each_batch(Take take, Commit commit) {
    Progress progress(log_, "Reading " + file_stem(path()) + ", MB", stored_bytes() >> 20);
    // One record serves a whole block, since clearing a fresh one costs as much as reading a
    // number.
    using Block = std::pair<Batch, SummaryRecord>;
    table_.for_each_batch<Block>(
        [&](const Row& row, Block& block) {
          if (scope_.is_narrow() && is_outside_scope(row)) return;
          parse(row, block.second, [&](const SummaryRecord& record) { take(record, block.first); });
        },
        [&](Block& block) {
          commit(block.first);
          progress.reach(table_.file().bytes_read() >> 20);
        });
  }

 private:
  using Emit = absl::FunctionRef<void(const SummaryRecord&)>;

  void check_columns(const DataSource& source) const;
  void find_traits(const DataSource& source);
  [[nodiscard]] std::vector<ReportedEffect> first_effects() const;
  [[nodiscard]] bool is_outside_scope(const Row& row) const;
  void parse(const Row& row, SummaryRecord& record, Emit emit) const;
  void parse_vcf(const Row& row, SummaryRecord& record, Emit emit) const;
  void read_feature(const Row& row, SummaryRecord& record) const;
  [[nodiscard]] Drop row_fault(const Row& row) const;
  void set_effect(SummaryRecord& record, const ReportedEffect& effect) const;

  TableReader table_;
  ColumnMap columns_;
  const VariantFile* variants_;
  const Log& log_;
  std::vector<std::string> traits_;
  std::vector<SampleSize> study_sizes_;  // by trait, as the file or its companion states them
  std::vector<double> default_n_;        // by trait
  ChromosomeScope scope_;
  std::function<bool(std::string_view)> id_is_in_scope_;
  bool zero_based_ = false;
  bool standardised_ = false;
};

}  // namespace mediant
