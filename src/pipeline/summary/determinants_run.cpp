#include "pipeline/summary/determinants_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/error.hpp"
#include "io/feature_file.hpp"
#include "numeric/association.hpp"
#include "pipeline/summary/pooled_table.hpp"

namespace mediant {
namespace {

using Entry = PairTable::Entry;

// Numbered, so that the bins sort in their own order: "2: 10-50".
std::string bin_of(double value, std::initializer_list<double> edges) {
  if (std::isnan(value)) return "";
  const double* upper = std::ranges::upper_bound(edges, value);
  const double lower = upper == edges.begin() ? 0 : upper[-1];
  return fmt::format("{}: {}{}", upper - edges.begin() + 1, lower,
                     upper == edges.end() ? "+" : fmt::format("-{}", *upper));
}

std::vector<std::string> tables_of(std::vector<std::string> results, const std::string& suffix) {
  for (std::string& result : results) {
    if (result.ends_with(".mediation.tsv"))
      result.resize(result.size() - std::string_view(".mediation.tsv").size());
    result += suffix;
  }
  return results;
}

// Gives each exposure-mediator link its distance and the bins of that and of its effect.
void classify_links(PairTable& links, const std::string& tss, Log& log) {
  std::vector<Feature> genes;
  for (const Entry& link : links.entries) genes.push_back({link.text("mediator")});
  if (!tss.empty()) locate_features(tss, genes);
  std::vector<std::string_view> unplaced;
  for (std::size_t i = 0; i < genes.size(); ++i) {
    Entry& link = links.entries[i];
    const Locus start = genes[i].locus;
    const double from_start =
        start.chromosome == link.number("chr") ? link.number("pos") - start.position : missing;
    const double distance = std::abs(tss.empty() ? link.number("distance") : from_start);
    if (std::isnan(distance)) unplaced.emplace_back(genes[i].id);
    const double beta = link.number("beta_em");
    link["distance"] = fmt::to_string(distance);
    link["beta_em_squared"] = fmt::to_string(beta * beta);
    link["distance_kb"] = bin_of(distance / 1000, {10, 50, 100, 250});
    link["effect_squared"] = bin_of(beta * beta, {0.01, 0.05, 0.1, 0.25});
  }
  if (!tss.empty() && !unplaced.empty()) {
    log.warn(
        "{} of {} links have no distance: {} lacks their gene, such as {}, or has it on another "
        "chromosome",
        unplaced.size(), genes.size(), tss, unplaced[0]);
  }
}

// Gives each pair its top mediator's bins, and the number and the signs of its mediators.
void classify_pairs(PairTable& pairs, const PairTable& links) {
  std::map<std::pair<std::string, std::string>, std::vector<const Entry*>> by_pair;
  for (const Entry& link : links.entries)
    by_pair[{link.text("exposure"), link.text("outcome")}].push_back(&link);
  for (Entry& pair : pairs.entries) {
    const std::vector<const Entry*>& own = by_pair[{pair.text("exposure"), pair.text("outcome")}];
    if (own.empty())
      throw InputError("{} with {} has no row in the table of mediators", pair.text("exposure"),
                       pair.text("outcome"));
    std::size_t negative = 0;
    for (const Entry* link : own) {
      negative += static_cast<std::size_t>(link->number("beta_em") < 0);
      if (link->text("mediator") != pair.text("top_mediator")) continue;
      for (const char* column : {"distance", "beta_em_squared", "distance_kb", "effect_squared"})
        pair[column] = link->text(column);
    }
    pair["sign"] = negative == 0 ? "positive" : negative == own.size() ? "negative" : "bivalent";
    pair["mediators"] = own.size() < 6 ? std::to_string(own.size()) : "6+";
    pair["multiplicity"] = own.size() == 1 ? "mono" : "multi";
    pair["multiplicity_and_sign"] = pair["multiplicity"] + " " + pair["sign"];
  }
}

void keep_distinct_links(PairTable& links) {
  std::set<std::pair<std::string, std::string>> seen;
  std::erase_if(links.entries, [&](const Entry& link) {
    return !seen.emplace(link.text("exposure"), link.text("mediator")).second;
  });
}

// The significant rows of a screen, under the names that a table of mediators has.
PairTable read_screen(const DeterminantsOptions& options, Log& log) {
  PairTable screen({&options.screen, 1}, {"exposure", "outcome"}, {"beta", "se"},
                   [](const Entry& row) { return row.text("status") == "ok"; });
  const double threshold = std::isnan(options.p_screen)
                               ? 0.05 / static_cast<double>(screen.entries.size())
                               : options.p_screen;
  std::erase_if(screen.entries, [&](const Entry& row) {
    return !two_sided_normal(row.number("beta") / row.number("se")).below(threshold);
  });
  log.note("{}: {} effects have P < {:.3g}", options.screen, screen.entries.size(), threshold);
  screen.rename("outcome", "mediator");
  screen.rename("beta", "beta_em");
  classify_links(screen, options.tss, log);
  return screen;
}

struct CorrelationRow {
  std::string_view over, x, y;
  Correlation correlation;
};

void write_correlations(const PairTable& pairs, const PairTable& links, Run& run) {
  TableWriter<CorrelationRow> table(run.open(".correlations.tsv"),
                                    [](Record& record, const CorrelationRow& row) {
                                      record("x", row.x);
                                      record("y", row.y);
                                      record("over", row.over);
                                      record("n", row.correlation.count);
                                      record("r", row.correlation.r);
                                      record("p", row.correlation.p);
                                    });
  for (CorrelationRow row : std::to_array<CorrelationRow>({{"pairs", "distance", "mp_top"},
                                                           {"links", "distance", "beta_em_squared"},
                                                           {"pairs", "beta_em_squared", "mp_top"},
                                                           {"pairs", "n_mediators", "mp"}})) {
    std::vector<std::pair<double, double>> values;
    for (const Entry& entry : (row.over == "pairs" ? pairs : links).entries)
      values.emplace_back(entry.number(row.x), entry.number(row.y));
    row.correlation = pearson(values);
    table.write(row);
  }
}

struct LinkGroup {
  std::string by, group;
  std::size_t links = 0;
  std::size_t negative = 0;
  double squares = 0;
  PValue p;  // of its share of negative effects against that of the other links

