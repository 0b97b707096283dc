#include "pipeline/study/reference.hpp"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/error.hpp"
#include "io/vcf_genotypes.hpp"

namespace mediant {
namespace {

constexpr std::size_t least_panel_samples = 10;

std::vector<std::string> panel_files(const std::vector<std::string>& patterns,
                                     const std::string& extension, const VariantFilter& filter,
                                     ChromosomeScope scope) {
  const auto exists = [&](const std::string& path) {
    std::error_code absent;
    return std::filesystem::exists(path + extension, absent);
  };
  std::vector<std::string> paths;
  for (const std::string& pattern : patterns) {
    if (pattern.find('@') == std::string::npos || exists(pattern)) {
      paths.push_back(pattern);
      continue;
    }
    const std::size_t before = paths.size();
    for (Chromosome chromosome = 1; is_autosome(chromosome); ++chromosome) {
      const std::string path = absl::StrReplaceAll(pattern, {{"@", std::to_string(chromosome)}});
      if (filter.allows(chromosome) && scope.has(chromosome) && exists(path)) paths.push_back(path);
    }
    if (paths.size() == before) {
      throw InputError("{}{}: no such file for any chromosome in use", pattern, extension);
    }
  }
  return paths;
}

// One file of a panel.
struct PanelPart {
  std::vector<SampleName> samples;
  VariantTable variants;
  std::vector<PackedGenotypes> genotypes;
};

PanelPart read_vcf_part(const std::string& path, const VariantFilter& filter,
                        ChromosomeScope scope) {
  const auto is_needed = [&](Chromosome c) { return filter.allows(c) && scope.has(c); };
  VcfGenotypes file(path);
  std::vector<Region> autosomes;
  for (Chromosome chromosome = 1; is_autosome(chromosome); ++chromosome) {
    if (is_needed(chromosome)) autosomes.push_back({chromosome, 1, 0x7fffffff});
  }
  file.restrict_to(autosomes);

  PanelPart part{file.samples()};
  const std::size_t row_bytes = packed_size(part.samples.size());
  const auto bytes = std::make_shared<std::vector<std::uint8_t>>();
  while (file.next()) {
    if (!is_needed(file.variant().locus.chromosome)) continue;
    part.variants.push_back(file.variant());
    bytes->resize(bytes->size() + row_bytes);
    file.read_calls(bytes->data() + bytes->size() - row_bytes);
  }
  bytes->resize(bytes->size() + PackedGenotypes::padding);
  part.genotypes.push_back({{bytes, bytes->data()}, part.samples.size(), part.variants.size()});
  return part;
}

}  // namespace

Panel Reference::load(const ReferenceOptions& options) {
  const bool is_plink = !options.bfiles.empty();
  std::vector<SampleName> samples;
  VariantTable variants;
  std::vector<PackedGenotypes> genotypes;
  bool is_first = true;
  bool left_out_any = !is_plink || std::ranges::any_of(options.bfiles, [](const std::string& name) {
    return name.find('@') != std::string::npos;
  });
  for (const std::string& path : panel_files(is_plink ? options.bfiles : options.vcfs,
                                             is_plink ? ".bed" : "", filter_, scope_)) {
    PanelPart part;
    if (is_plink) {
      PlinkFiles files(path, scope_);
      part = {files.samples, std::move(files.variants), files.genotypes_in_scope()};
      mapped_.push_back(files.bed);
      left_out_any |= files.rows.kept() < files.rows.rows();
    } else {
      part = read_vcf_part(path, filter_, scope_);
    }
    if (std::exchange(is_first, false)) {
      samples = part.samples;
      variants = std::move(part.variants);
    } else if (part.samples == samples) {
      variants.append(part.variants);
    } else {
      throw InputError("{}: expected the samples of the panel's first file, in the same order",
                       path);
    }
    genotypes.insert(genotypes.end(), part.genotypes.begin(), part.genotypes.end());
  }
  if (mapped_.size() == 1 && mapped_[0].size < MappedFile::most_on_huge_pages)
    mapped_[0].prefer_huge_pages();
  if (!left_out_any) scope_ = {};
  const std::vector<std::size_t> in_use = filter_samples(samples, options.filters);
  if (in_use.size() < least_panel_samples || samples.size() > Panel::most_samples) {
    throw InputError("{}: an LD panel must have from {} to {} samples, and this has {} in use",
                     path_, least_panel_samples, Panel::most_samples, in_use.size());
  }
  if (variants.size() == 0) throw InputError("{}: no variant on the chromosomes in use", path_);
  return {std::move(variants), std::move(genotypes), in_use};
}

Reference::Reference(const ReferenceOptions& options, Log& log, ChromosomeScope scope)
    : path_(options.bfiles.empty() ? options.vcfs.at(0) : options.bfiles[0]),
      filter_(options.filters),
      filters_variants_(!options.filters.chromosomes.empty() || !options.filters.extract.empty() ||
                        !options.filters.exclude.empty()),
      scope_(scope),
      panel_(load(options)),
      palindromic_maf_(options.keep_palindromic ? options.palindromic_maf : 0) {
  log.note("{}: LD panel of {} samples and {} variants{}", path_, panel_.samples(), panel_.size(),
           scope_.is_narrow() ? " on the chromosomes of the chosen features" : "");
  log.detail("  SIMD target: {}", popcount::target_name());
  bool excludes_any = options.filters.exclude.empty() || scope_.is_narrow();
  for (VariantIndex v = 0; !excludes_any && v < panel_.size(); ++v)
    excludes_any = filter_.excludes(panel_.variants()[v]);
  if (!excludes_any)
    log.warn("--exclude lists none of the panel's IDs, such as {}", panel_.variants()[0].id);
  if (panel_.samples() < 500) {
    log.warn("LD from {} samples is noisy, and estimates can change much with another panel",
             panel_.samples());
  }
}

const Matcher& Reference::matcher() const {
  std::call_once(matcher_built_,
                 [this] { matcher_ = std::make_unique<Matcher>(panel_, palindromic_maf_); });
  return *matcher_;
}

void Reference::release() const {
  for (const MappedFile& file : mapped_) file.release();
}

}  // namespace mediant
