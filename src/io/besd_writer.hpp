#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "genome/feature.hpp"
#include "io/output_files.hpp"
#include "io/scratch_file.hpp"

namespace mediant {

// Writes PREFIX.besd (sparse, tag 3), .esi and .epi, holding one feature in memory at a time.
// Variants and features may be added in any interleaving.
class BesdWriter {
 public:
  // The sample size is 0 if it is unknown.
  BesdWriter(OutputFiles& outputs, const std::string& prefix, std::int32_t sample_size);

  // Returns the index by which associations name the variant. The frequency may be NaN.
  VariantIndex add_variant(const Variant& variant, double effect_allele_frequency);
  void add_feature(const Feature& feature, std::span<const Association> associations);
  void set_sample_size(std::int32_t sample_size) { sample_size_ = sample_size; }
  void finish();

 private:
  template <class Value>
  void write_each_feature(Value Association::*first, Value Association::*second);

  OutputFile& besd_;
  OutputFile& esi_;
  OutputFile& epi_;
  std::int32_t sample_size_;
  VariantIndex variants_ = 0;
  std::vector<std::uint64_t> offsets_ = {0};
  ScratchFile associations_;  // they follow the offsets, which are known only at the end
};

}  // namespace mediant
