#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "genome/variant.hpp"
#include "io/plink.hpp"

namespace mediant {

// PLINK's filters. An empty value filters nothing.
struct FilterOptions {
  std::vector<std::string> chromosomes;  // names, or ranges such as 1-5
  std::string keep, remove;              // files of samples
  std::string extract, exclude;          // files of variant IDs
  double maf = 0;
};

// The IDs listed in a file, with the parts of those such as rs1;rs2. Without a file it allows all.
class NameList {
 public:
  explicit NameList(const std::string& path);

  [[nodiscard]] bool given() const { return names_.has_value(); }
  [[nodiscard]] bool contains(std::string_view name) const {
    return names_ && names_->contains({name.data(), name.size()});
  }
  [[nodiscard]] bool allows(std::string_view name) const { return !given() || contains(name); }

 private:
  std::optional<absl::flat_hash_set<std::string>> names_;
};

// --chr, --extract and --exclude.
class VariantFilter {
 public:
  explicit VariantFilter(const FilterOptions& options);

  [[nodiscard]] bool allows(Chromosome chromosome) const {
    return chromosomes_.empty() || chromosomes_.contains(chromosome);
  }
  [[nodiscard]] bool excludes(const Variant& variant) const;
  [[nodiscard]] bool allows(const Variant& variant) const;

 private:
  absl::flat_hash_set<Chromosome> chromosomes_;
  NameList extracted_;
  NameList excluded_;
};

// The indices of the samples that --keep and --remove leave. None is an error.
std::vector<std::size_t> filter_samples(std::span<const SampleName> samples,
                                        const FilterOptions& options);

}  // namespace mediant
