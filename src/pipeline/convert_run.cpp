#include "pipeline/convert_run.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "io/besd_writer.hpp"
#include "io/error.hpp"
#include "io/parallel.hpp"
#include "io/table_writer.hpp"
#include "pipeline/study/feature_list.hpp"
#include "pipeline/study/overlap.hpp"
#include "pipeline/study/scale.hpp"
#include "pipeline/study/source_opener.hpp"

namespace mediant {
namespace {

bool is_gwas(const QtlSource& source) {
  return source.of_whole_traits && source.features.size() == 1 && !source.features[0].locus.known();
}

struct ConvertedRow {
  const Feature* feature = nullptr;
  Variant variant;
  float frequency = NAN;
  Association effect{};
};

// 1 / se^2, without the noise that single precision adds to a whole number.
double sample_size_of(double se) {
  const double n = 1 / (se * se);
  return std::abs(n - std::round(n)) < 3e-7 * n ? std::round(n) : n;
}

void describe_converted_trait(Record& record, const ConvertedRow& row) {
  record("variant", row.variant.id);
  record("chromosome", row.variant.locus.chromosome);
  record("position", row.variant.locus.position);
  record("effect_allele", row.variant.effect_allele);
  record("other_allele", row.variant.other_allele);
  record("frequency", row.frequency);
  record("beta", row.effect.beta);
  record("se", row.effect.se);
  record("p", two_sided_normal(double{row.effect.beta} / row.effect.se));
  record("n", sample_size_of(row.effect.se));
}

void describe_converted(Record& record, const ConvertedRow& row) {
  static const Feature none;
  const Feature& feature = row.feature != nullptr ? *row.feature : none;
  record("feature", feature.id);
  record("feature_name", feature.name);
  record("feature_chromosome", feature.locus.chromosome);
  record("feature_position", feature.locus.position);
  describe_converted_trait(record, row);
}

// A source standardised and filtered, with its features and variants in genomic order.
class Conversion {
 public:
  Conversion(const QtlSource& source, const ConvertOptions& options, Log& log)
      : source_(source),
        options_(options),
        log_(log),
        standardiser_(
            source, options.source, [&](VariantIndex v) { return source.frequencies[v]; }, log),
        least_z_(two_sided_quantile({std::log(options.largest_p)})),
        numbers_(source.variants.size(), no_variant) {
    const VariantFilter filter(options.filters);
    for (VariantIndex v = 0; v < source.variants.size(); ++v) {
      if (filter.allows(source.variants[v])) variants_.push_back(v);
    }
    source.variants.sort_genomically(variants_);
    for (VariantIndex number = 0; number < variants_.size(); ++number)
      numbers_[variants_[number]] = number;

    const std::vector<bool> chosen =
        FeatureList(options.extract_feature).choose(source.features, &log);
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      if (chosen[i]) features_.push_back(&source.features[i]);
    }
    std::ranges::stable_sort(features_, {},
                             [](const Feature* f) { return std::tie(f->locus, f->id); });
  }

  void write_besd(Run& run) {
    BesdWriter writer(run.outputs, run.prefix(), 0);
    for (const VariantIndex v : variants_) {
      Variant variant = source_.variants[v];
      const std::string spelled =
          variant.id.empty()
              ? fmt::format("{}:{}:{}:{}", variant.locus.chromosome, variant.locus.position,
                            variant.other_allele, variant.effect_allele)
              : "";
      if (variant.id.empty()) variant.id = spelled;
      writer.add_variant(variant, source_.frequencies[v]);
    }
    float smallest_se = 1;
    for_each_feature([](Part& /*part*/) {},
                     [&](const Part& part) {
                       writer.add_feature(*part.feature, part.associations);
                       for (const Association& association : part.associations)
                         smallest_se = std::min(smallest_se, association.se);
                     });
    writer.set_sample_size(
        static_cast<std::int32_t>(std::min(std::round(sample_size_of(smallest_se)), 2e9)));
    writer.finish();
  }

  void write_table(OutputFile& file) {
    const TableWriter<ConvertedRow> table(
        file, is_gwas(source_) ? describe_converted_trait : describe_converted);
    for_each_feature(
        [&](Part& part) {
          std::string text;
          for (const Association& association : part.associations) {
            const VariantIndex v = variants_[association.variant];
            table.format(text,
                         {part.feature, source_.variants[v], source_.frequencies[v], association});
          }
          part.text = file.encode(std::move(text));
        },
        [&](const Part& part) { file.write(part.text); });
  }

