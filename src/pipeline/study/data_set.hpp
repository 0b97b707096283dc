#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/summary_table.hpp"
#include "mr/effects.hpp"
#include "pipeline/study/feature_list.hpp"
#include "pipeline/study/reference.hpp"

namespace mediant {

// Summary statistics harmonised to the panel: standardised, and for its effect alleles.
class DataSet {
 public:
  virtual ~DataSet() = default;

  // With the whole panel for its window. Any thread may call these.
  [[nodiscard]] virtual mr::Phenotype phenotype(std::size_t feature) const = 0;
  // Drop::none if the data set has a usable row for this panel variant, and otherwise why not.
  [[nodiscard]] Drop fate(VariantIndex variant) const { return fates_[variant]; }
  // Gives back memory that reading has touched.
  virtual void release() const = 0;

  std::string name;
  std::vector<Feature> features;     // in genomic order; a GWAS has one, its trait
  bool located = false;              // whether they have positions
  std::span<const float> frequency;  // by panel variant; NaN where none is given
  std::string category;

 protected:
  std::vector<Drop> fates_;
};

// What reading a data set needs.
struct LoadContext {
  const Reference& reference;
  double frequency_gap;
  std::string scratch_prefix;
  bool spill = false;  // keep GWAS in scratch files, since there are too many for memory
  Log& log;
};

// One data set for each trait of a table without features.
std::vector<std::unique_ptr<DataSet>> load_gwas(SummaryTable& table, const DataSource& source,
                                                const LoadContext& context);

}  // namespace mediant
