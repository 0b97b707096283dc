#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <string_view>

#include "genome/feature.hpp"

namespace mediant {

// Finds features by their IDs, in which a gene's version (the .5 of ENSG00000227232.5) need not
// agree. The features must outlive it.
class FeatureIds {
 public:
  explicit FeatureIds(std::span<const Feature> features) { add(features); }

  void add(std::span<const Feature> features) {
    for (const Feature& feature : features) {
      by_id_.emplace(feature.id, &feature);
      by_stem_.emplace(without_version(feature.id), &feature);
    }
  }

  // Null for none.
  [[nodiscard]] const Feature* find(std::string_view id) const {
    if (const auto same = by_id_.find(id); same != by_id_.end()) return same->second;
    const auto alike = by_stem_.find(without_version(id));
    return alike == by_stem_.end() ? nullptr : alike->second;
  }

 private:
  static std::string_view without_version(std::string_view id) {
    return id.starts_with("ENS") ? id.substr(0, id.find('.')) : id;
  }

  absl::flat_hash_map<std::string_view, const Feature*> by_id_, by_stem_;
};

}  // namespace mediant
