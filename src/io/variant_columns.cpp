#include "io/variant_columns.hpp"

#include <absl/strings/match.h>

#include <cmath>

#include "genome/alleles.hpp"
#include "io/error.hpp"
#include "io/table_reader.hpp"

namespace mediant {
namespace {

// Empty if there is no such column or its value is missing.
[[gnu::always_inline]] inline std::string_view text_in(const Row& row, const ColumnMap& columns,
                                                       Role role) {
  if (!columns.has(role)) return {};
  const std::string_view text = row[columns[role]];
  const bool plainly_present = text.size() > 4 || (text.size() == 1 && text[0] >= 'A');
  return plainly_present || !is_missing(text) ? text : std::string_view();
}

void read_alleles(const Row& row, const ColumnMap& columns, Variant& variant) {
  variant.effect_allele = text_in(row, columns, Role::effect_allele);
  variant.other_allele = text_in(row, columns, Role::other_allele);
  if (!variant.other_allele.empty()) return;
  const std::string_view ref = text_in(row, columns, Role::ref);
  const bool effect_is_ref = absl::EqualsIgnoreCase(
      {ref.data(), ref.size()}, {variant.effect_allele.data(), variant.effect_allele.size()});
  variant.other_allele = effect_is_ref ? text_in(row, columns, Role::alt) : ref;
}

void complete_from_id(DescribedVariant& described, bool with_alleles) {
  Variant& variant = described.variant;
  const Variant spelled = parse_positional_id(described.key);
  if (!variant.locus.known() && spelled.locus.known()) variant.locus = spelled.locus;
  if (spelled.locus != variant.locus) described.rival_locus = spelled.locus;
  if (with_alleles && variant.effect_allele.empty()) {
    variant.effect_allele = spelled.effect_allele;
    variant.other_allele = spelled.other_allele;
  }
}

}  // namespace

void describe_variant(const Row& row, const ColumnMap& columns, const VariantFile* file,
                      DescribedVariant& described) {
  Variant& variant = described.variant;
  std::string_view ids = text_in(row, columns, Role::id);
  if (const auto spare = columns.spare_id(); ids.empty() && spare && !is_missing(row[*spare]))
    ids = row[*spare];
  // FinnGen lists every rsID. The first will do where a position can stand in for the others.
  const std::string_view id = ids.substr(0, ids.find(','));
  const std::string_view key = text_in(row, columns, Role::key);
  variant.id = columns.has(Role::position) ? id : ids;
  variant.locus = described.rival_locus = {};
  described.key = key.empty() ? id : key;
  described.frequency = missing;
  if (columns.has(Role::chromosome) && columns.has(Role::position)) {
    variant.locus = {parse_chromosome(row[columns[Role::chromosome]]),
                     row.position(columns[Role::position])};
  }
  read_alleles(row, columns, variant);
  if (columns.has(Role::frequency) && !columns.has(Role::format)) {
    described.frequency = row.number(columns[Role::frequency]);
    if (described.frequency < 0 || described.frequency > 1) {
      row.fail(columns[Role::frequency], "a frequency from 0 to 1, or NA,");
    }
  }
  if (file != nullptr) file->complete(described);
  if (!described.key.starts_with("rs")) complete_from_id(described, columns.layout().alleles_in_id);
  if (variant.id.empty()) variant.id = described.key;
}

VariantFile::Contents VariantFile::read(const std::string& path) {
  const bool is_bim = path.ends_with(".bim") || path.ends_with(".bim.gz");
  TableReader table = is_bim ? TableReader(path, Headerless{6}) : TableReader(path);
  if (is_bim) table.impose_header({"chr", "id", "cm", "pos", "a1", "a2"});
  ColumnMap columns(table.header(), variant_file_layouts(), {});
  if (const auto spare = columns.spare_id())
    columns = {table.header(), variant_file_layouts(), std::array{"key=" + table.header()[*spare]}};
  if (!columns.has(Role::id) && !columns.has(Role::key)) {
    throw InputError("{}: expected a column of variant IDs, such as variant_id or SNP", path);
  }
  Contents all;
  table.for_each_batch<Contents>(
      [&](const Row& row, Contents& batch) {
        DescribedVariant described;
        describe_variant(row, columns, nullptr, described);
        batch.ids.push_back({.id = std::exchange(described.variant.id, described.key)});
        batch.by_key.push_back(described.variant);
        batch.frequencies.push_back(static_cast<float>(described.frequency));
      },
      [&](const Contents& batch) {
        all.by_key.append(batch.by_key);
        all.ids.append(batch.ids);
        all.frequencies.insert(all.frequencies.end(), batch.frequencies.begin(),
                               batch.frequencies.end());
      });
  return all;
}

VariantFile::VariantFile(const std::string& path)
    : contents_(read(path)), index_(contents_.by_key) {}

const IdIndex& VariantFile::index_of_ids() const {
  std::call_once(ids_indexed_, [this] { index_of_ids_.emplace(contents_.ids); });
  return *index_of_ids_;
}

void VariantFile::complete(DescribedVariant& described) const {
  Variant& variant = described.variant;
  IdIndex::Found entries = index_.find(described.key);
  if (entries.empty() && is_rs_id(described.key)) entries = index_of_ids().find(described.key);
  for (const VariantIndex entry : entries) {
    const Variant known = contents_.by_key[entry];
    if (variant.effect_allele.empty() && entries.size() == 1) {
      variant.effect_allele = known.effect_allele;
      variant.other_allele = known.other_allele;
    }
    const AlleleMatch match = compare_alleles(variant, known);
    const bool same_pair = match != AlleleMatch::different;
    if (!same_pair && entries.size() > 1) continue;

    if (const std::string_view id = contents_.ids[entry].id;
        variant.id.empty() || (is_rs_id(id) && !is_rs_id(variant.id)))
      variant.id = id;
    if (!variant.locus.known()) variant.locus = known.locus;
    if (same_pair && std::isnan(described.frequency)) {
      const double frequency = contents_.frequencies[entry];
      const bool turned = is_swapped(match) || match == AlleleMatch::swapped_indel;
      described.frequency = turned ? 1 - frequency : frequency;
    }
  }
}

}  // namespace mediant
