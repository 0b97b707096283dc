#include "io/sample_index.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/table_header.hpp"

namespace mediant {

IdColumns::IdColumns(std::span<const std::string> header) {
  const auto position = [&](std::string_view name) -> std::optional<std::size_t> {
    const auto found = std::ranges::find(header, name, fold_name);
    if (found == header.end()) return std::nullopt;
    return found - header.begin();
  };
  for (const char* name : {"iid", "sample_id", "sampleid", "sample", "id", "eid"}) {
    if (const auto found = position(name)) {
      individual = *found;
      named = true;
      family = position("fid");
      return;
    }
  }
}

SampleName IdColumns::name(const Row& row) const {
  if (row[individual].empty()) row.fail(individual, "a sample ID");
  return {family ? std::string(row[*family]) : "", std::string(row[individual])};
}

SampleIndex::SampleIndex(std::span<const SampleName> samples) : samples_(samples) {
  by_id_.reserve(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) by_id_[samples[i].individual].push_back(i);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].family.empty()) continue;
    by_id_.try_emplace(samples[i].family + '_' + samples[i].individual, 1, i);
  }
}

std::vector<std::size_t> SampleIndex::fitting(const SampleName& name) const {
  auto entry = by_id_.find(name.individual);
  if (entry == by_id_.end()) entry = by_id_.find(name.family + '_' + name.individual);
  if (entry == by_id_.end()) return {};
  const auto has_family = [](const SampleName& s) { return !s.family.empty() && s.family != "0"; };
  std::vector<std::size_t> loose;
  for (const std::size_t i : entry->second) {
    if (samples_[i].family == name.family) return {i};
    if (!has_family(name) || !has_family(samples_[i])) loose.push_back(i);
  }
  return loose;
}

std::optional<std::size_t> SampleIndex::find(const SampleName& name, std::string_view path) const {
  const std::vector<std::size_t> found = fitting(name);
  if (found.size() > 1) {
    throw InputError("{}: the sample ID '{}' is in several families; give FID and IID columns",
                     path, name.individual);
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

int SampleIndex::certainty(const SampleName& name) const {
  const std::vector<std::size_t> found = fitting(name);
  if (found.empty()) return 0;
  return !name.family.empty() && samples_[found[0]] == name ? 2 : 1;
}

std::string sample_examples(std::span<const SampleName> samples) {
  std::string text;
  for (const SampleName& sample : samples.first(std::min<std::size_t>(samples.size(), 3))) {
    text += fmt::format("{}'{}{}{}'", text.empty() ? "" : ", ", sample.family,
                        sample.family.empty() ? "" : " ", sample.individual);
  }
  return text.empty() ? "none" : text;
}

}  // namespace mediant
