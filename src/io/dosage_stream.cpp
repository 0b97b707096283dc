#include "io/dosage_stream.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <numeric>

#include "io/error.hpp"
#include "io/sample_index.hpp"
#include "io/table_header.hpp"
#include "io/table_reader.hpp"
#include "numeric/tails.hpp"

namespace mediant {
namespace {

class PlinkDosages final : public DosageStream {
 public:
  explicit PlinkDosages(const std::string& prefix)
      : files_(prefix), order_(files_.variants.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    const auto locus = [this](VariantIndex i) { return files_.variants.locus(i); };
    if (!std::ranges::is_sorted(order_, {}, locus)) std::ranges::stable_sort(order_, {}, locus);
  }

  [[nodiscard]] const std::vector<SampleName>& samples() const override { return files_.samples; }
  void select_samples(std::vector<std::size_t> indices) override { selected_ = std::move(indices); }
  [[nodiscard]] std::optional<std::size_t> count_in(const Region& region) const override {
    const auto locus = [this](VariantIndex i) { return files_.variants.locus(i); };
    return std::ranges::upper_bound(order_, Locus{region.chromosome, region.last}, {}, locus) -
           std::ranges::lower_bound(order_, Locus{region.chromosome, region.first}, {}, locus);
  }
  bool next() override { return ++visited_ <= order_.size(); }
  [[nodiscard]] Variant variant() const override { return files_.variants[order_[visited_ - 1]]; }

  void read(std::span<float> dosages) override {
    constexpr std::array<float, 4> of_call{2, static_cast<float>(missing), 1, 0};
    const std::uint8_t* row = files_.genotypes.row(order_[visited_ - 1]);
    for (std::size_t i = 0; i < dosages.size(); ++i) {
      dosages[i] = of_call[static_cast<int>(get_call(row, selected_[i]))];
    }
    resident_ += packed_size(files_.samples.size());
    if (resident_ > std::size_t{32} << 20) {
      files_.bed.release();
      resident_ = 0;
    }
  }

 private:
  PlinkFiles files_;
  std::vector<VariantIndex> order_;
  std::vector<std::size_t> selected_;
  std::size_t visited_ = 0;
  std::size_t resident_ = 0;
};

class VcfDosages final : public DosageStream {
 public:
  VcfDosages(const std::string& path, VcfGenotypes::Field field) : file_(path), field_(field) {}

  [[nodiscard]] const std::vector<SampleName>& samples() const override { return file_.samples(); }
  void select_samples(std::vector<std::size_t> indices) override {
    file_.select_samples(std::move(indices));
  }
  bool restrict_to(const std::vector<Region>& regions) override {
    return file_.restrict_to(regions);
  }
  bool next() override { return file_.next(); }
  [[nodiscard]] Variant variant() const override { return file_.variant(); }
  void read(std::span<float> dosages) override { file_.read_dosages(field_, dosages); }

 private:
  VcfGenotypes file_;
  VcfGenotypes::Field field_;
};

class TableDosages final : public DosageStream {
 public:
  explicit TableDosages(const std::string& path) {
    TableReader table(path);
    const IdColumns ids(table.header());
    const std::vector<std::size_t> columns = variant_columns(table, ids);
    absl::flat_hash_set<std::pair<std::string, std::string>> seen;
    table.for_each_row([&](const Row& row) {
      const SampleName& name = samples_.emplace_back(ids.name(row));
      if (!seen.emplace(name.family, name.individual).second) {
        row.fail(ids.individual, "a sample ID that is not repeated");
      }
      const std::size_t place = (samples_.size() - 1) % tile_samples;
      if (place == 0) tiles_.emplace_back(tile_samples * columns.size());
      float* dosage = tiles_.back().data() + place;
      for (std::size_t j = 0; j < columns.size(); ++j) {
        dosage[j * tile_samples] = parse_dosage(row, columns[j]);
      }
    });
    if (samples_.empty()) throw InputError("{}: expected a row for each sample, found none", path);
  }

  [[nodiscard]] const std::vector<SampleName>& samples() const override { return samples_; }
  void select_samples(std::vector<std::size_t> indices) override { selected_ = std::move(indices); }
  bool next() override {
    if (++visited_ > ids_.size()) tiles_.clear();
    return !tiles_.empty();
  }
  [[nodiscard]] Variant variant() const override { return {.id = ids_[visited_ - 1]}; }

  void read(std::span<float> dosages) override {
    const std::size_t first = (visited_ - 1) * tile_samples;
    for (std::size_t i = 0; i < dosages.size(); ++i) {
      dosages[i] = tiles_[selected_[i] / tile_samples][first + selected_[i] % tile_samples];
    }
  }

 private:
  // The table is written by sample and read by variant. A tile has one cache line for each variant.
  static constexpr std::size_t tile_samples = 16;

  std::vector<std::size_t> variant_columns(const TableReader& table, const IdColumns& ids) {
    constexpr std::array pedigree = {"", "pat", "mat", "sex", "phenotype"};
    if (table.preamble().starts_with("##fileformat=VCF")) {
      throw InputError("{}: expected a table of dosages, found VCF; use --vcf", table.path());
    }
    const bool is_raw = table.find_column("PAT") && table.find_column("PHENOTYPE");
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table.header().size(); ++column) {
      const std::string& name = table.header()[column];
      if (ids.holds(column) || std::ranges::count(pedigree, fold_name(name)) > 0) continue;
      if (is_raw && name.ends_with("_HET")) continue;  // the dominance term of the one before
      columns.push_back(column);
      ids_.push_back(is_raw ? with_id_of_raw(name) : name);
    }
    if (columns.empty()) {
      throw InputError("{}: expected a column for each variant after the ID", table.path());
    }
    return columns;
  }

  // A .raw has the counted allele after the ID. As rs5_A;rs5, it is listed by either.
  static std::string with_id_of_raw(const std::string& name) {
    const std::string both = name + ';' + name.substr(0, name.rfind('_'));
    return name.find('_') == std::string::npos || parts_of_id(both).empty() ? name : both;
  }

  static float parse_dosage(const Row& row, std::size_t column) {
    const std::string_view field = row[column];
    if (field.size() == 1 && field[0] >= '0' && field[0] <= '2') {
      return static_cast<float>(field[0] - '0');
    }
    const double dosage = parse_number(field).value_or(-1);
    if (dosage < -0.01 || dosage > 2.01) row.fail(column, "a dosage from 0 to 2, or NA,");
    return static_cast<float>(dosage);
  }

  std::vector<SampleName> samples_;
  std::vector<std::string> ids_;
  std::vector<std::vector<float>> tiles_;
  std::vector<std::size_t> selected_;
  std::size_t visited_ = 0;
};

}  // namespace

std::unique_ptr<DosageStream> open_plink_dosages(const std::string& prefix) {
  return std::make_unique<PlinkDosages>(prefix);
}

std::unique_ptr<DosageStream> open_vcf_dosages(const std::string& path, VcfGenotypes::Field field) {
  return std::make_unique<VcfDosages>(path, field);
}

std::unique_ptr<DosageStream> open_dosage_table(const std::string& path) {
  refuse_unread_genotypes(path);
  return std::make_unique<TableDosages>(path);
}

}  // namespace mediant
