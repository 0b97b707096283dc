#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "io/table_writer.hpp"
#include "mr/instruments.hpp"
#include "pipeline/qtl_set.hpp"

namespace mediant {

// Where and why an instrument candidate was lost.
struct Loss {
  std::string_view data_set;
  Drop reason = Drop::none;
};

// A row of the table of dropped variants.
struct LostVariant {
  Loss loss;
  Variant variant;
  std::string_view candidate_in;
  std::string lead_of;
};

void describe_lost_variant(Record& record, const LostVariant& lost);

// Keeps track of one data set's instrument candidates, so that each loss can be accounted for.
class Ledger {
 public:
  Ledger(const QtlSet& set, const mr::InstrumentRules& rules);

  // Notes a feature's candidates. With `meets_mediators`, the mediators' data set needs them too.
  // Any thread may call this.
  void add(std::size_t feature, const FeatureReading& reading, bool meets_mediators = false);

  // What keeps the feature's lead variant from serving against one target, if anything does.
  [[nodiscard]] Drop lead_loss(const FeatureReading& reading, const DataSet& set,
                               const mr::Phenotype& target) const;

  // Lists and counts the candidates lost in this data set, the panel, or one of the others.
  void report(std::span<const std::unique_ptr<DataSet>> outcomes, const DataSet* mediators,
              TableWriter<LostVariant>& table, Log& log) const;

 private:
  enum Mark : std::uint8_t {
    candidate = 1,
    needed_by_mediators = 2,
    in_conflict = 4,
    no_effect = 8,
    bad_se = 16
  };

  [[nodiscard]] Loss own_loss(VariantIndex own, std::uint8_t marks) const;
  [[nodiscard]] Drop loss_in(const DataSet& other, VariantIndex own) const;
  [[nodiscard]] std::vector<VariantIndex> marked_in_genomic_order() const;

  const QtlSet& set_;
  const mr::InstrumentRules& rules_;
  std::vector<std::atomic<std::uint8_t>> marks_;  // by the set's own variant
  std::mutex mutex_;
  std::vector<VariantIndex> leads_;  // by feature
};

}  // namespace mediant
