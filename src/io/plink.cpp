#include "io/plink.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/compile.h>

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "io/error.hpp"
#include "io/table_reader.hpp"

namespace mediant {
namespace {

constexpr std::string_view bed_magic = "\x6c\x1b\x01";

// Strips an extension from `prefix`, and refuses the formats that must be converted first.
std::string bed_path(std::string& prefix) {
  namespace fs = std::filesystem;
  for (const std::string_view extension : {".bed", ".bim", ".fam", ".pgen", ".bgen"}) {
    if (prefix.ends_with(extension)) prefix.resize(prefix.size() - extension.size());
  }
  std::error_code absent;
  if (fs::exists(prefix + ".bed", absent)) return prefix + ".bed";
  if (fs::exists(prefix + ".pgen", absent)) {
    throw InputError(
        "{0}.pgen: PLINK 2 files are not read; convert with: plink2 --pfile {0} "
        "--max-alleles 2 --make-bed --out {0}",
        prefix);
  }
  if (fs::exists(prefix + ".bgen", absent)) {
    throw InputError(
        "{0}.bgen: BGEN is not read; convert with: plink2 --bgen {0}.bgen ref-first "
        "--sample {0}.sample --make-bed --out {0}",
        prefix);
  }
  return prefix + ".bed";
}

std::vector<SampleName> read_fam(const std::string& path) {
  std::vector<SampleName> samples;
  absl::flat_hash_set<std::size_t> hashes(4096);
  TableReader(path, Headerless{6}).for_each_row([&](const Row& row) {
    const SampleName& name =
        samples.emplace_back(SampleName{std::string(row[0]), std::string(row[1])});
    if (!hashes.insert(absl::HashOf(name.family, name.individual)).second &&
        std::ranges::count(samples, name) > 1)
      row.fail(1, "a sample ID that is not repeated");
  });
  return samples;
}

void read_bim(const std::string& path, ChromosomeScope scope, PlinkFiles& files) {
  using Batch = std::pair<VariantTable, KeptRows>;
  TableReader(path, Headerless{6})
      .for_each_batch<Batch>(
          [scope](const Row& row, Batch& batch) {
            const Chromosome chromosome = parse_chromosome(row[0]);
            if (!batch.second.add(scope.has(chromosome))) return;
            // PLINK ignores a variant with a negative position. Without a name or a place, nothing
            // finds it.
            batch.first.push_back(
                row[3].starts_with('-')
                    ? Variant{".", {}, row[4], row[5]}
                    : Variant{row[1], {chromosome, row.position(3)}, row[4], row[5]});
          },
          [&](const Batch& batch) {
            files.variants.append(batch.first);
            files.rows.append(batch.second);
          });
}

// PLINK fills the last byte of each row with zeros. Anything else there is a sample that the .fam
// has lost, which the size of the file cannot show.
void check_padding(const PackedGenotypes& genotypes, const std::string& prefix) {
  if (genotypes.samples % 4 == 0) return;
  const std::size_t checked = std::min<std::size_t>(genotypes.variants, 64);
  std::size_t calls = 0;
  for (std::size_t variant = 0; variant < checked; ++variant) {
    const Call call = get_call(genotypes.row(variant), genotypes.samples);
    calls += static_cast<std::size_t>(call == Call::one_copy || call == Call::no_copy);
  }
  if (calls > 0) {
    throw InputError(
        "{0}.bed: expected the {1} samples of {0}.fam, found calls for more; the "
        "files do not belong together",
        prefix, genotypes.samples);
  }
}

}  // namespace

PlinkFiles::PlinkFiles(std::string prefix, ChromosomeScope scope) : bed(bed_path(prefix)) {
  const std::string_view start(reinterpret_cast<const char*>(bed.bytes.get()), bed_magic.size());
  if (start != bed_magic) {
    throw InputError(
        "{}.bed: expected a variant-major PLINK 1 file, found other leading bytes; "
        "write it again with plink --make-bed",
        prefix);
  }
  samples = read_fam(prefix + ".fam");
  const std::size_t row_bytes = packed_size(samples.size());
  variants.reserve(std::min<std::size_t>(bed.size / std::max<std::size_t>(row_bytes, 1), 1 << 24));
  read_bim(prefix + ".bim", scope, *this);
  const std::size_t expected = bed_magic.size() + row_bytes * rows.rows();
  if (bed.size != expected || expected == bed_magic.size()) {
    throw InputError(
        "{0}.bed: expected {1} bytes for the {2} samples of {0}.fam and the {3} variants of "
        "{0}.bim, found {4}; one of the three is cut short or from another set",
        prefix, expected, samples.size(), rows.rows(), bed.size);
  }
  genotypes = {{bed.bytes, bed.bytes.get() + bed_magic.size()}, samples.size(), rows.rows()};
  check_padding(genotypes, prefix);
}

std::vector<PackedGenotypes> PlinkFiles::genotypes_in_scope() const {
  std::vector<PackedGenotypes> parts;
  for (const KeptRows::Run& run : rows.runs())
    parts.push_back({{bed.bytes, genotypes.row(run.first_row)}, samples.size(), run.count});
  return parts;
}

PlinkWriter::PlinkWriter(OutputFiles& outputs, const std::string& prefix,
                         std::span<const SampleName> samples)
    : bed_(outputs.open(prefix + ".bed")), bim_(outputs.open(prefix + ".bim")) {
  bed_.write(bed_magic);
  OutputFile& fam = outputs.open(prefix + ".fam");
  for (const SampleName& sample : samples) {
    fam.write(fmt::format("{} {} 0 0 0 -9\n", sample.family.empty() ? "0" : sample.family,
                          sample.individual));
  }
}

void PlinkWriter::write(const Variant& variant, std::span<const std::uint8_t> packed_calls) {
  bed_.write_binary(packed_calls);
  bim_.write(fmt::format(FMT_COMPILE("{}\t{}\t0\t{}\t{}\t{}\n"), variant.locus.chromosome,
                         variant.id, variant.locus.position, variant.effect_allele,
                         variant.other_allele));
}

}  // namespace mediant