  void add(const Entry& link) {
    ++links;
    negative += static_cast<std::size_t>(link.number("beta_em") < 0);
    squares += link.number("beta_em_squared");
  }
};

void write_link_groups(const PairTable& links, const std::vector<std::string>& groupings,
                       Run& run) {
  TableWriter<LinkGroup> table(run.open(".links.tsv"), [](Record& record, const LinkGroup& row) {
    record("by", row.by);
    record("group", row.group);
    record("n_links", row.links);
    record("mean_beta_em_squared", row.squares / static_cast<double>(row.links));
    record("n_negative", row.negative);
    record("share_negative", static_cast<double>(row.negative) / static_cast<double>(row.links));
    record("p_enrichment", row.p);
  });
  LinkGroup all{"all", "all"};
  for (const Entry& link : links.entries) all.add(link);
  table.write(all);
  for (const std::string& by : groupings) {
    std::map<std::string, LinkGroup> groups;
    for (const Entry& link : links.entries) {
      if (!link.group(by).empty())
        groups.try_emplace(link.group(by), LinkGroup{by, link.group(by)}).first->second.add(link);
    }
    for (auto& [name, group] : groups) {
      group.p = fisher_exact(group.negative, group.links, all.negative, all.links);
      table.write(group);
    }
  }
}

}  // namespace

void run_determinants(const DeterminantsOptions& options, Run& run) {
  for (const std::string& table : tables_of(options.results, ".pooled.tsv"))
    run.outputs.protect(table);
  PairTable pairs = read_mediation_tables(tables_of(options.results, ".mediation.tsv"));
  std::erase_if(pairs.entries, [](const Entry& pair) { return pair.text("status") != "ok"; });
  PairTable links(tables_of(options.results, ".mediators.tsv"), {"exposure", "outcome", "mediator"},
                  {"beta_em", "selected"},
                  [](const Entry& link) { return link.number("selected") == 1; });
  classify_links(links, options.tss, run.log);
  classify_pairs(pairs, links);
  keep_distinct_links(links);
  run.log.note("{} pairs with a mediator, through {} distinct links", pairs.entries.size(),
               links.entries.size());
  write_correlations(pairs, links, run);
  if (!options.screen.empty()) links = read_screen(options, run.log);

  std::vector<std::string> groupings = {"distance_kb", "effect_squared", "sign",
                                        "mediators",   "multiplicity",   "multiplicity_and_sign"};
  std::vector<std::string> link_groupings = {"distance_kb"};
  // A link belongs to no one outcome, so notes on outcomes do not divide links.
  const bool notes_links =
      !options.annotation.empty() &&
      std::ranges::count(pairs.annotate(options.annotation, options.by, run.log), "outcome") == 0;
  if (notes_links) links.annotate(options.annotation, options.by, run.log);
  for (const std::string& name : options.by) {
    groupings.push_back(pairs.column(name));
    if (notes_links) link_groupings.push_back(groupings.back());
  }
  write_link_groups(links, link_groupings, run);
  std::vector<PooledRow> rows =
      pool_groups(poolable_pairs(pairs, groupings), groupings, options.least_pairs);
  std::erase_if(rows, [](const PooledRow& row) { return row.set == "overall"; });
  write_pooled(rows, options.least_pairs, run);
}

}  // namespace mediant
