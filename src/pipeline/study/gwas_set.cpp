#include <algorithm>
#include <cmath>
#include <optional>

#include "genome/id_filter.hpp"
#include "io/error.hpp"
#include "io/input_file.hpp"
#include "io/scratch_file.hpp"
#include "pipeline/study/data_set.hpp"
#include "pipeline/study/overlap.hpp"

namespace mediant {
namespace {

// A row that names a panel variant, turned to the panel's effect allele.
struct PlacedRow {
  mr::TraitCell effect;
  VariantIndex variant;
  float frequency;
  Drop drop;
  bool by_id;
  std::uint16_t trait;
};

PlacedRow place_row(const SummaryRecord& record, const Match& match) {
  return {{match.swapped ? -record.beta : record.beta, record.se},
          match.variant,
          static_cast<float>(match.swapped ? 1 - record.frequency : record.frequency),
          match.usable() ? record.drop : match.drop,
          match.by_id,
          static_cast<std::uint16_t>(record.trait)};
}

struct GwasBatch {
  std::vector<PlacedRow> rows;
  // Rows with two positions: as matched by that in the columns, and by that in the ID.
  std::array<std::vector<PlacedRow>, 2> contested;
  std::size_t contested_rows = 0;
  DropCounts unplaced;
  Overlap overlap;
  VariantIndex hint = no_variant;
  VariantIndex rival_hint = no_variant;

  void add(const Reference& reference, const Matcher& matcher, const SummaryRecord& record) {
    // LDSC and the GWAS Catalog keep rows that have an ID and nothing else.
    if (record.drop == Drop::other_test ||
        (record.drop != Drop::none && record.variant.effect_allele.empty())) {
      ++unplaced[record.drop];
      return;
    }
    const Match match = reference.match(matcher, record.variant, record.frequency, hint);
    overlap.add(reference, record.variant, record.frequency, match);
    if (record.rival_locus.known() && !(match.by_id && match.variant != no_variant)) {
      Variant moved = record.variant;
      moved.locus = record.rival_locus;
      const Match rival = reference.match(matcher, moved, record.frequency, rival_hint);
      if (match.variant != no_variant) contested[0].push_back(place_row(record, match));
      if (rival.variant != no_variant) contested[1].push_back(place_row(record, rival));
      ++contested_rows;
    } else if (match.variant == no_variant) {
      ++unplaced[match.drop];
    } else {
      if (rows.empty()) rows.reserve(4096);
      rows.push_back(place_row(record, match));
    }
  }
};

// A cell for every panel variant. Of several rows for one variant, those matched by ID outrank
// those matched by position, and must agree; the outcome does not depend on their order.
class GwasSet : public DataSet {
 public:
  GwasSet(const std::string& trait, VariantIndex variants)
      : cells_(variants), frequencies_(variants, NAN), states_(variants) {
    name = trait;
    features = {{trait}};
  }

  void add(const PlacedRow& row, DropCounts& counts) {
    const VariantIndex variant = row.variant;
    State& state = states_[variant];
    ++counts[row.drop];
    if (row.drop != Drop::none) {
      if (state.rank() == 0) state.drop = std::max<Drop>(state.drop, row.drop);
      return;
    }
    mr::TraitCell& cell = cells_[variant];
    const State incoming{Drop::none, row.by_id};
    if (incoming.rank() > state.rank()) {
      state = incoming;
      cell = row.effect;
      frequencies_[variant] = row.frequency;
    } else if (incoming.rank() == state.rank()) {
      if (!are_copies(row.effect, cell)) state.drop = Drop::conflicting_rows;
      cell = {std::fmin(cell.beta, row.effect.beta), std::fmin(cell.se, row.effect.se)};
      frequencies_[variant] = std::fmin(frequencies_[variant], row.frequency);
    }
  }

  // Empties the cells that cannot be used. Returns the number kept and the number in conflict.
  std::pair<std::size_t, std::size_t> finish(bool trust_positions) {
    std::size_t kept = 0;
    std::size_t conflicts = 0;
    fates_.resize(states_.size());
    for (std::size_t variant = 0; variant < states_.size(); ++variant) {
      State& state = states_[variant];
      if (!trust_positions && state.rank() == 1) state.drop = Drop::absent;
      fates_[variant] = state.drop;
      kept += static_cast<std::size_t>(state.drop == Drop::none);
      conflicts += static_cast<std::size_t>(state.drop == Drop::conflicting_rows);
      if (state.drop == Drop::none) continue;
      cells_[variant] = {};
      frequencies_[variant] = NAN;
    }
    states_ = decltype(states_)();
    effects_ = std::make_shared<mr::Effects>(std::span<const mr::TraitCell>(cells_));
    frequency = frequencies_;
    return {kept, conflicts};
  }

  // Moves the cells to a mapped scratch file, of which only the part in use need be in memory.
  void spill(const std::string& scratch_prefix) {
    ScratchFile scratch(scratch_prefix);
    scratch.append(std::span(cells_));
    scratch.append(std::span(frequencies_));
    mapped_.emplace(scratch.map());
    const std::span cells(reinterpret_cast<const mr::TraitCell*>(mapped_->bytes.get()),
                          cells_.size());
    effects_ = std::make_shared<mr::Effects>(cells);
    frequency = {reinterpret_cast<const float*>(cells.data() + cells.size()), cells.size()};
    cells_ = decltype(cells_)();
    frequencies_ = decltype(frequencies_)();
  }

