#include "pipeline/smut/set_lists.hpp"

#include <algorithm>
#include <utility>

#include "io/error.hpp"
#include "io/word_lists.hpp"
#include "pipeline/study/feature_list.hpp"

namespace mediant {

SetLists::SetLists(const std::string& path, std::span<const SampleVariable> mediators, Log& log)
    : path_(path), awaited_(mediators.size()) {
  absl::flat_hash_map<std::string, std::size_t> index_of;
  for (std::size_t i = 0; i < mediators.size(); ++i) index_of.emplace(mediators[i].name, i);
  std::vector<std::string> unknown;
  bool first_is_unknown = false;
  const auto fit = [&](WordSpan words) {
    return static_cast<int>(longest_name(words, index_of).second > 0);
  };
  for (Words& line : WordLists(path).lines(fit)) {
    // The mediator may be set off in another way than its variants are: gene rs1,rs2.
    if (const std::size_t gap = line[0].find_first_of(" ,;");
        gap != std::string::npos && fit(line) == 0) {
      if (gap + 1 < line[0].size()) line.push_back(line[0].substr(gap + 1));
      line[0].resize(gap);
    }
    const auto [mediator, words] = longest_name(line, index_of);
    if (words == 0) {
      first_is_unknown |= listings_.empty();
      unknown.push_back(line[0]);
      continue;
    }
    for (const std::string& field : std::span(line).subspan(words)) {
      std::vector<std::string_view> ids = parts_of_id(field);
      const Words spaced = words_of({&field, 1});
      if (ids.empty()) ids.assign(spaced.begin(), spaced.end());
      for (const std::string_view id : ids) add(id, mediator->second);
    }
  }
  if (listings_.empty()) {
    throw InputError("{}: expected lines of a mediator, such as '{}', and its variants, found none",
                     path, mediators[0].name);
  }
  report_unknown_lines(path, unknown, first_is_unknown, "mediator in use", log);
}

void SetLists::add(std::string_view id, std::size_t mediator) {
  const auto [place, is_new] = by_id_.emplace(std::string(id), listings_.size());
  if (is_new) listings_.push_back({place->first});
  std::vector<std::size_t>& mediators = listings_[place->second].mediators;
  if (std::ranges::count(mediators, mediator) > 0) return;
  mediators.push_back(mediator);
  ++awaited_[mediator];
}

void SetLists::keep(const std::vector<bool>& mediators) {
  for (Listing& listing : listings_)
    std::erase_if(listing.mediators, [&](std::size_t i) { return !mediators[i]; });
}

std::vector<std::size_t> SetLists::take(const Variant& variant,
                                        absl::FunctionRef<void(std::size_t)> complete) {
  using enum Listing::State;
  if (std::exchange(locus_, variant.locus) != variant.locus) {
    for (const std::size_t i : std::exchange(here_, {})) {
      listings_[i].state = passed;
      for (const std::size_t mediator : listings_[i].mediators) {
        if (--awaited_[mediator] == 0) complete(mediator);
      }
    }
  }
  std::vector<std::size_t> mediators;
  const auto meet = [&](std::string_view id) {
    const auto found = by_id_.find(absl::string_view(id.data(), id.size()));
    if (found == by_id_.end()) return;
    Listing& listing = listings_[found->second];
    if (listing.state == ahead) here_.push_back(found->second);
    listing.state = listing.state == ahead || listing.state == here ? here : met_again;
    if (listing.state == here)
      mediators.insert(mediators.end(), listing.mediators.begin(), listing.mediators.end());
  };
  meet(variant.id);
  std::ranges::for_each(parts_of_id(variant.id), meet);
  std::ranges::sort(mediators);
  mediators.erase(std::unique(mediators.begin(), mediators.end()), mediators.end());
  return mediators;
}

void SetLists::report(Log& log) const {
  const auto warn_of = [&](Listing::State state, std::string_view problem) {
    const auto is_so = [&](const Listing& l) { return l.state == state && !l.mediators.empty(); };
    const auto first = std::ranges::find_if(listings_, is_so);
    if (first == listings_.end()) return;
    log.warn("{} variants of {} {}, such as '{}'", std::ranges::count_if(listings_, is_so), path_,
             problem, first->id);
  };
  warn_of(Listing::State::ahead, "are not in the genotypes");
  warn_of(Listing::State::met_again, "are at several positions, of which the first is used");
}

}  // namespace mediant
