#include "io/vcf_genotypes.hpp"

#include <absl/cleanup/cleanup.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <htslib/kseq.h>
#include <htslib/tbx.h>
#include <htslib/vcf.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iterator>
#include <numeric>

#include "io/error.hpp"
#include "io/input_file.hpp"
#include "numeric/tails.hpp"

namespace mediant {
namespace {

template <auto Destroy>
struct HtsDeleter {
  void operator()(auto* handle) const { Destroy(handle); }
};
template <class T, auto Destroy>
using HtsHandle = std::unique_ptr<T, HtsDeleter<Destroy>>;

// htslib takes some names for URLs, so it is only ever given the name of an open descriptor.
std::string descriptor_name(int descriptor) {
  return fmt::format("/dev/fd/{}", descriptor);
}

htsFile* open_variant_file(const std::string& path) {
  refuse_unread_genotypes(path);
  const int descriptor = open_input(path);
  hFILE* stream = hdopen(descriptor, "r");
  if (stream == nullptr) throw InputError("{}: cannot be read", path);
  htsFormat format{};
  const bool known = hts_detect_format(stream, &format) == 0 && format.category == variant_data;
  htsFile* file = known ? hts_hopen(stream, descriptor_name(descriptor).c_str(), "r") : nullptr;
  if (file != nullptr) return file;
  hclose_abruptly(stream);
  if (format.format == empty_format) throw InputError("{}: the file is empty", path);
  throw InputError("{}: expected BCF, or VCF that starts with ##fileformat=VCF", path);
}

// The index beside `path`, unless the file has been written since.
std::string fresh_index(const std::string& path) {
  namespace fs = std::filesystem;
  for (const char* extension : {".csi", ".tbi"}) {
    std::error_code absent;
    const auto indexed = fs::last_write_time(path + extension, absent);
    if (!absent && indexed >= fs::last_write_time(path, absent)) return path + extension;
  }
  return "";
}

std::vector<Region> merged_regions(std::vector<Region> regions) {
  std::ranges::sort(regions);
  std::vector<Region> merged;
  for (const Region& region : regions) {
    if (!merged.empty() && merged.back().chromosome == region.chromosome &&
        region.first <= merged.back().last) {
      merged.back().last = std::max(merged.back().last, region.last);
    } else {
      merged.push_back(region);
    }
  }
  return merged;
}

// One FORMAT field of the current record, in a buffer that htslib grows.
template <class T>
struct FormatValues {
  FormatValues() = default;
  FormatValues(const FormatValues&) = delete;
  FormatValues& operator=(const FormatValues&) = delete;
  ~FormatValues() { std::free(values); }

  // The values a sample has, or 0 if the record lacks the field.
  int load(const bcf_hdr_t* header, bcf1_t* record, const char* name, int type) {
    const int count = bcf_get_format_values(header, record, name, reinterpret_cast<void**>(&values),
                                            &capacity, type);
    return std::max(count, 0) / bcf_hdr_nsamples(header);
  }

  T* values = nullptr;
  int capacity = 0;
};

// Copies of `allele` in one sample's GT, or -1 if it is missing.
int count_copies(const std::int32_t* call, int width, int allele) {
  int ploidy = 0;
  int copies = 0;
  for (; ploidy < width && call[ploidy] != bcf_int32_vector_end; ++ploidy) {
    if (call[ploidy] == bcf_int32_missing || bcf_gt_is_missing(call[ploidy])) return -1;
    copies += static_cast<int>(bcf_gt_allele(call[ploidy]) == allele);
  }
  return ploidy == 2 ? copies : ploidy == 1 ? 2 * copies : -1;
}

}  // namespace

void refuse_unread_genotypes(const std::string& path) {
  const bool pgen = path.ends_with(".pgen");
  if (!pgen && !path.ends_with(".bgen")) return;
  const std::string prefix = path.substr(0, path.size() - 5);
  throw InputError(
      "{}: PLINK 2 and BGEN files are not read; convert with: plink2 {} --export vcf bgz "
      "vcf-dosage=DS-force --out {}",
      path,
      pgen ? "--pfile " + prefix
           : fmt::format("--bgen {} ref-first --sample {}.sample", path, prefix),
      prefix);
}

struct VcfGenotypes::State {
  struct Query {
    int contig;
    Region region;
  };

  [[noreturn]] void fail(std::string_view problem) const {
    if (locus.position == 0) throw InputError("{}, first record: {}", path, problem);
    throw InputError("{}, at or after {}:{}: {}", path, bcf_hdr_id2name(header.get(), contig),
                     locus.position, problem);
  }

