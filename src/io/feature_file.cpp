#include "io/feature_file.hpp"

#include "genome/feature_ids.hpp"
#include "io/column_map.hpp"
#include "io/error.hpp"
#include "io/table_reader.hpp"

namespace mediant {
namespace {

std::vector<Feature> read_feature_table(const std::string& path) {
  TableReader table(path);
  const auto find = [&](std::string_view spellings) {
    return find_spelling(table.header(), spellings);
  };
  const auto id = find(
      "feature|feature_id|phenotype_id|molecular_trait_id|probe|probe_id|probeid|cpg|ilmnid|pid|"
      "gene_id|id|gene|name");
  const auto chromosome = find("chromosome|chr|chrom|seqnames|probe_chr|genechr");
  const auto position = find("position|pos|bp|tss|mapinfo|phenotype_pos|probe_bp|genepos");
  const auto start = find("start|gene_start");
  const auto end = find("end|gene_end");
  const auto strand = find("strand");
  const auto name = find("feature_name|gene_name|symbol|genesymbol");
  if (!id || !chromosome || !(position || start)) {
    throw InputError("{}: expected columns called feature, chromosome and position (or start)",
                     path);
  }
  // A BED file's start is 0-based. Its header, if it has one, starts with '#'.
  const std::uint32_t start_offset = table.header()[0].starts_with('#') ? 1 : 0;
  std::vector<Feature> features;
  table.for_each_row([&](const Row& row) {
    if (row[*id].empty()) return;
    const bool from_end = end && strand && (row[*strand] == "-" || row[*strand] == "-1");
    const std::uint32_t at = position   ? row.position(*position)
                             : from_end ? row.position(*end)
                                        : row.position(*start) + start_offset;
    features.push_back({std::string(row[*id]),
                        std::string(name ? row[*name] : ""),
                        {parse_chromosome(row[*chromosome]), at}});
  });
  return features;
}

}  // namespace

std::vector<Feature> read_epi(const std::string& path) {
  std::vector<Feature> features;
  TableReader(path, Headerless{4}).for_each_row([&](const Row& row) {
    const bool named = row.size() > 4 && !is_missing(row[4]);
    features.push_back({std::string(row[1]),
                        std::string(named ? row[4] : ""),
                        {parse_chromosome(row[0]), row.position(3)}});
  });
  return features;
}

void locate_features(const std::string& path, std::span<Feature> features) {
  const std::vector<Feature> listed =
      path.ends_with(".epi") ? read_epi(path) : read_feature_table(path);
  const FeatureIds ids(listed);
  for (const Feature& feature : listed) {
    if (ids.find(feature.id)->locus != feature.locus)
      throw InputError("{}: {} is listed at two positions; keep one", path, feature.id);
  }

  bool any_found = features.empty();
  for (Feature& feature : features) {
    const Feature* entry = ids.find(feature.id);
    if (entry == nullptr) continue;
    any_found = true;
    feature.locus = entry->locus;
    if (feature.name.empty()) feature.name = entry->name;
  }
  if (!any_found) {
    throw InputError("{}: lists none of the features, such as {}; it has IDs such as {}", path,
                     features[0].id, listed.empty() ? "(none)" : listed[0].id);
  }
}

}  // namespace mediant
