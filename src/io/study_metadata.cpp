#include "io/study_metadata.hpp"

#include <fast_float/fast_float.h>

#include <cmath>
#include <filesystem>

namespace mediant {
namespace {

// The sum of the numbers that follow each `label`, or NaN if there is none.
double sum_after(std::string_view text, std::string_view label) {
  double sum = missing;
  for (std::size_t at = text.find(label); at != std::string_view::npos; at = text.find(label, at)) {
    at += label.size();
    double value = 0;
    if (fast_float::from_chars(text.data() + at, text.end(), value).ec == std::errc()) {
      sum = std::isnan(sum) ? value : sum + value;
    }
  }
  return sum;
}

}  // namespace

StudyMetadata read_study_metadata(const std::string& path, std::span<const std::string> header) {
  const auto count_in_name = [header](std::string_view spelling) {
    const auto column = find_spelling(header, spelling);
    if (!column) return missing;
    return parse_number(header[*column].substr(header[*column].rfind('_') + 1)).value_or(missing);
  };
  StudyMetadata metadata{{.cases = count_in_name("frq_a_*"), .controls = count_in_name("frq_u_*")}};

  // The companion is named after the file as published, which may since have been unpacked.
  for (const std::string& companion : {path + "-meta.yaml", path + ".gz-meta.yaml",
                                       path.substr(0, path.rfind('.')) + "-meta.yaml"}) {
    std::error_code absent;
    if (!std::filesystem::exists(companion, absent)) continue;
    TextBlock yaml;
    TextFile(companion).read(yaml);
    metadata.size = {sum_after(yaml.text, "sample_size: "), sum_after(yaml.text, "case_count: "),
                     sum_after(yaml.text, "control_count: ")};
    metadata.zero_based = yaml.text.find("coordinate_system: 0-based") != std::string::npos;
    break;
  }
  return metadata;
}

SampleSize vcf_study_size(std::string_view preamble, const std::string& trait) {
  const std::size_t start = preamble.find("##SAMPLE=<ID=" + trait + ",");
  if (start == std::string_view::npos) return {};
  const std::string_view line = nth_piece(preamble.substr(start), '\n', 0);
  SampleSize size{sum_after(line, "TotalSamples="), sum_after(line, "TotalCases="),
                  sum_after(line, "TotalControls=")};
  // OpenGWAS gives the size of a continuous trait's study as its controls.
  if (std::isnan(size.total) && !(size.cases > 0)) size.total = size.controls;
  return size;
}

}  // namespace mediant
