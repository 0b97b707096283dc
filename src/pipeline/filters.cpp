#include "pipeline/filters.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/table_reader.hpp"

namespace mediant {
namespace {

// Samples listed as "FID IID" or by one ID.
class SampleList {
 public:
  explicit SampleList(const std::string& path) {
    if (path.empty()) return;
    for (const auto& words : read_word_lists(path)) {
      const bool has_family = words.size() > 1;
      names_.emplace(has_family ? words[0] : "", words[has_family ? 1 : 0]);
      individuals_.insert(words[has_family ? 1 : 0]);
    }
  }

  [[nodiscard]] bool contains(const SampleName& sample) const {
    if (sample.family.empty()) return individuals_.contains(sample.individual);
    return names_.contains({sample.family, sample.individual}) ||
           names_.contains({"", sample.individual});
  }

 private:
  absl::flat_hash_set<std::pair<std::string, std::string>> names_;
  absl::flat_hash_set<std::string> individuals_;
};

}  // namespace

NameList::NameList(const std::string& path) {
  if (path.empty()) return;
  names_.emplace();
  TableReader(path, Headerless{}).for_each_row([this](const Row& row) {
    for (const std::string_view name : row.fields()) names_->emplace(name);
  });
}

VariantFilter::VariantFilter(const FilterOptions& options)
    : extracted_(options.extract), excluded_(options.exclude) {
  for (const std::string_view name : options.chromosomes) {
    const std::size_t dash = name.find('-');
    const Chromosome first = parse_chromosome(name.substr(0, dash));
    const Chromosome last = parse_chromosome(name.substr(dash + 1));  // npos + 1 is 0
    if (first == 0 || last < first || last - first > 1000) {
      throw InputError("--chr {}: expected a chromosome or a range such as 1-22", name);
    }
    for (Chromosome step = 0; step <= last - first; ++step) chromosomes_.insert(first + step);
  }
}

std::vector<std::size_t> filter_samples(std::span<const SampleName> samples,
                                        const FilterOptions& options) {
  const SampleList kept(options.keep);
  const SampleList removed(options.remove);
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if ((options.keep.empty() || kept.contains(samples[i])) && !removed.contains(samples[i])) {
      indices.push_back(i);
    }
  }
  const auto is_removed = [&](const SampleName& sample) { return removed.contains(sample); };
  if (!options.remove.empty() && !samples.empty() && std::ranges::none_of(samples, is_removed)) {
    throw InputError(
        "--remove would be ignored: it lists none of the samples, which have names like '{} {}'",
        samples[0].family, samples[0].individual);
  }
  if (indices.empty() && !samples.empty()) {
    throw InputError("--keep and --remove leave no sample; the genotypes name samples like '{} {}'",
                     samples[0].family, samples[0].individual);
  }
  return indices;
}

}  // namespace mediant
