#include "pipeline/summary/locus_table.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>

#include "report/thinning.hpp"

namespace mediant {
namespace {

constexpr std::size_t most_locus_points = 300;
constexpr std::size_t most_locus_mediators = 3;
constexpr std::size_t most_locus_candidates = 40;

// The exposure, with those of its instruments and selected mediators that lie within a megabase,
// and a margin.
std::pair<Locus, std::uint32_t> locus_span(const Panel& panel, const MediationRow& pair) {
  constexpr std::uint32_t reach = 1'000'000;
  constexpr std::uint32_t margin = 50'000;
  const Locus centre = pair.label.exposure->locus;
  std::uint32_t first = centre.position;
  std::uint32_t last = first;
  const auto include = [&](Locus locus) {
    if (!centre.within(reach, locus)) return;
    first = std::min(first, locus.position);
    last = std::max(last, locus.position);
  };
  const mr::Mediation& result = pair.result;
  for (const VariantIndex variant : result.total.instruments)
    include(panel.variants().locus(variant));
  if (result.all) {
    for (const VariantIndex variant : result.all->design.instruments)
      include(panel.variants().locus(variant));
  }
  for (const std::size_t index : result.selected) include(pair.tested(index).locus);
  return {{centre.chromosome, std::max(first, margin + 1) - margin}, last + margin};
}

LocusTrack list_associations(const Panel& panel, const mr::Effects& effects, Locus start,
                             std::uint32_t end) {
  const VariantTable& known = panel.variants();
  const VariantRange range{known.first_from(start), known.first_from({start.chromosome, end + 1})};
  std::vector<report::PlotPoint> points(range.end - range.begin);
  std::size_t count = 0;
  effects.for_each_in(range, [&](VariantIndex variant, mr::Effect effect) {
    const auto z = static_cast<float>(effect.z());
    const std::uint32_t position = known.locus(variant).position;
    points[count] = {static_cast<float>(position - start.position), z, position};
    count += static_cast<std::size_t>(z < 1e6F);
  });
  points.resize(count);
  LocusTrack track{count};
  std::array<char, 32> buffer{};
  for (const report::PlotPoint& point : report::thin(std::move(points), most_locus_points)) {
    const auto hundredths = static_cast<std::uint32_t>(std::lrint(100 * point.y));
    track.positions.append(buffer.data(),
                           fmt::format_to(buffer.data(), FMT_COMPILE("{},"), point.id));
    track.z.append(buffer.data(),
                   fmt::format_to(buffer.data(), FMT_COMPILE("{}.{}{},"), hundredths / 100,
                                  hundredths / 10 % 10, hundredths % 10));
  }
  if (track.z.empty()) return track;
  track.positions.pop_back();
  track.z.pop_back();
  return track;
}

}  // namespace

void describe_locus(Record& record, const LocusRow& row) {
  const Locus place = row.feature->locus;
  const bool here = place.known() && place.chromosome == row.start.chromosome;
  record("exposure", row.label.exposure->id);
  record("outcome", row.label.outcome->id);
  record("role", row.role);
  record("feature", row.feature->id);
  record("feature_name", row.feature->name);
  record("feature_pos", here ? std::optional(place.position) : std::nullopt);
  record("chr", row.start.chromosome);
  record("start", row.start.position);
  record("end", row.end);
  record("n_variants", row.track.variants);
  record("positions", row.track.positions);
  record("abs_z", row.track.z);
}

std::vector<LocusRow> LocusRows::rows(const mr::Triple& triple, const MediationRow& pair) {
  const Locus centre = pair.label.exposure->locus;
  if (!centre.known()) return {};
  const auto span = locus_span(panel_, pair);
  const Locus start = span.first;
  const Locus end{start.chromosome, span.second};

  std::vector<LocusRow> rows;
  const auto add = [&](std::string_view role, const Feature* feature) -> LocusRow& {
    return rows.emplace_back(LocusRow{pair.label, role, feature, start, end.position});
  };
  const auto track_of = [&](const mr::Phenotype& shown) {
    LocusTrack& track = tracks_[{shown.effects, start.position, end.position}];
    if (!track.variants) track = list_associations(panel_, *shown.effects, start, end.position);
    return track;
  };
  add("outcome", pair.label.outcome).track = track_of(triple.outcome);
  std::vector<std::size_t> shown;
  for (const std::size_t index : pair.result.selected) {
    if (shown.size() < most_locus_mediators) shown.push_back(pair.result.tested[index].candidate);
  }
  const std::vector<mr::Phenotype> mediators = triple.selected(shown);
  for (std::size_t i = 0; i < shown.size(); ++i)
    add("mediator", pair.candidates[shown[i]]).track = track_of(mediators[i]);
  add("exposure", pair.label.exposure).track = track_of(triple.exposure);

  std::vector<const Feature*> nearby = pair.candidates;
  std::erase_if(nearby,
                [&](const Feature* gene) { return gene->locus < start || end < gene->locus; });
  std::ranges::stable_sort(nearby, {}, [&](const Feature* gene) {
    return std::abs(std::int64_t{gene->locus.position} - centre.position);
  });
  nearby.resize(std::min(nearby.size(), most_locus_candidates));
  for (const Feature* gene : nearby) add("candidate", gene);
  return rows;
}

}  // namespace mediant
