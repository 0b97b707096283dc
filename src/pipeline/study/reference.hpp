#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "genome/matcher.hpp"
#include "io/log.hpp"
#include "pipeline/study/filters.hpp"

namespace mediant {

struct ReferenceOptions {
  // One or several, with the same samples. An '@' stands for each chromosome that has a file.
  std::vector<std::string> bfiles;
  std::vector<std::string> vcfs;
  FilterOptions filters;
  bool keep_palindromic = false;
  double palindromic_maf = 0.4;
};

// The LD panel, to which every data set is harmonised.
class Reference {
 public:
  // The panel may leave out what lies outside `scope`.
  Reference(const ReferenceOptions& options, Log& log, ChromosomeScope scope = {});
  Reference(const Reference&) = delete;
  Reference& operator=(const Reference&) = delete;
  ~Reference() = default;

  [[nodiscard]] const Panel& panel() const { return panel_; }
  [[nodiscard]] const VariantFilter& filter() const { return filter_; }
  [[nodiscard]] ChromosomeScope scope() const { return scope_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  // The first call builds it, on one thread, so that others can read files meanwhile.
  [[nodiscard]] const Matcher& matcher() const;

  // As Matcher::match, and with --extract and --exclude, which go by the panel's IDs.
  [[nodiscard, gnu::always_inline]] Match match(const Matcher& matcher, const Variant& variant,
                                                double frequency, VariantIndex& hint) const {
    Match match = matcher.match(variant, frequency, hint);
    if (filters_variants_ && match.usable() && !filter_.allows(panel_.variants()[match.variant]))
      match.drop = Drop::excluded;
    return match;
  }

  // Gives back the memory of genotypes that have been looked at.
  void release() const;

 private:
  Panel load(const ReferenceOptions& options);

  std::string path_;
  VariantFilter filter_;
  bool filters_variants_;
  ChromosomeScope scope_;
  std::vector<MappedFile> mapped_;
  Panel panel_;
  double palindromic_maf_;
  mutable std::once_flag matcher_built_;
  mutable std::unique_ptr<const Matcher> matcher_;
};

}  // namespace mediant
