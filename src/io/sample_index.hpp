#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/plink.hpp"
#include "io/row.hpp"

namespace mediant {

// Where a table with a row for each sample has its IDs: FID and IID, a column with a usual name for
// an ID, or else the first column.
struct IdColumns {
  explicit IdColumns(std::span<const std::string> header);

  [[nodiscard]] bool holds(std::size_t column) const {
    return column == individual || column == family;
  }
  [[nodiscard]] SampleName name(const Row& row) const;

  std::optional<std::size_t> family;
  std::size_t individual = 0;
  bool named = false;         // by one of the usual names
  std::size_t numbering = 0;  // this many first columns only number the rows
};

// Finds the genotyped samples by the names that other files give them. The family ID counts where
// both sides have one, and FID_IID, as PLINK writes it in a VCF, stands for the pair.
class SampleIndex {
 public:
  // The samples must outlive it.
  explicit SampleIndex(std::span<const SampleName> samples);

  // An ID that fits several samples is an error, which names `path`.
  [[nodiscard]] std::optional<std::size_t> find(const SampleName& name,
                                                std::string_view path) const;
  // 2 if a sample has both its IDs, 1 if it may be a sample's, and otherwise 0.
  [[nodiscard]] int certainty(const SampleName& name) const;
  [[nodiscard]] bool knows(const std::string& id) const { return by_id_.contains(id); }
  [[nodiscard]] std::span<const SampleName> samples() const { return samples_; }

 private:
  // The one sample of this very name, or else all whose family does not contradict it.
  [[nodiscard]] std::vector<std::size_t> fitting(const SampleName& name) const;

  std::span<const SampleName> samples_;
  absl::flat_hash_map<std::string, std::vector<std::size_t>> by_id_;
};

// The first few names, for a message.
std::string sample_examples(std::span<const SampleName> samples);

}  // namespace mediant
