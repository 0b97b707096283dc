#pragma once

#include <absl/functional/function_ref.h>

#include <string>
#include <vector>

#include "mr/links.hpp"
#include "pipeline/study.hpp"

namespace mediant {

// An exposure and an outcome of a Study.
struct Pair {
  std::size_t exposure = 0;
  std::size_t outcome_set = 0;
  std::size_t outcome = 0;  // the feature within that set

  auto operator<=>(const Pair&) const = default;
};

// The columns with which every table of pairs starts.
struct PairLabel {
  const Feature* exposure = &nobody;
  const Feature* outcome = &nobody;
  std::string_view outcome_set;
  std::string_view category;
  std::string_view lead_variant;
  Drop lead_lost = Drop::none;

  static const Feature nobody;
};

PairLabel label_pair(const Study& study, const Pair& pair, const FeatureReading& exposure,
                     const mr::Phenotype& outcome);

// What some consecutive pairs add to a run's results.
struct ScreenOutput {
  std::string rows;
  std::string instrument_rows;
  std::vector<std::pair<Pair, mr::Link>> significant;
};

// Univariable MR of every exposure on each of its outcomes. `describe` runs on all threads;
// `consume` gets its outputs in genomic order. Pairs with too few instruments are described only
// if `all_pairs` is set.
void screen(
    const Study& study, bool all_pairs, Log& log,
    absl::FunctionRef<void(const Pair&, const PairLabel&, const mr::Link&, ScreenOutput&)> describe,
    absl::FunctionRef<void(const ScreenOutput&)> consume);

}  // namespace mediant
