#include "pipeline/study/filters.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "io/error.hpp"
#include "io/sample_index.hpp"
#include "io/table_reader.hpp"
#include "io/word_lists.hpp"

namespace mediant {
namespace {

using Lines = std::vector<Words>;

// "FID IID", or one ID.
SampleName plain_name(WordSpan words) {
  return words.size() > 1 ? SampleName{words[0], words[1]} : SampleName{"", words[0]};
}

bool any_is_listed(const std::vector<bool>& listed) {
  return std::ranges::find(listed, true) != listed.end();
}

// Which of the samples a file lists. Without a file, all or none.
std::vector<bool> listed_samples(std::span<const SampleName> samples, const std::string& path,
                                 bool without_file) {
  if (path.empty()) return std::vector<bool>(samples.size(), without_file);
  const SampleIndex index(samples);
  const Lines lines =
      WordLists(path).lines([&](WordSpan words) { return index.certainty(plain_name(words)); });
  const auto named_by = [&](auto name_in) {
    std::vector<bool> listed(samples.size());
    for (const Words& words : lines) {
      if (const auto sample = index.find(name_in(words), path)) listed[*sample] = true;
    }
    return listed;
  };
  if (lines.empty()) return named_by(plain_name);
  if (const IdColumns ids(lines[0]); ids.named) {
    const auto is_uneven = [&](const Words& words) { return words.size() != lines[0].size(); };
    if (ids.individual > (ids.family ? 1 : 0) && std::ranges::any_of(lines, is_uneven))
      throw InputError("{}: some fields are empty or have spaces; put the sample IDs first", path);
    std::vector<bool> listed = named_by([&](const Words& words) {
      if (words.size() <= std::max(ids.individual, ids.family.value_or(0)))
        return plain_name(words);
      return SampleName{ids.family ? words[*ids.family] : "", words[ids.individual]};
    });
    if (any_is_listed(listed)) return listed;
  }
  std::vector<bool> by_pair = named_by(plain_name);
  // Under another header, the second column may be a reason or an age.
  const auto is_word = [&](const std::string& word) {
    return !index.knows(word) && std::ranges::none_of(word, absl::ascii_isdigit);
  };
  if (!std::ranges::all_of(lines[0], is_word)) return by_pair;
  const auto is_certain = [&](const Words& words) {
    return index.certainty(plain_name(words)) > 1;
  };
  if (std::ranges::any_of(lines, is_certain)) return by_pair;
  std::vector<bool> by_first = named_by([](const Words& words) {
    return SampleName{"", words[0]};
  });
  if (!any_is_listed(by_first)) return by_pair;
  if (!any_is_listed(by_pair) || by_pair == by_first) return by_first;
  throw InputError(
      "{}: the sample IDs could be in either of the first two columns; call the right one IID",
      path);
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
  if (!options.remove.empty() && !any_is_listed(removed)) {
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
