#include "io/summary_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/error.hpp"
#include "io/study_metadata.hpp"
#include "io/table_header.hpp"

namespace mediant {
namespace {

// QTLtools writes a header only on request. Its nominal pass has 15 columns, or 16 with --std-err,
// and the strand in the fifth.
TableReader open_summary(const std::string& path) {
  TableReader table(path);
  const std::vector<std::string>& first = table.header();
  if ((first.size() == 15 || first.size() == 16) && (first[4] == "+" || first[4] == "-")) {
    std::vector<std::string> names = {"phe_id",    "phe_chr",      "phe_from",     "phe_to",
                                      "phe_strd",  "n_var_in_cis", "dist_phe_var", "var_id",
                                      "var_chr",   "var_from",     "var_to",       "nom_pval",
                                      "r_squared", "slope",        "slope_se",     "best_hit"};
    if (first.size() == 15) names.erase(names.end() - 2);
    table.impose_header(std::move(names));
  }
  return table;
}

bool says_true(std::string_view field) {
  return field == "TRUE" || field == "true" || field == "True" || field == "T" || field == "t" ||
         field == "1" || field == "cis";
}

}  // namespace

SummaryTable::SummaryTable(const std::string& path, const DataSource& source,
                           const VariantFile* variants, Log& log)
    : table_(open_summary(path)),
      columns_(table_.header(), effect_layouts(),
               source.columns.empty() ? source.shared_columns : source.columns),
      variants_(variants),
      log_(log) {
  // GWAS-SSF requires the column, even where it is empty.
  if (columns_.has(Role::se) && lacks_errors(table_, columns_)) columns_.leave_out(Role::se);
  log.note("{}: {} layout; {}", path, columns_.layout().name, columns_.describe(table_.header()));
  if (!source.columns.empty() && !columns_.overridden()) {
    throw InputError("{}: it lacks a column of {}; its own are {}", path,
                     fmt::join(source.columns, ","), fmt::join(table_.header(), " "));
  }
  check_columns(source);
  check_effect_columns(table_, columns_);
  find_traits(source);

  const std::vector<ReportedEffect> first = first_effects();
  const bool rows_have_n =
      std::ranges::any_of(first, [](const ReportedEffect& e) { return !std::isnan(e.n); });
  standardised_ = rows_have_n || !std::isnan(default_n_[0]) ||
                  (columns_.has(Role::n) && source.scale == Scale::detect);
  const auto is_z = [](const ReportedEffect& e) { return e.se == 1; };
  const auto has_se = [](const ReportedEffect& e) { return e.se > 0; };
  if (!standardised_ &&
      2 * std::ranges::count_if(first, is_z) > std::ranges::count_if(first, has_se)) {
    throw InputError("{}: it gives z or p and no SE, and the sample size N is unknown; give {}n",
                     path, source.flag_prefix);
  }
  if (standardised_) {
    log.note("  standardised as z/sqrt(N), with {}",
             rows_have_n || std::isnan(default_n_[0]) ? "each row's N"
                                                      : fmt::format("N = {:.0f}", default_n_[0]));
  }
  if (rows_have_n && !std::isnan(source.n)) {
    log.warn("{} has its own N; {}n serves only the rows without one", path, source.flag_prefix);
  }
}

std::vector<ReportedEffect> SummaryTable::first_effects() const {
  std::vector<ReportedEffect> effects;
  table_.peek_rows([&](const Row& row) {
    double frequency = missing;
    effects.push_back(
        columns_.has(Role::format)
            ? read_vcf_effect(row, columns_, columns_[Role::format] + 1, 0, {}, frequency)
            : read_effect(row, columns_, {}, frequency));
  });
  return effects;
}

void SummaryTable::check_columns(const DataSource& source) const {
  const auto refuse = [this](std::string_view problem, std::string_view remedy) {
    const auto shown =
        std::span(table_.header()).first(std::min<std::size_t>(table_.header().size(), 40));
    throw InputError("{}: {}; give {}. The columns are {}", path(), problem, remedy,
                     fmt::join(shown, " "));
  };
  for (std::size_t role = 0; role < role_names.size(); ++role) {
    if (columns_.has(static_cast<Role>(role))) {  // refuses a name that stands twice
      (void)table_.find_column(table_.header()[columns_[static_cast<Role>(role)]]);
    }
  }
  const auto has_any = [this](std::initializer_list<Role> roles) {
    return std::ranges::any_of(roles, [this](Role role) { return columns_.has(role); });
  };
  if (!has_any({Role::id, Role::key}) &&
      !(has_any({Role::chromosome}) && has_any({Role::position}))) {
    refuse("no column names the variant",
           "--columns id=COLUMN, or chromosome=COLUMN,position=COLUMN");
  }
  if (!columns_.has(Role::effect_allele) && !columns_.layout().alleles_in_id) {
    const auto first = find_spelling(table_.header(), "a1|allele1|allele_1|alt|allelea");
    const auto second = find_spelling(table_.header(), "a2|allele2|allele_2|ref|alleleb");
    refuse(first && second ? fmt::format("the effect allele could be {} or {}",
                                         table_.header()[*first], table_.header()[*second])
                           : "no column gives the effect allele",
           "--columns effect_allele=COLUMN,other_allele=COLUMN");
  }
  if (columns_.has(Role::effect_allele) && !has_any({Role::other_allele, Role::ref})) {
    refuse("no column gives the other allele", "--columns other_allele=COLUMN");
  }
  if (!has_any({Role::beta, Role::odds_ratio, Role::z, Role::format})) {
    refuse("no column gives the effect (beta)",
           "--columns beta=COLUMN, odds_ratio=COLUMN or z=COLUMN");
  }
  if (!has_any({Role::se, Role::z, Role::ci_lower, Role::p, Role::log10p, Role::format})) {
    refuse("no column gives the standard error (se)", "--columns se=COLUMN or p=COLUMN");
  }
  bool alleles_known = columns_.has(Role::effect_allele) || variants_ != nullptr;
  table_.peek_rows([&](const Row& row) {
    DescribedVariant described;
    describe_variant(row, columns_, nullptr, described);
    alleles_known = alleles_known || !described.variant.effect_allele.empty();
  });
  if (!alleles_known) {
    refuse("neither its columns nor its variant IDs give alleles",
           source.flag_prefix +
               "variants with the .bim, .pvar or VCF that the effects were estimated on");
  }
}

void SummaryTable::find_traits(const DataSource& source) {
  if (columns_.has(Role::format)) {
    traits_.assign(
        table_.header().begin() + static_cast<std::ptrdiff_t>(columns_[Role::format]) + 1,
        table_.header().end());
    if (traits_.empty()) throw InputError("{}: expected a column for a trait after FORMAT", path());
    for (const std::string& trait : traits_)
      study_sizes_.push_back(vcf_study_size(table_.preamble(), trait));
  } else {
    const StudyMetadata metadata = read_study_metadata(path(), table_.header());
    study_sizes_ = {metadata.size};
    zero_based_ = metadata.zero_based;
  }
  if (traits_.size() < 2) traits_ = {source.name.empty() ? file_stem(path()) : source.name};
  for (const SampleSize& size : study_sizes_)
    default_n_.push_back(std::isnan(source.n) ? size.effective() : source.n);
  // A column that the user has named as N may be an effective size already.
  if (columns_.has(Role::n) &&
      fold_name(table_.header()[columns_[Role::n]]).find("eff") != std::string::npos)
    study_sizes_[0] = {};
}

Drop SummaryTable::row_fault(const Row& row) const {
  if (columns_.has(Role::test)) {
    // REGENIE calls a conditional analysis ADD-CONDTL; ADDxAGE and ADD-INT_SNP are interactions.
    const std::string_view test = row[columns_[Role::test]];
    if (test != "ADD" && test != "add" && test != "ADD-CONDTL") return Drop::other_test;
  }
  if (columns_.has(Role::low_confidence) && says_true(row[columns_[Role::low_confidence]]))
    return Drop::low_confidence;
  if (columns_.has(Role::cis) && !says_true(row[columns_[Role::cis]])) return Drop::trans;
  return Drop::none;
}

void SummaryTable::set_effect(SummaryRecord& record, const ReportedEffect& effect) const {
  record.drop = effect.fault();
  if (record.drop != Drop::none) return;
  const double n = std::isnan(effect.n) ? default_n_[record.trait] : effect.n;
  double se = standardised_ ? 1 / std::sqrt(n) : effect.se;
  // A table of standardised QTLs gives the very numbers of its BESD, and so the same ties.
  if (has_features() && std::abs(effect.se - se) < 2e-7 * se) se = effect.se;
  record.beta = effect.beta / effect.se * se;
  record.se = static_cast<float>(se);
  if (std::isnan(se)) record.drop = Drop::missing_n;
}

void SummaryTable::read_feature(const Row& row, SummaryRecord& record) const {
  record.feature = row[columns_[Role::feature]];
  if (record.feature.empty()) row.fail(columns_[Role::feature], "the name of a feature");
  if (columns_.has(Role::feature_name)) record.feature_name = row[columns_[Role::feature_name]];
  const Locus variant = record.variant.locus;
  record.feature_locus = {};
  if (columns_.has(Role::feature_chromosome) && columns_.has(Role::feature_position)) {
    record.feature_locus = {parse_chromosome(row[columns_[Role::feature_chromosome]]),
                            row.position(columns_[Role::feature_position])};
  } else if (columns_.has(Role::feature_distance) && variant.known()) {
    const double position = variant.position - row.number(columns_[Role::feature_distance]);
    if (position > 0 && position < 0x1p31)
      record.feature_locus = {variant.chromosome, static_cast<std::uint32_t>(position)};
  }
}

void SummaryTable::parse_vcf(const Row& row, SummaryRecord& record, Emit emit) const {
  const std::string_view alts = record.variant.effect_allele;
  const auto alleles = static_cast<std::size_t>(std::ranges::count(alts, ',')) + 1;
  for (std::size_t allele = 0; allele < std::min<std::size_t>(alleles, 100); ++allele) {
    record.variant.effect_allele = nth_piece(alts, ',', allele);
    for (record.trait = 0; record.trait < traits_.size(); ++record.trait) {
      record.frequency = missing;
      set_effect(record, read_vcf_effect(row, columns_, columns_[Role::format] + 1 + record.trait,
                                         allele, study_sizes_[record.trait], record.frequency));
      emit(record);
    }
  }
}

bool SummaryTable::is_outside_scope(const Row& row) const {
  constexpr std::size_t always_read = 100;  // so that a message can show what the file holds
  if (row.line() <= always_read) return false;
  if (columns_.has(Role::chromosome)) {
    const Chromosome chromosome = parse_chromosome(row[columns_[Role::chromosome]]);
    return is_autosome(chromosome) && !scope_.has(chromosome);
  }
  if (!columns_.has(Role::id) || columns_.has(Role::key) || variants_ != nullptr) return false;
  const std::string_view id = row[columns_[Role::id]];
  return id.starts_with("rs") && !id_is_in_scope_(id);
}

void SummaryTable::parse(const Row& row, SummaryRecord& record, Emit emit) const {
  describe_variant(row, columns_, variants_, record);
  if (zero_based_) {
    record.variant.locus.position += 1;
    record.rival_locus = {};
  }
  if (columns_.has(Role::format)) return parse_vcf(row, record, emit);
  if (has_features()) read_feature(row, record);
  set_effect(record, read_effect(row, columns_, study_sizes_[0], record.frequency));
  // A trans row keeps its effect, since it is the reader's to use or to drop.
  if (const Drop fault = row_fault(row);
      fault != Drop::none && (fault != Drop::trans || record.drop == Drop::none)) {
    record.drop = fault;
  }
  emit(record);
}

}  // namespace mediant
