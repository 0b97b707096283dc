#include "pipeline/smut/set_lists.hpp"

#include <algorithm>
#include <utility>

#include "io/error.hpp"
#include "pipeline/study/feature_list.hpp"

namespace mediant {

SetLists::SetLists(const std::string& path, std::span<const SampleVariable> mediators, Log& log)
    : path_(path), awaited_(mediators.size()) {
  absl::flat_hash_map<std::string, std::size_t> index_of;
  for (std::size_t i = 0; i < mediators.size(); ++i) index_of.emplace(mediators[i].name, i);
  std::vector<std::string> unknown;
  bool first_is_unknown = false;
  TableReader(path, Headerless{2}).for_each_row([&](const Row& row) {
    const auto mediator = index_of.find(std::string(row[0]));
    if (mediator == index_of.end()) {
      first_is_unknown |= listings_.empty();
      unknown.emplace_back(row[0]);
      return;
    }
    for (const std::string_view id : row.fields().subspan(1)) {
      if (id.empty()) continue;
      std::vector<std::size_t>& listers = listing_of(id).mediators;
      if (std::ranges::count(listers, mediator->second) > 0) continue;
      listers.push_back(mediator->second);
      ++awaited_[mediator->second];
    }
  });
  if (listings_.empty()) {
    throw InputError("{}: expected lines of a mediator, such as '{}', and its variants, found none",
                     path, mediators[0].name);
  }
  report_unknown_lines(path, unknown, first_is_unknown, "mediator in use", log);
}

SetLists::Listing& SetLists::listing_of(std::string_view id) {
  std::vector<std::size_t>& namesakes = by_id_[std::string(id)];
  for (const std::size_t i : namesakes) {
    if (listings_[i].id == id) return listings_[i];
  }
  namesakes.push_back(listings_.size());
  for (const std::string_view part : parts_of_id(id))
    by_id_[std::string(part)].push_back(listings_.size());
  return listings_.emplace_back(Listing{std::string(id)});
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
    for (const std::size_t i : found->second) {
      Listing& listing = listings_[i];
      if (listing.state == ahead) here_.push_back(i);
      listing.state = listing.state == ahead || listing.state == here ? here : met_again;
      if (listing.state == here)
        mediators.insert(mediators.end(), listing.mediators.begin(), listing.mediators.end());
    }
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