  [[nodiscard]] mr::Phenotype phenotype(std::size_t /*feature*/) const override {
    return {effects_, frequency, {0, static_cast<VariantIndex>(fates_.size())}, false};
  }
  void release() const override {
    if (mapped_) mapped_->release();
  }

 private:
  struct State {
    Drop drop : 7 = Drop::absent;
    bool by_id : 1 = false;

    [[nodiscard]] int rank() const {
      return drop != Drop::none && drop != Drop::conflicting_rows ? 0 : by_id ? 2 : 1;
    }
  };

  std::vector<mr::TraitCell> cells_;
  std::vector<float> frequencies_;
  std::vector<State> states_;  // while rows are added
  std::optional<MappedFile> mapped_;
  std::shared_ptr<const mr::Effects> effects_;
};

[[noreturn]] void refuse_unknown_n(const SummaryTable& table, const DataSource& source) {
  throw InputError(
      "{}: the sample size N is unknown; give {}n, or an n column in --outcome-list (for "
      "cases and controls, 4/(1/cases + 1/controls))",
      table.path(), source.flag_prefix);
}

// Reads every row into `sets`. Returns what is left to say of the rows.
GwasBatch read_gwas_rows(SummaryTable& table, const Reference& reference,
                         const std::vector<std::unique_ptr<GwasSet>>& sets, DropCounts& counts) {
  const Matcher& matcher = reference.matcher();
  GwasBatch all;
  if (reference.scope().is_narrow()) {
    table.narrow_to(reference.scope(), [ids = IdFilter(reference.panel().variants())](
                                           std::string_view id) { return ids.may_have(id); });
  }
  table.for_each_batch<GwasBatch>(
      [&](const SummaryRecord& record, GwasBatch& batch) { batch.add(reference, matcher, record); },
      [&](const GwasBatch& batch) {
        for (const PlacedRow& row : batch.rows) sets[row.trait]->add(row, counts);
        for (const int side : {0, 1}) {
          all.contested[side].insert(all.contested[side].end(), batch.contested[side].begin(),
                                     batch.contested[side].end());
        }
        all.contested_rows += batch.contested_rows;
        all.overlap += batch.overlap;
        counts += batch.unplaced;
      });
  return all;
}

}  // namespace

std::vector<std::unique_ptr<DataSet>> load_gwas(SummaryTable& table, const DataSource& source,
                                                const LoadContext& context) {
  if (!table.is_standardised() && source.scale != Scale::standardised)
    refuse_unknown_n(table, source);
  if (table.is_standardised() && source.scale != Scale::detect) {
    throw InputError("{}scale would be ignored: {} is standardised by its sample sizes",
                     source.flag_prefix, table.path());
  }
  if (table.traits().size() > 0xffff)
    throw InputError("{}: more than the limit of 65535 traits", table.path());
  const Reference& reference = context.reference;
  std::vector<std::unique_ptr<GwasSet>> sets;
  for (const std::string& trait : table.traits())
    sets.push_back(std::make_unique<GwasSet>(trait, reference.panel().size()));

  DropCounts counts;
  const GwasBatch all = read_gwas_rows(table, reference, sets, counts);
  const bool id_wins = all.contested[1].size() > all.contested[0].size();
  const std::vector<PlacedRow>& settled = all.contested[id_wins ? 1 : 0];
  for (const PlacedRow& row : settled) sets[row.trait]->add(row, counts);
  counts[Drop::not_in_panel] += all.contested_rows - settled.size();
  if (id_wins)
    context.log.note("  matched by the positions within IDs, which are on the panel's build");
  all.overlap.require_shared(table.path(), reference, id_wins ? settled.size() : 0);
  if (all.overlap.builds_differ()) {
    context.log.warn("{}; matching by ID alone",
                     all.overlap.describe_builds(table.path(), reference));
  }

  context.log.note("  {} rows; dropped: {}", counts.total(), describe_drops(counts));
  for (const auto& set : sets) {
    const auto [kept, conflicts] = set->finish(!all.overlap.builds_differ());
    context.log.note("  {}: {} variants kept{}", set->name, kept,
                     conflicts == 0 ? "" : fmt::format("; {} conflicting_rows", conflicts));
    refuse_many_conflicts(table.path(), conflicts, kept);
    if (kept == 0 && counts[Drop::missing_n] > 0) refuse_unknown_n(table, source);
    if (kept == 0 && !all.overlap.lies_elsewhere(reference)) {
      throw InputError("{}: no usable effect for {}; rows dropped: {}", table.path(), set->name,
                       describe_drops(counts));
    }
    all.overlap.require_like_frequencies(table.path(), reference, set->frequency,
                                         context.frequency_gap);
    if (context.spill) set->spill(context.scratch_prefix);
  }
  return {std::make_move_iterator(sets.begin()), std::make_move_iterator(sets.end())};
}

}  // namespace mediant
