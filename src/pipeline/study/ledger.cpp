#include "pipeline/study/ledger.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "io/parallel.hpp"
#include "pipeline/study/overlap.hpp"

namespace mediant {
namespace {

bool rows_conflict(const QtlSet& set, const FeatureReading& reading, VariantIndex own) {
  return std::ranges::binary_search(reading.conflicting, set.match(own).variant);
}

void describe_lost_variant(Record& record, const LostVariant& lost) {
  const Locus locus = lost.variant.locus;
  record("data_set", lost.loss.data_set);
  record("variant", lost.variant.id);
  record("reason", name_of(lost.loss.reason));
  record("chr",
         locus.known() && locus.chromosome < 1000 ? std::optional(locus.chromosome) : std::nullopt);
  record("pos", locus.known() ? std::optional(locus.position) : std::nullopt);
  record("effect_allele", lost.variant.effect_allele);
  record("other_allele", lost.variant.other_allele);
  record("candidate_in", lost.candidate_in);
  record("lead_of", lost.lead_of);
}

}  // namespace

TableWriter<LostVariant> open_lost_variants(Run& run) {
  return {run.open(".dropped.tsv.gz"), describe_lost_variant};
}

void LossReport::add(const Variant& variant, std::span<const Loss> losses,
                     std::span<const std::string_view> features_led) {
  if (losses.empty()) return;
  LostVariant lost{{}, variant, data_set_, fmt::to_string(fmt::join(features_led, ","))};
  if (leads_lost_ == 0 && !features_led.empty()) {
    example_ = fmt::format("{} of {} ({} in {})", variant.id, features_led[0],
                           name_of(losses[0].reason), losses[0].data_set);
  }
  leads_lost_ += features_led.size();
  for (const Loss& loss : losses) {
    lost.loss = loss;
    table_.write(lost);
    ++counts_[loss.data_set][loss.reason];
  }
}

void LossReport::log(Log& log) {
  for (const auto& [data_set, lost] : counts_)
    log.note("  lost in {}: {}", data_set, describe_drops(lost));
  const DropCounts& own_losses = counts_[data_set_];
  if (const std::size_t count = own_losses[Drop::missing_effect] + own_losses[Drop::invalid_se];
      count > 0) {
    log.warn(
        "{} variants of {} lack a usable effect on some feature, and lead variants may be among "
        "them",
        count, data_set_);
  }
  if (leads_lost_ > 0) {
    log.warn(
        "{} features of {} lost their lead variant in some data set, such as {}; lead_of in the "
        "table of dropped variants names them all",
        leads_lost_, data_set_, example_);
  }
}

Ledger::Ledger(const QtlSet& set, const mr::InstrumentRules& rules)
    : set_(set),
      rules_(rules),
      marks_(set.own_variants().size()),
      leads_(set.features.size(), no_variant) {}

void Ledger::add(std::size_t feature, const FeatureReading& reading, bool meets_mediators) {
  const std::scoped_lock lock(mutex_);
  for (const Association& row : reading.significant) {
    marks_[row.variant] |= candidate | (meets_mediators ? needed_by_mediators : 0) |
                           (rows_conflict(set_, reading, row.variant) ? in_conflict : 0);
  }
  for (const auto& [own, fault] : reading.without_effect)
    marks_[own] |= fault == Drop::invalid_se ? bad_se : no_effect;
  leads_[feature] = reading.lead();
}

Loss Ledger::own_loss(VariantIndex own, std::uint8_t marks) const {
  const Match& match = set_.match(own);
  if (!match.usable()) return {set_.name, match.drop};
  if ((marks & in_conflict) != 0) return {set_.name, Drop::conflicting_rows};
  if ((marks & no_effect) != 0) return {set_.name, Drop::missing_effect};
  if ((marks & bad_se) != 0) return {set_.name, Drop::invalid_se};
  if (const Drop fault = rules_.panel_fault(match.variant); fault != Drop::none)
    return {"panel", fault};
  const bool agree = rules_.frequencies_agree(match.variant, {set_.frequency});
  return {set_.name, agree ? Drop::none : Drop::frequency_mismatch};
}

Drop Ledger::loss_in(const DataSet& other, VariantIndex variant, Interval frequencies) const {
  if (const Drop fate = other.fate(variant); fate != Drop::none) return fate;
  return rules_.agree(frequencies, other.frequency[variant]) ? Drop::none
                                                             : Drop::frequency_mismatch;
}

Drop Ledger::lead_loss(const FeatureReading& reading, const DataSet& set,
                       const mr::Phenotype& target) const {
  const VariantIndex lead = reading.lead();
  if (lead == no_variant) return Drop::none;
  Drop loss = own_loss(lead, rows_conflict(set_, reading, lead) ? in_conflict : 0).reason;
  const VariantIndex variant = set_.match(lead).variant;
  if (loss == Drop::none)
    loss = loss_in(set, variant, rules_.frequencies(variant, {set_.frequency}));
  if (loss != Drop::none) return loss;
  return target.effects->at(variant).known() ? Drop::none : Drop::absent;
}

std::vector<VariantIndex> Ledger::marked_in_genomic_order() const {
  std::vector<VariantIndex> marked(marks_.size() - std::ranges::count(marks_, 0));
  for (VariantIndex own = 0, count = 0; count < marked.size(); ++own) {
    marked[count] = own;  // without a branch, which the processor could not predict
    count += static_cast<VariantIndex>(marks_[own] != 0);
  }
  set_.own_variants().sort_genomically(marked);
  return marked;
}

void Ledger::add_losses(VariantIndex own, const OtherDataSets& others,
                        std::vector<Loss>& losses) const {
  const std::uint8_t marks = marks_[own];
  if (const Loss loss = own_loss(own, marks); loss.reason != Drop::none)
    return losses.push_back(loss);
  const VariantIndex variant = set_.match(own).variant;
  const Interval frequencies = rules_.frequencies(variant, {set_.frequency});
  const auto look_in = [&](const DataSet& other) {
    if (const Drop reason = loss_in(other, variant, frequencies); reason != Drop::none)
      losses.push_back({other.name, reason});
  };
  for (const auto& outcome : others.outcomes) look_in(*outcome);
  if ((marks & needed_by_mediators) != 0) look_in(*others.mediators);
  if (others.exposures == &set_) return;
  // What a QTL study merely lacks is taken as no effect of the exposure.
  const Drop fate = others.exposures->fate(variant);
  if (!others.exposures->located || fate == Drop::none || leaves_effect_unknown(fate))
    look_in(*others.exposures);
}

void Ledger::for_each_entry(const OtherDataSets& others,
                            absl::FunctionRef<void(const LedgerEntry&)> visit) const {
  absl::flat_hash_map<VariantIndex, std::vector<std::size_t>> features_led;
  std::vector<bool> is_lead(marks_.size());
  for (std::size_t feature = 0; feature < leads_.size(); ++feature) {
    if (leads_[feature] == no_variant) continue;
    features_led[leads_[feature]].push_back(feature);
    is_lead[leads_[feature]] = true;
  }

  constexpr std::size_t part_size = 4096;
  constexpr double parts_ahead = 32;  // work for the others while one thread compresses
  const std::vector<VariantIndex> marked = marked_in_genomic_order();
  struct Part {
    std::span<const VariantIndex> variants;
    std::vector<Loss> losses;
    std::vector<std::size_t> ends;  // of each variant's losses
  };
  Chromosome last = 0;
  ordered_map(
      (marked.size() + part_size - 1) / part_size,
      [&](std::size_t number) {
        const std::size_t first = number * part_size;
        Part part{std::span(marked).subspan(first, std::min(part_size, marked.size() - first))};
        Variants in_panel;
        for (const VariantIndex own : part.variants) {
          if (set_.match(own).usable()) in_panel.push_back(set_.match(own).variant);
        }
        rules_.panel().count_ahead(in_panel);
        part.ends.reserve(part.variants.size());
        for (const VariantIndex own : part.variants) {
          add_losses(own, others, part.losses);
          part.ends.push_back(part.losses.size());
        }
        return part;
      },
      [&](const Part& part) {
        for (std::size_t i = 0, begin = 0; i < part.variants.size(); begin = part.ends[i++]) {
          const VariantIndex own = part.variants[i];
          LedgerEntry entry{own,
                            std::span(part.losses).subspan(begin, part.ends[i] - begin),
                            {},
                            std::bit_floor(marks_[own])};
          if (is_lead[own]) entry.features_led = features_led.at(own);
          visit(entry);
        }
        const Chromosome chromosome = set_.own_variants().locus(part.variants.back()).chromosome;
        if (std::exchange(last, chromosome) == chromosome) return;
        for (const auto& outcome : others.outcomes) outcome->release();
      },
      parts_ahead);
}

void Ledger::report(const OtherDataSets& others, TableWriter<LostVariant>& table, Log& log) const {
  LossReport report(set_.name, table);
  std::size_t candidates = 0;
  for_each_entry(others, [&](const LedgerEntry& entry) {
    ++candidates;
    if (entry.losses.empty()) return;
    std::vector<std::string_view> led;
    for (const std::size_t feature : entry.features_led)
      led.emplace_back(set_.features[feature].id);
    report.add(set_.own_variants()[entry.own], entry.losses, led);
  });
  log.note("{}: {} instrument candidates", set_.name, candidates);
  report.log(log);
}

}  // namespace mediant
