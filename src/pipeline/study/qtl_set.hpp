#pragma once

#include <memory>
#include <vector>

#include "io/qtl_source.hpp"
#include "pipeline/study/data_set.hpp"
#include "pipeline/study/scale.hpp"

namespace mediant {

// One feature, with what the account of lost variants needs to know of it.
struct FeatureReading {
  mr::Phenotype phenotype;
  // By the source's own variants: the significant rows, whatever became of them, and those that
  // might have been but have no usable effect.
  std::vector<Association> significant;
  std::vector<std::pair<VariantIndex, Drop>> without_effect;
  Variants conflicting;              // panel variants whose rows disagree
  bool has_only_candidates = false;  // since QtlSet::keep_candidates

  // After QtlSet::keep_candidates.
  [[nodiscard]] VariantIndex lead() const {
    return significant.empty() ? no_variant : significant[0].variant;
  }
};

// A QtlSource harmonised to the panel, a feature at a time.
class QtlSet : public DataSet {
 public:
  // `chosen` limits the features, by ID or name.
  QtlSet(std::unique_ptr<QtlSource> source, const DataSource& options, const FeatureList& chosen,
         const LoadContext& context);

  [[nodiscard]] mr::Phenotype phenotype(std::size_t feature) const override;
  void release() const override { source_->release(); }

  // A window has `distance` base pairs on each side, or is the whole genome if that is negative.
  [[nodiscard]] VariantRange window(std::size_t feature, std::int64_t distance) const;
  // All of a feature, or only what is selected.
  [[nodiscard]] FeatureReading read(std::size_t feature, std::int64_t distance, double least_z,
                                    const VariantSelection* selection = nullptr) const;

  // The source's variants that are these of the panel.
  [[nodiscard]] VariantSelection select(const Variants& variants) const;
  // Those within `distance` of any of the centres, whether or not the panel has them.
  [[nodiscard]] VariantSelection select_near(std::span<const Locus> centres,
                                             std::int64_t distance) const;
  [[nodiscard]] mr::Phenotype phenotype_at(std::size_t feature,
                                           const VariantSelection& selection) const {
    return read(feature, -1, missing, &selection).phenotype;
  }

  // Of a reading's significant rows, keeps those in the window, and puts the strongest first.
  void keep_candidates(std::size_t feature, std::int64_t distance, FeatureReading& reading) const;

  [[nodiscard]] std::size_t stored_rows(std::size_t feature) const {
    return source_->stored_rows(source_features_[feature]);
  }
  // With those that are not in use.
  [[nodiscard]] std::span<const Feature> all_features() const { return source_->features; }
  [[nodiscard]] const VariantTable& own_variants() const { return source_->variants; }
  [[nodiscard]] const Match& match(VariantIndex own_variant) const { return matches_[own_variant]; }

 private:
  template <class Test>
  [[nodiscard]] VariantSelection select_where(Test is_wanted) const;
  std::vector<Match> match_variants(const LoadContext& context);
  void choose_features(const DataSource& options, const FeatureList& chosen,
                       const LoadContext& context);
  [[nodiscard]] FeatureReading harmonise(std::vector<Association> associations,
                                         double least_z) const;
  [[nodiscard]] double frequency_of(VariantIndex own_variant) const;

  const Panel& panel_;
  std::unique_ptr<QtlSource> source_;
  std::vector<float> frequencies_;  // by panel variant
  std::vector<Match> matches_;      // by the source's variant
  Standardiser standardiser_;
  std::vector<std::size_t> source_features_;
};

}  // namespace mediant
