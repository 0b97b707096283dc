#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "genome/drop_reason.hpp"
#include "genome/feature.hpp"
#include "io/data_source.hpp"
#include "io/log.hpp"

namespace mediant {

// Associations that can be read a feature at a time, in the data set's own variants and alleles.
// BESD and every text layout come through this one seam.
class QtlSource {
 public:
  virtual ~QtlSource() = default;

  // In any order, and with any repeats and unusable numbers that the file has. Any thread may call.
  [[nodiscard]] virtual std::vector<Association> read(std::size_t feature) const = 0;
  // Those for the variants in `wanted`, which is sorted.
  [[nodiscard]] virtual std::vector<Association> read_some(
      std::size_t feature, std::span<const VariantIndex> wanted) const {
    std::vector<Association> associations = read(feature);
    std::erase_if(associations, [wanted](const Association& a) {
      return wanted.empty() || a.variant < wanted.front() || a.variant > wanted.back() ||
             !std::ranges::binary_search(wanted, a.variant);
    });
    return associations;
  }
  // Gives back memory that reading has touched.
  virtual void release() const {}

  std::string path;
  std::vector<Feature> features;
  VariantTable variants;
  std::vector<float> frequencies;  // by variant; NaN where none is given
  double sample_size = missing;    // of the whole study, where the file states it
  bool standardised = false;       // known to be, rather than left to be detected
  bool of_whole_traits = false;    // each feature is a file of its own, or a GWAS-VCF's column
  DropCounts rows;                 // of a text file, as it was read
};

// Whether `path` is a BESD data set, by its prefix or by one of its three files.
bool is_besd(const std::string& path);
std::unique_ptr<QtlSource> open_besd(const std::string& path);

}  // namespace mediant
