#include "pipeline/shard/losses.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "io/table_reader.hpp"

namespace mediant {
namespace {

constexpr std::string_view ledger_suffix = ".shard.variants.tsv.gz";

// One loss of a variant, or one feature that it leads.
struct LedgerLine {
  std::size_t ledger = 0;
  VariantIndex order = 0;  // among all variants of that data set
  int precedence = 0;
  Variant variant;
  Loss loss;
  std::optional<std::size_t> feature;
  std::string_view feature_id;
};

void describe_ledger_line(Record& record, const LedgerLine& line) {
  record("ledger", line.ledger);
  record("order", line.order);
  record("precedence", line.precedence);
  record("variant", line.variant.id);
  record("chr", line.variant.locus.chromosome);
  record("pos", line.variant.locus.position);
  record("effect_allele", line.variant.effect_allele);
  record("other_allele", line.variant.other_allele);
  record("data_set", line.loss.data_set);
  record("reason", name_of(line.loss.reason));
  record("feature", line.feature);
  record("lead_of", line.feature_id);
}

std::vector<VariantIndex> genomic_ranks(const VariantTable& variants) {
  std::vector<VariantIndex> order(variants.size());
  std::iota(order.begin(), order.end(), 0);
  if (!variants.sort_genomically(order)) return order;
  std::vector<VariantIndex> ranks(order.size());
  for (VariantIndex rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

// The ledgers of all shards for one data set.
struct JoinedLedger {
  struct Entry {
    VariantIndex variant = 0;  // in `variants`
    int precedence = -1;
    const StoredShard* teller = nullptr;  // the shard whose losses stand
    std::vector<Loss> losses;
    std::map<std::size_t, std::string> leads;
  };
  VariantTable variants;
  std::map<std::size_t, Entry> entries;  // by order
};

void read_ledgers(const StoredShard& shard, std::vector<JoinedLedger>& ledgers,
                  std::set<std::string, std::less<>>& data_sets) {
  TableReader table(shard.prefix + std::string(ledger_suffix));
  const auto column = [&](const char* name) { return table.column(name); };
  const std::size_t ledger_at = column("ledger"), order_at = column("order"),
                    precedence_at = column("precedence"), id_at = column("variant"),
                    chr_at = column("chr"), pos_at = column("pos"),
                    effect_at = column("effect_allele"), other_at = column("other_allele"),
                    set_at = column("data_set"), reason_at = column("reason"),
                    feature_at = column("feature"), lead_at = column("lead_of");
  table.for_each_row([&](const Row& row) {
    const auto whole = [&](std::size_t at) { return static_cast<std::uint32_t>(row.number(at)); };
    JoinedLedger& ledger = ledgers.at(whole(ledger_at));
    const auto [place, is_new] = ledger.entries.try_emplace(whole(order_at));
    JoinedLedger::Entry& entry = place->second;
    if (is_new) {
      entry.variant = ledger.variants.size();
      ledger.variants.push_back({unguarded(row[id_at]),
                                 {whole(chr_at), whole(pos_at)},
                                 unguarded(row[effect_at]),
                                 unguarded(row[other_at])});
    }
    if (row[feature_at] != "NA") {
      entry.leads[whole(feature_at)] = unguarded(row[lead_at]);
      return;
    }
    if (const auto precedence = static_cast<int>(whole(precedence_at));
        precedence > entry.precedence) {
      entry.precedence = precedence;
      entry.teller = &shard;
      entry.losses.clear();
    }
    if (entry.teller != &shard) return;
    const auto* reason = std::ranges::find(drop_names, row[reason_at]);
    if (reason == drop_names.end()) row.fail(reason_at, "a reason that this version knows");
    entry.losses.push_back({*data_sets.emplace(unguarded(row[set_at])).first,
                            static_cast<Drop>(reason - drop_names.begin())});
  });
}

}  // namespace

void store_losses(const Study& study, ShardRecorder& recorder, Run& run) {
  TableWriter<LedgerLine> table(run.open(ledger_suffix), describe_ledger_line);
  std::size_t number = 0;
  for (const Ledger* ledger : study.ledgers()) {
    const QtlSet& set = ledger->set();
    recorder.add("ledger", std::to_string(number), set.name);
    const std::vector<VariantIndex> ranks = genomic_ranks(set.own_variants());
    ledger->for_each_entry(study.data_sets(), [&](const LedgerEntry& entry) {
      LedgerLine line{number, ranks[entry.own], entry.precedence, set.own_variants()[entry.own]};
      for (const Loss& loss : entry.losses) {
        line.loss = loss;
        table.write(line);
      }
      line.loss = {};
      for (const std::size_t feature : entry.features_led) {
        line.feature = feature;
        line.feature_id = set.features[feature].id;
        table.write(line);
      }
    });
    ++number;
  }
}

void merge_losses(const ShardSet& shards, Run& run) {
  const std::vector<ShardFact> names = shards.first().facts("ledger");
  std::vector<JoinedLedger> ledgers(names.size());
  std::set<std::string, std::less<>> data_sets;
  for (const StoredShard& shard : shards.all()) read_ledgers(shard, ledgers, data_sets);

  TableWriter<LostVariant> table = open_lost_variants(run);
  for (std::size_t i = 0; i < ledgers.size(); ++i) {
    LossReport report(names[i].value, table);
    for (const auto& [order, entry] : ledgers[i].entries) {
      std::vector<std::string_view> led;
      for (const auto& [feature, id] : entry.leads) led.emplace_back(id);
      report.add(ledgers[i].variants[entry.variant], entry.losses, led);
    }
    run.log.note("{}: instrument candidates", names[i].value);
    report.log(run.log);
  }
}

}  // namespace mediant
