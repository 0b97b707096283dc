#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/reported_effect.hpp"

// What a GWAS says of itself outside its rows.
namespace mediant {

struct StudyMetadata {
  SampleSize size;
  bool zero_based = false;
};

// From the -meta.yaml beside a GWAS-SSF file, or the counts in daner's column names.
StudyMetadata read_study_metadata(const std::string& path, std::span<const std::string> header);

// From a GWAS-VCF's ##SAMPLE line for this trait.
SampleSize vcf_study_size(std::string_view preamble, const std::string& trait);

}  // namespace mediant
