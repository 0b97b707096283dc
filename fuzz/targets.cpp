#include "targets.hpp"

#include <algorithm>
#include <fstream>
#include <numeric>

#include "genome/matcher.hpp"
#include "io/dosage_stream.hpp"
#include "io/error.hpp"
#include "io/feature_file.hpp"
#include "io/qtl_text.hpp"
#include "io/sample_table.hpp"

namespace mediant::fuzz {
namespace {

void write_parts(std::string_view input, std::initializer_list<const char*> names) {
  constexpr std::string_view separator = "\n--\n";
  for (const char* name : names) {
    const std::string_view part = input.substr(0, input.find(separator));
    std::ofstream(name, std::ios::binary) << part;
    input.remove_prefix(std::min(input.size(), part.size() + separator.size()));
  }
}

void read_every_feature(const QtlSource& source) {
  for (std::size_t feature = 0; feature < source.features.size(); ++feature) {
    std::vector<Association> associations = source.read(feature);
    for (const Association& association : associations)
      (void)source.frequencies.at(association.variant);
  }
}

// A table of any layout, a file of variants and a file of features.
void read_summary(std::string_view input) {
  write_parts(input, {"table", "variants", "features"});
  std::optional<VariantFile> variants;
  if (input.find("\n--\n") != std::string_view::npos) variants.emplace("variants");
  Log log(true);
  SummaryTable table("table", {}, variants ? &*variants : nullptr, log);
  QtlTextReader reader({"scratch", false, 8});
  reader.add(table);
  const auto source = reader.finish();
  read_every_feature(*source);
  if (variants) locate_features("features", source->features);
}

// PLINK's three files if the input starts as a .bed does, and otherwise BESD's.
void read_binary(std::string_view input) {
  if (!input.starts_with('\x6c')) {
    write_parts(input, {"x.besd", "x.esi", "x.epi"});
    return read_every_feature(*open_besd("x.besd"));
  }
  write_parts(input, {"x.bed", "x.bim", "x.fam"});
  const PlinkFiles files("x");
  std::vector<std::size_t> everyone(files.samples.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  const Panel panel(files.variants, {files.genotypes}, everyone);
  const Matcher matcher(panel, 0.4);
  VariantIndex hint = no_variant;
  for (VariantIndex v = 0; v < panel.size(); ++v)
    (void)matcher.match(files.variants[v], panel.frequency(v), hint);
}

// A table of dosages, and one of phenotypes, covariates or expression.
void read_samples(std::string_view input) {
  write_parts(input, {"dosages", "values"});
  const auto genotypes = open_dosage_table("dosages");
  const SampleIndex index(genotypes->samples());
  const SampleTable table("values", index, [](std::string_view /*name*/) { return true; });
  genotypes->select_samples(table.samples);
  std::vector<float> dosages(table.samples.size());
  while (genotypes->next()) genotypes->read(dosages);
  for (const SampleVariable& variable : table.variables) table.require_numbers(variable);
}

}  // namespace

const std::array<Target, 3> targets = {
    {{"summary", read_summary}, {"binary", read_binary}, {"samples", read_samples}}};

bool run(const Target& target, std::string_view input) {
  try {
    target.read(input);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace mediant::fuzz
