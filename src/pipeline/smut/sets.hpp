#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "io/dosage_stream.hpp"
#include "pipeline/smut/cohort.hpp"
#include "pipeline/smut/set_lists.hpp"
#include "smut/dosages.hpp"

namespace mediant {

// Overlapping sets share their variants' dosages, which are freed with the last set that has them.
using VariantSet = std::vector<std::shared_ptr<const smut::StoredDosages>>;

struct MediatorSet {
  std::size_t mediator;
  VariantSet variants;
};

// Deals the genotypes, in one pass, into each mediator's set: its cis window, its list in --sets,
// or, for mediators with neither, one set of every variant.
class SetAssembler {
 public:
  SetAssembler(const SmutOptions& options, const SmutCohort& cohort, DosageStream& genotypes,
               Log& log);

  // Whether there is one set for all, which next() gives as the first mediator's.
  [[nodiscard]] bool shared() const { return mode_ == Mode::everything; }
  // By mediator: whether this shard tests it. next() gives no other's set.
  [[nodiscard]] const std::vector<bool>& own() const { return own_; }
  // Each set, as soon as it is complete.
  std::optional<MediatorSet> next();
  // Logs what became of the variants. It is an error if no set got any, unless this is a shard.
  void report() const;
  [[nodiscard]] std::size_t variants_read() const;

 private:
  enum class Mode { everything, windows, lists };

  void plan_windows();
  void keep_own_share();
  void take_variant();
  std::vector<std::size_t> move_windows_to(const Variant& variant);
  void add_to(const std::vector<std::size_t>& mediators);
  void complete(std::size_t mediator);

  const SmutOptions& options_;
  const SmutCohort& cohort_;
  DosageStream& genotypes_;
  Log& log_;
  VariantFilter filter_;
  Mode mode_ = Mode::everything;
  std::vector<std::optional<VariantSet>> sets_;  // empty once complete
  std::vector<bool> own_;
  std::size_t incomplete_ = 0;
  std::deque<MediatorSet> ready_;

  std::vector<Region> windows_;
  std::map<Chromosome, std::deque<std::size_t>> ahead_;  // windows not yet reached
  std::vector<std::size_t> open_;
  absl::flat_hash_set<Chromosome> passed_;
  Locus last_;

  std::optional<SetLists> lists_;

  std::vector<float> dosages_;  // of the latest variant
  std::map<smut::Exclusion, std::size_t> tally_;
  std::size_t filtered_ = 0;
  bool has_excluded_ = false;
  std::string first_variant_;
};

}  // namespace mediant
