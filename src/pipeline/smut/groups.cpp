#include "pipeline/smut/groups.hpp"

#include <algorithm>
#include <numeric>

#include "io/error.hpp"
#include "io/word_lists.hpp"

namespace mediant {
namespace {

// Each member costs two fits with all the others in them.
constexpr std::size_t most_group_members = 100;

std::vector<MediatorGroup> read_listed_groups(const std::string& path, const SmutCohort& cohort,
                                              Log& log) {
  absl::flat_hash_map<std::string, std::size_t> mediator_at, group_at;
  for (const SampleVariable& m : cohort.mediators) mediator_at.emplace(m.name, mediator_at.size());
  std::vector<MediatorGroup> groups;
  std::vector<std::string> unknown;
  const auto any_name_will_do = [](WordSpan /*words*/) { return 0; };
  for (const Words& line : WordLists(path).lines(any_name_will_do)) {
    for (std::size_t next = 1; next < line.size();) {
      const auto [mediator, words] = longest_name(std::span(line).subspan(next), mediator_at);
      if (words == 0) {
        unknown.push_back(line[next++]);
        continue;
      }
      next += words;
      const auto [group, is_new] = group_at.emplace(line[0], groups.size());
      if (is_new) groups.push_back({group->first});
      std::vector<std::size_t>& members = groups[group->second].members;
      if (std::ranges::count(members, mediator->second) == 0) members.push_back(mediator->second);
    }
  }
  if (groups.empty()) {
    throw InputError(
        "{}: expected lines of a group's name and its mediators, such as '{}', found none", path,
        cohort.mediators[0].name);
  }
  if (!unknown.empty()) {
    log.warn("{} names in {} are not among the mediators and are left out, such as '{}'",
             unknown.size(), path, unknown[0]);
  }
  return groups;
}

}  // namespace

std::vector<MediatorGroup> read_mediator_groups(const SmutOptions& options,
                                                const SmutCohort& cohort, Log& log) {
  std::vector<MediatorGroup> groups;
  if (options.joint) {
    groups.push_back({"all", std::vector<std::size_t>(cohort.mediators.size())});
    std::iota(groups[0].members.begin(), groups[0].members.end(), 0);
  } else if (!options.joint_groups.empty()) {
    groups = read_listed_groups(options.joint_groups, cohort, log);
  }
  for (MediatorGroup& group : groups) {
    std::ranges::sort(group.members);
    if (group.members.size() <= most_group_members) continue;
    throw InputError(
        "the group '{}' has {} mediators, and at most {} can be tested jointly; pick some with "
        "--mediator-col, or list smaller groups in --joint-groups",
        group.name, group.members.size(), most_group_members);
  }
  std::ranges::stable_sort(groups, {}, &MediatorGroup::members);
  return groups;
}

GroupAssembler::GroupAssembler(const std::vector<MediatorGroup>& groups, std::size_t max_set_size)
    : groups_(groups), max_set_size_(max_set_size), held_(groups.size()) {
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const std::size_t member : groups[group].members) groups_of_[member].push_back(group);
  }
}

std::vector<GroupSet> GroupAssembler::add(const MediatorSet& set) {
  std::vector<GroupSet> complete;
  for (const std::size_t group : groups_of_[set.mediator]) {
    held_[group][set.mediator] = set.variants;
    if (held_[group].size() < groups_[group].members.size()) continue;
    VariantSet all;
    absl::flat_hash_set<const void*> seen;  // a variant in two sets is one object
    for (const auto& [member, variants] : held_[group]) {
      std::ranges::copy_if(variants, std::back_inserter(all),
                           [&](const auto& dosages) { return seen.insert(dosages.get()).second; });
    }
    held_[group].clear();
    if (all.size() > max_set_size_) {
      throw InputError(
          "the group '{}' has {} variants, past the limit of {}; narrow it with --window-kb, "
          "--sets or --extract, or raise --max-set-size",
          groups_[group].name, all.size(), max_set_size_);
    }
    complete.push_back({group, std::move(all)});
  }
  return complete;
}

}  // namespace mediant
