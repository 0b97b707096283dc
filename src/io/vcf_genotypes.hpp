#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "genome/variant.hpp"
#include "io/plink.hpp"

namespace mediant {

// Positions `first` to `last` of a chromosome, both included and 1-based.
struct Region {
  Chromosome chromosome = 0;
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  auto operator<=>(const Region&) const = default;
};

// Throws, with the command that converts it to VCF, if the name is that of a .pgen or .bgen file.
void refuse_unread_genotypes(const std::string& path);

// Streams a local VCF or BCF file, or a pipe. A site gives one variant for each ALT allele, which
// is its effect allele; the site's other alleles all count as REF. A haploid call counts twice.
class VcfGenotypes {
 public:
  enum class Field { ds_or_gt, gt, ds };

  explicit VcfGenotypes(const std::string& path);
  ~VcfGenotypes();

  // All the file's samples.
  [[nodiscard]] const std::vector<SampleName>& samples() const;
  // The samples, by index, whose genotypes are read, in this order. All of them by default.
  void select_samples(std::vector<std::size_t> indices);
  // Before the first next(): uses a .tbi or .csi index to read these regions alone. False, and
  // every record is read, if there is no index or it is older than the file.
  bool restrict_to(std::vector<Region> regions);

  // Moves to the next variant. False at the end.
  bool next();
  // Valid until next(). The ID is empty where the file has none.
  [[nodiscard]] Variant variant() const;
  // The hard calls of GT as a row of a .bed file. The row must start as zeros.
  void read_calls(std::uint8_t* row);
  // Copies of the effect allele, NaN where missing.
  void read_dosages(Field field, std::span<float> dosages);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mediant
