#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "genome/packed_genotypes.hpp"
#include "genome/variant.hpp"
#include "io/input_file.hpp"
#include "io/output_files.hpp"

namespace mediant {

struct SampleName {
  std::string family;  // empty where the file has one ID column
  std::string individual;

  bool operator==(const SampleName&) const = default;
};

// A PLINK 1 file set, checked for consistency. The effect allele is the .bim's A1.
struct PlinkFiles {
  // `prefix` may end in .bed, .bim or .fam.
  explicit PlinkFiles(std::string prefix);

  std::vector<SampleName> samples;
  VariantTable variants;
  MappedFile bed;
  PackedGenotypes genotypes;  // a view of `bed`
};

// Writes a PLINK 1 file set a variant at a time.
class PlinkWriter {
 public:
  PlinkWriter(OutputFiles& outputs, const std::string& prefix, std::span<const SampleName> samples);

  void write(const Variant& variant, std::span<const std::uint8_t> packed_calls);

 private:
  OutputFile& bed_;
  OutputFile& bim_;
};

}  // namespace mediant