  // htslib's status: -1 at the end, and lower for an error.
  int read_raw() {  // NOLINT(readability-make-member-function-const): it moves the file on
    if (file->format.format == bcf) {
      return iterator ? bcf_itr_next(file.get(), iterator.get(), record.get())
                      : bcf_read(file.get(), header.get(), record.get());
    }
    kstring_t* line = &file->line;
    int status = 0;
    do {
      status = iterator ? tbx_itr_next(file.get(), text_index.get(), iterator.get(), line)
                        : hts_getline(file.get(), KS_SEP_LINE, line);
    } while (status >= 0 && line->l == 0);
    return status >= 0 && vcf_parse(line, header.get(), record.get()) < 0 ? -2 : status;
  }

  bool read_checked() {
    const int status = read_raw();
    const bool cut_short = file->format.compression == bgzf && file->fp.bgzf->no_eof_block != 0;
    if (status < -1 || cut_short) {
      fail("expected a whole record, found it malformed or cut short; check it with bcftools view");
    }
    if (status == -1) return false;
    if (record->n_sample != samples.size()) {
      fail(fmt::format("expected {} samples, found {}", samples.size(), +record->n_sample));
    }
    return true;
  }

  bool read_indexed() {
    while (true) {
      // A query also returns long alleles that start before it.
      while (iterator && read_checked()) {
        if (record->pos + 1 >= queries[next_query - 1].region.first) return true;
      }
      if (next_query == queries.size()) return false;
      const auto& [id, region] = queries[next_query++];
      const hts_pos_t begin = std::max(region.first, 1U) - 1;
      iterator.reset(text_index ? tbx_itr_queryi(text_index.get(), id, begin, region.last)
                                : bcf_itr_queryi(binary_index.get(), id, begin, region.last));
      // A region without records has an iterator too.
      if (!iterator) throw InputError("{}: its index is damaged; delete it or make it again", path);
    }
  }

  bool read_record() {
    if (!(text_index || binary_index ? read_indexed() : read_checked())) return false;
    const char* name = bcf_seqname(header.get(), record.get());
    if (name == nullptr || bcf_unpack(record.get(), BCF_UN_STR) < 0) fail("a record is damaged");
    if (record->rid != contig) locus.chromosome = parse_chromosome(name);
    contig = record->rid;
    locus.position = static_cast<std::uint32_t>(record->pos + 1);
    return true;
  }

  // The contigs in the numbering of the index.
  [[nodiscard]] std::vector<Chromosome> indexed_chromosomes() const {
    std::vector<Chromosome> chromosomes;
    if (text_index) {
      int count = 0;
      const char** names = tbx_seqnames(text_index.get(), &count);
      std::transform(names, names + count, std::back_inserter(chromosomes), parse_chromosome);
      std::free(static_cast<void*>(names));
      return chromosomes;
    }
    // A BCF header can have gaps in its numbering, at which bcf_hdr_seqnames() aborts, or which it
    // closes.
    for (int id = 0; id < header->n[BCF_DT_CTG]; ++id) {
      const char* name = bcf_hdr_id2name(header.get(), id);
      chromosomes.push_back(name == nullptr ? 0 : parse_chromosome(name));
    }
    return chromosomes;
  }

  template <class Visit>
  void for_each_call(Visit visit) {
    const int width = calls.load(header.get(), record.get(), "GT", BCF_HT_INT);
    if (width == 0) fail("expected genotypes in a GT field, found none");
    for (std::size_t i = 0; i < selected.size(); ++i) {
      visit(i, count_copies(calls.values + selected[i] * width, width, allele));
    }
  }

  // Imputation servers and PLINK 2 give a haploid sample's DS from 0 to 1.
  void double_haploid(std::span<float> values) {
    const int width = calls.load(header.get(), record.get(), "GT", BCF_HT_INT);
    std::vector<float*> haploid;
    for (std::size_t i = 0; i < values.size() && width > 0; ++i) {
      if (width == 1 || calls.values[selected[i] * width + 1] == bcf_int32_vector_end)
        haploid.push_back(&values[i]);
    }
    if (std::ranges::any_of(haploid, [](const float* value) { return *value > 1.01F; })) return;
    for (float* value : haploid) *value *= 2;
  }

  // PLINK 2 leaves out a DS that is a whole number.
  void fill_from_calls(std::span<float> values) {
    const auto is_unknown = [](float value) { return std::isnan(value); };
    if (std::ranges::none_of(values, is_unknown) ||
        bcf_get_fmt(header.get(), record.get(), "GT") == nullptr)
      return;
    for_each_call([&](std::size_t sample, int copies) {
      if (is_unknown(values[sample]) && copies >= 0) values[sample] = static_cast<float>(copies);
    });
  }

