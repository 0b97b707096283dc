#include "pipeline/study/filters.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/sample_index.hpp"
#include "io/table_reader.hpp"
#include "io/word_lists.hpp"

namespace mediant {
namespace {

using Lines = std::vector<std::vector<std::string>>;

// As "FID IID" or by one ID, unless the columns are given.
std::vector<bool> samples_named(const Lines& lines, const IdColumns* ids, const SampleIndex& index,
                                const std::string& path) {
  std::vector<bool> listed(index.samples().size());
  for (const auto& words : lines) {
    SampleName name = words.size() > 1 ? SampleName{words[0], words[1]} : SampleName{"", words[0]};
    if (ids != nullptr && words.size() > std::max(ids->individual, ids->family.value_or(0)))
      name = {ids->family ? words[*ids->family] : "", words[ids->individual]};
    if (const auto sample = index.find(name, path)) listed[*sample] = true;
  }
  return listed;
}

// Which of the samples a file lists. Without a file, all or none.
std::vector<bool> listed_samples(std::span<const SampleName> samples, const std::string& path,
                                 bool without_file) {
  const Lines lines = path.empty() ? Lines() : read_word_lists(path);
  std::vector<bool> listed(samples.size(), path.empty() && without_file);
  if (lines.empty()) return listed;
  const SampleIndex index(samples);
  listed = samples_named(lines, nullptr, index, path);
  const IdColumns ids(lines[0]);
  if (!ids.named) return listed;
  std::vector<bool> by_header = samples_named(lines, &ids, index, path);
  if (std::count(by_header.begin(), by_header.end(), true) <=
      std::count(listed.begin(), listed.end(), true))
    return listed;
  const auto is_uneven = [&](const auto& words) { return words.size() != lines[0].size(); };
  if (ids.individual > 0 && std::ranges::any_of(lines, is_uneven))
    throw InputError("{}: some fields are empty or have spaces; put the sample IDs first", path);
  return by_header;
}

bool lists_variant(const NameList& list, std::string_view id) {
  const auto is_listed = [&](std::string_view name) { return list.contains(name); };
  return list.given() && (is_listed(id) || std::ranges::any_of(parts_of_id(id), is_listed));
}

}  // namespace

NameList::NameList(const std::string& path) {
  if (path.empty()) return;
  names_.emplace();
  TableReader(path, Headerless{}).for_each_row([this](const Row& row) {
    for (const std::string_view name : row.fields()) {
      if (!name.empty()) names_->emplace(name);
      for (const std::string_view part : parts_of_id(name)) names_->emplace(part);
    }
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

bool VariantFilter::excludes(const Variant& variant) const {
  return lists_variant(excluded_, variant.id);
}

bool VariantFilter::allows(const Variant& variant) const {
  return allows(variant.locus.chromosome) &&
         (!extracted_.given() || lists_variant(extracted_, variant.id)) && !excludes(variant);
}

std::vector<std::size_t> filter_samples(std::span<const SampleName> samples,
                                        const FilterOptions& options) {
  if (samples.empty()) return {};
  const std::vector<bool> kept = listed_samples(samples, options.keep, true);
  const std::vector<bool> removed = listed_samples(samples, options.remove, false);
  if (!options.remove.empty() && std::count(removed.begin(), removed.end(), true) == 0) {
    throw InputError(
        "--remove would be ignored: it lists none of the samples, which have names like {}",
        sample_examples(samples));
  }
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (kept[i] && !removed[i]) indices.push_back(i);
  }
  if (indices.empty()) {
    throw InputError("--keep and --remove leave no sample; the genotypes name samples like {}",
                     sample_examples(samples));
  }
  return indices;
}

}  // namespace mediant
