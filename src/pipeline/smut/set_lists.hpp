#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <span>
#include <string>
#include <vector>

#include "io/log.hpp"
#include "io/sample_table.hpp"

namespace mediant {

// The variants that --sets lists for each mediator, ticked off as the genotypes pass. An ID stands
// for every record that has it at the first position where it is met, so that a set need not wait
// for the end of the file.
class SetLists {
 public:
  SetLists(const std::string& path, std::span<const SampleVariable> mediators, Log& log);

  // How many of its IDs are still to come.
  [[nodiscard]] std::size_t awaited(std::size_t mediator) const { return awaited_[mediator]; }
  // Forgets the other mediators.
  void keep(const std::vector<bool>& mediators);

  // The mediators that list the next variant. First `complete` is told of those that await no more.
  std::vector<std::size_t> take(const Variant& variant,
                                absl::FunctionRef<void(std::size_t)> complete);
  // Warns of the IDs that were met nowhere, or at several positions.
  void report(Log& log) const;

 private:
  struct Listing {
    enum class State { ahead, here, passed, met_again };

    std::string id;
    std::vector<std::size_t> mediators;
    State state = State::ahead;
  };

  void add(std::string_view id, std::size_t mediator);

  std::string path_;
  std::vector<Listing> listings_;
  absl::flat_hash_map<std::string, std::size_t> by_id_;
  std::vector<std::size_t> awaited_;  // by mediator
  Locus locus_;                       // of the latest variant
  std::vector<std::size_t> here_;     // the listings met there
};

}  // namespace mediant
