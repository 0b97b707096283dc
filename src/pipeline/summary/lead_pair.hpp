#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "mr/linkage.hpp"
#include "pipeline/summary/mediator_correlations.hpp"
#include "pipeline/summary/tables.hpp"

namespace mediant {

// The data of one significant pair, read once for any number of analyses, by one thread.
class LeadPair {
 public:
  // `prunes_again` says that its instruments will also be chosen with other panels. A `sibling` has
  // the same exposure, and lends what it has read and its LD.
  LeadPair(const Study& study, const MediatorCorrelations& correlations, const Pair& pair,
           bool prunes_again = false, const LeadPair* sibling = nullptr);

  LeadPair(const LeadPair&) = delete;
  LeadPair& operator=(const LeadPair&) = delete;
  ~LeadPair() = default;

  [[nodiscard]] MediationRow analyse(mr::Link total, const mr::MediationOptions& options) const;
  [[nodiscard]] mr::Link total_without_top_variant() const;

  [[nodiscard]] const mr::Triple& triple() const { return triple_; }
  [[nodiscard]] const mr::InstrumentRules& rules() const { return rules_; }

  // Appends those of a result's links that can be tested for linkage.
  void list_cis_links(mr::Mediation& result, std::vector<mr::LinkTo>& links) const;

  // Adds what the paper lacks: the corrected proportion and its fragility.
  // The pair was followed up because its total effect's |z| is above `least_total_z`.
  void scrutinise(MediationRow& row, const mr::MediationOptions& options, double least_total_z,
                  const mr::HalfPanels& halves) const;

  // Enters the instrument candidates of the mediators that `row` selects in their ledger.
  void account_for(const MediationRow& row);

 private:
  [[nodiscard]] Variants pruned_for_any_mediator() const;
  std::vector<mr::Phenotype> read_selected(const std::vector<std::size_t>& candidates);

  const Study& study_;
  const MediatorCorrelations& correlations_;
  const mr::InstrumentRules rules_;
  std::shared_ptr<const FeatureReading> exposure_;
  std::vector<std::size_t> candidates_;
  std::vector<std::shared_ptr<FeatureReading>> readings_;  // of those in cis or selected
  bool reads_windows_ = false;                             // otherwise a mediator is read whole
  std::set<std::size_t> in_reach_;                         // those in cis or selected
  std::optional<VariantSelection> reach_;                  // their windows, and the exposure's
  mr::Triple triple_;
  PairLabel label_;
};

}  // namespace mediant
