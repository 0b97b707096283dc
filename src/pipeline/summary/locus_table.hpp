#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "pipeline/summary/tables.hpp"

// PREFIX.loci.tsv: what the report's regional plots need. A pair's rows depend on it alone.
namespace mediant {

// One feature's associations in a region, thinned.
struct LocusTrack {
  std::optional<std::size_t> variants;  // before thinning
  std::string positions;                // separated by commas
  std::string z;
};

// A track around a lead pair, or only a candidate mediator's place.
struct LocusRow {
  PairLabel label;
  std::string_view role;
  const Feature* feature = &PairLabel::nobody;
  Locus start;
  std::uint32_t end = 0;
  LocusTrack track;
};
void describe_locus(Record& record, const LocusRow& row);

// Makes the rows of pairs with one exposure, which often show a feature over the same region.
class LocusRows {
 public:
  explicit LocusRows(const Panel& panel) : panel_(panel) {}

  // None if the exposure has no position.
  std::vector<LocusRow> rows(const mr::Triple& triple, const MediationRow& pair);

 private:
  using Shown = std::tuple<std::shared_ptr<const mr::Effects>, std::uint32_t, std::uint32_t>;

  const Panel& panel_;
  std::map<Shown, LocusTrack> tracks_;  // by effects, start and end
};

}  // namespace mediant
