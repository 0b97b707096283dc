#pragma once

#include <absl/functional/function_ref.h>

#include <map>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "io/table_writer.hpp"
#include "mr/instruments.hpp"
#include "pipeline/run.hpp"
#include "pipeline/study/qtl_set.hpp"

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

// PREFIX.dropped.tsv.gz.
TableWriter<LostVariant> open_lost_variants(Run& run);

// Lists and counts the lost candidates of one data set, which come in genomic order.
class LossReport {
 public:
  LossReport(std::string_view data_set, TableWriter<LostVariant>& table)
      : data_set_(data_set), table_(table) {}

  void add(const Variant& variant, std::span<const Loss> losses,
           std::span<const std::string_view> features_led);
  void log(Log& log);

 private:
  std::string_view data_set_;
  TableWriter<LostVariant>& table_;
  std::map<std::string_view, DropCounts> counts_;
  std::size_t leads_lost_ = 0;
  std::string example_;
};

// What became of one instrument candidate.
struct LedgerEntry {
  VariantIndex own = 0;
  std::span<const Loss> losses;
  std::span<const std::size_t> features_led;
  // Of the ledgers of several sets of features, that with the highest has the losses of them all.
  int precedence = 0;
};

// The data sets in which a ledger's candidates can be lost, besides their own.
struct OtherDataSets {
  std::span<const std::unique_ptr<DataSet>> outcomes;
  const DataSet* exposures = nullptr;
  const DataSet* mediators = nullptr;
};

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

  [[nodiscard]] const QtlSet& set() const { return set_; }
  // In genomic order.
  void for_each_entry(const OtherDataSets& others,
                      absl::FunctionRef<void(const LedgerEntry&)> visit) const;

  // Lists and counts the candidates lost in this data set, the panel, or one of the others.
  void report(const OtherDataSets& others, TableWriter<LostVariant>& table, Log& log) const;

 private:
  // A higher mark overrules all lower ones.
  enum Mark : std::uint8_t {
    candidate = 1,
    needed_by_mediators = 2,
    bad_se = 4,
    no_effect = 8,
    in_conflict = 16
  };

  [[nodiscard]] Loss own_loss(VariantIndex own, std::uint8_t marks) const;
  // Of a panel variant, whose `frequencies` there and in this data set agree.
  [[nodiscard]] Drop loss_in(const DataSet& other, VariantIndex variant,
                             Interval frequencies) const;
  void add_losses(VariantIndex own, const OtherDataSets& others, std::vector<Loss>& losses) const;
  [[nodiscard]] std::vector<VariantIndex> marked_in_genomic_order() const;

  const QtlSet& set_;
  const mr::InstrumentRules& rules_;
  std::mutex mutex_;                 // while features are added
  std::vector<std::uint8_t> marks_;  // by the set's own variant
  std::vector<VariantIndex> leads_;  // by feature
};

}  // namespace mediant