  std::string path;
  HtsHandle<htsFile, hts_close> file;
  HtsHandle<bcf_hdr_t, bcf_hdr_destroy> header;
  HtsHandle<bcf1_t, bcf_destroy> record{bcf_init()};
  HtsHandle<tbx_t, tbx_destroy> text_index;
  HtsHandle<hts_idx_t, hts_idx_destroy> binary_index;
  HtsHandle<hts_itr_t, hts_itr_destroy> iterator;
  std::vector<Query> queries;
  std::size_t next_query = 0;
  std::vector<SampleName> samples;
  std::vector<std::size_t> selected;
  FormatValues<std::int32_t> calls;
  FormatValues<float> dosages;
  int contig = -1;
  Locus locus;
  int allele = 0;
};

VcfGenotypes::VcfGenotypes(const std::string& path) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.path = path;
  state.file.reset(open_variant_file(path));
  if (hts_check_EOF(state.file.get()) == 0) {
    throw InputError("{}: expected bgzip's end marker, found the file cut short; copy it again",
                     path);
  }
  state.header.reset(bcf_hdr_read(state.file.get()));
  if (!state.header) {
    throw InputError("{}: the header is malformed, cut short, or repeats a sample ID", path);
  }
  for (int i = 0; i < bcf_hdr_nsamples(state.header); ++i) {
    state.samples.push_back({"", state.header->samples[i]});
  }
  if (state.samples.empty()) throw InputError("{}: expected genotypes, found no samples", path);
  state.selected.resize(state.samples.size());
  std::iota(state.selected.begin(), state.selected.end(), 0);
}

VcfGenotypes::~VcfGenotypes() = default;

const std::vector<SampleName>& VcfGenotypes::samples() const {
  return state_->samples;
}

void VcfGenotypes::select_samples(std::vector<std::size_t> indices) {
  state_->selected = std::move(indices);
}

bool VcfGenotypes::restrict_to(std::vector<Region> regions) {
  State& state = *state_;
  const std::string index = fresh_index(state.path);
  if (index.empty() || state.file->format.compression != bgzf) return false;
  const int descriptor = open_input(index);
  const absl::Cleanup close_index = [descriptor] { ::close(descriptor); };
  const std::string name = descriptor_name(descriptor);
  if (state.file->format.format == bcf) {
    state.binary_index.reset(bcf_index_load2(name.c_str(), name.c_str()));
  } else {
    state.text_index.reset(tbx_index_load2(name.c_str(), name.c_str()));
  }
  if (!state.binary_index && !state.text_index) {
    throw InputError("{}: the index is damaged; delete it or make it again", index);
  }
  const std::vector<Chromosome> contigs = state.indexed_chromosomes();
  for (const Region& region : merged_regions(std::move(regions))) {
    const auto found = std::ranges::find(contigs, region.chromosome);
    if (found == contigs.end()) continue;
    state.queries.push_back({static_cast<int>(found - contigs.begin()), region});
  }
  return true;
}

bool VcfGenotypes::next() {
  State& state = *state_;
  for (++state.allele; state.allele >= state.record->n_allele; state.allele = 1) {
    if (!state.read_record()) return false;
  }
  return true;
}

Variant VcfGenotypes::variant() const {
  const bcf_dec_t& site = state_->record->d;
  const std::string_view id = site.id;
  return {id == "." ? "" : id, state_->locus, site.allele[state_->allele], site.allele[0]};
}

void VcfGenotypes::read_calls(std::uint8_t* row) {
  state_->for_each_call([row](std::size_t sample, int copies) {
    set_call(row, sample, copies < 0 ? Call::missing : call_of_dosage(copies));
  });
}

void VcfGenotypes::read_dosages(Field field, std::span<float> dosages) {
  State& state = *state_;
  const int width = field == Field::gt ? 0
                                       : state.dosages.load(state.header.get(), state.record.get(),
                                                            "DS", BCF_HT_REAL);
  if (width < state.record->n_allele - 1) {
    if (field == Field::ds) state.fail("expected a DS field of type Float for each ALT allele");
    return state.for_each_call([dosages](std::size_t sample, int copies) {
      dosages[sample] = static_cast<float>(copies < 0 ? missing : copies);
    });
  }
  for (std::size_t i = 0; i < dosages.size(); ++i) {
    const float dosage = state.dosages.values[state.selected[i] * width + state.allele - 1];
    if (dosage < -0.01F || dosage > 2.01F) {
      state.fail(fmt::format("expected DS from 0 to 2, found {}", dosage));
    }
    dosages[i] = std::isnan(dosage) ? static_cast<float>(missing) : dosage;
  }
  if (!is_autosome(state.locus.chromosome)) state.double_haploid(dosages);
  if (field == Field::ds_or_gt) state.fill_from_calls(dosages);
}

}  // namespace mediant