 private:
  struct Part {
    const Feature* feature;
    std::vector<Association> associations;  // by their new numbers
    DropCounts counts;
    EncodedBytes text;
  };

  [[nodiscard]] Drop judge(const Feature& feature, Association& association) const {
    if (const Drop fault = standardiser_.apply(association); fault != Drop::none) return fault;
    if (numbers_[association.variant] == no_variant ||
        std::abs(association.beta) < least_z_ * association.se)
      return Drop::excluded;
    const Variant variant = source_.variants[association.variant];
    // A row may have a position on each of two builds, and the feature is on one of them.
    const auto is_near = [&](Locus locus) {
      return locus.within(base_pairs(options_.cis_kb), feature.locus);
    };
    const bool is_far = !std::isnan(options_.cis_kb) && variant.locus.known() &&
                        feature.locus.known() && !is_near(variant.locus) &&
                        !is_near(parse_positional_id(variant.id).locus);
    return is_far ? Drop::trans : Drop::none;
  }

  [[nodiscard]] Part convert(const Feature& feature) const {
    Part part{&feature};
    for (Association association :
         source_.read(static_cast<std::size_t>(&feature - source_.features.data()))) {
      const Drop drop = judge(feature, association);
      association.variant = numbers_[association.variant];
      drop == Drop::none ? part.associations.push_back(association) : void(++part.counts[drop]);
    }
    part.counts[Drop::conflicting_rows] = resolve_repeats(part.associations).size();
    part.counts[Drop::none] = part.associations.size();
    return part;
  }

  void for_each_feature(absl::FunctionRef<void(Part&)> prepare,
                        absl::FunctionRef<void(const Part&)> write) {
    DropCounts counts;
    std::size_t unreleased = 0;
    Progress progress(log_, "Writing features", features_.size());
    ordered_map(
        features_.size(),
        [&](std::size_t i) {
          Part part = convert(*features_[i]);
          prepare(part);
          return part;
        },
        [&](const Part& part) {
          write(part);
          counts += part.counts;
          if ((unreleased += part.counts.total()) > std::size_t{1} << 22) {
            source_.release();
            unreleased = 0;
          }
          progress.advance();
        });
    log_.note("Wrote {} associations of {} features; dropped: {}", counts[Drop::none],
              features_.size(), describe_drops(counts));
    if (counts[Drop::none] == 0)
      throw InputError("{}: no association passes the filters; dropped: {}", source_.path,
                       describe_drops(counts));
  }

  const QtlSource& source_;
  const ConvertOptions& options_;
  Log& log_;
  Standardiser standardiser_;
  double least_z_;
  std::vector<VariantIndex> variants_;  // those kept
  std::vector<VariantIndex> numbers_;   // the place of each among them
  std::vector<const Feature*> features_;
};

void check_positions_for_cis(const QtlSource& source, Log& log) {
  VariantIndex unplaced = 0;
  for (VariantIndex v = 0; v < source.variants.size(); ++v)
    unplaced += static_cast<VariantIndex>(!source.variants.locus(v).known());
  if (unplaced == source.variants.size()) {
    throw InputError(
        "--cis-kb would be ignored: the variants of {} have no positions; give --variants",
        source.path);
  }
  if (unplaced > 0) log.warn("{} variants have no position, so --cis-kb keeps them", unplaced);
}

}  // namespace

void run_convert(const ConvertOptions& options, Run& run) {
  SourceOpener opener({run.prefix(), std::isnan(options.cis_kb)}, true);
  const std::unique_ptr<QtlSource> source = opener.open_qtl(options.source, run.log);
  const auto unplaced = static_cast<std::size_t>(
      std::ranges::count_if(source->features, [](const Feature& f) { return !f.locus.known(); }));
  if (unplaced == source->features.size() &&
      (options.to == "besd" || !std::isnan(options.cis_kb))) {
    throw InputError(
        "{}: its features have no positions; give --features with columns feature, chromosome and "
        "position",
        source->path);
  }
  if (unplaced > 0 && !is_gwas(*source))
    run.log.warn("{} features have no position and are written at 0:0", unplaced);
  if (!std::isnan(options.cis_kb)) check_positions_for_cis(*source, run.log);

  Conversion conversion(*source, options, run.log);
  options.to == "besd" ? conversion.write_besd(run)
                       : conversion.write_table(run.open("." + options.to));
}

}  // namespace mediant
