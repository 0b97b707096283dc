#include "genome/id_index.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "genome/short_text.hpp"

namespace mediant {
namespace {

std::uint64_t hash_of_id(std::string_view id) {
  return absl::Hash<absl::string_view>()({id.data(), id.size()});
}

}  // namespace

std::size_t IdIndex::home_of(std::uint64_t hash) const {
  return (hash >> 33) * slots_.size() >> 31;
}

[[gnu::always_inline]] inline std::size_t IdIndex::slot_of(std::string_view id,
                                                           std::uint64_t hash) const {
  for (std::size_t slot = home_of(hash);; slot = slot + 1 == slots_.size() ? 0 : slot + 1) {
    const std::uint32_t held = slots_[slot];
    if (held == 0 || ((held ^ static_cast<std::uint32_t>(hash)) <= number_mask_ &&
                      same_short((*variants_)[(held & number_mask_) - 1].id, id)))
      return slot;
  }
}

IdIndex::IdIndex(const VariantTable& variants)
    : variants_(&variants),
      slots_(2 * std::size_t{variants.size()} + 1),
      number_mask_(
          static_cast<std::uint32_t>(std::bit_ceil(std::uint64_t{variants.size()} + 1) - 1)),
      repeated_(variants.size()) {
  std::array<std::uint64_t, 64> hashes{};  // a batch at a time, so that cache misses overlap
  for (std::size_t begin = 0; begin < variants.size(); begin += hashes.size()) {
    const std::size_t end = std::min<std::size_t>(begin + hashes.size(), variants.size());
    for (auto i = static_cast<VariantIndex>(begin); i < end; ++i) {
      hashes[i - begin] = hash_of_id(variants[i].id);
      __builtin_prefetch(&slots_[home_of(hashes[i - begin])]);
    }
    for (auto i = static_cast<VariantIndex>(begin); i < end; ++i) {
      const std::string_view id = variants[i].id;
      if (id.empty() || id == ".") {
        repeated_[i] = true;
        continue;
      }
      std::uint32_t& slot = slots_[slot_of(id, hashes[i - begin])];
      if (slot == 0) {
        slot = (static_cast<std::uint32_t>(hashes[i - begin]) & ~number_mask_) | (i + 1);
        continue;
      }
      const VariantIndex first = (slot & number_mask_) - 1;
      all_by_first_.try_emplace(first, Found{first}).first->second.push_back(i);
      repeated_[first] = repeated_[i] = true;
    }
  }
  for (const auto& [part, variant] : variants.listed_rs_ids()) {
    Found& found = all_by_part_[part];
    if (found.empty() || found.back() != variant) found.push_back(variant);
  }
}

IdIndex::Found IdIndex::find_one(std::string_view id) const {
  const std::uint32_t slot = slots_[slot_of(id, hash_of_id(id))];
  if (slot == 0) {
    const auto listed = all_by_part_.empty() ? all_by_part_.end() : all_by_part_.find(id);
    return listed == all_by_part_.end() ? Found() : listed->second;
  }
  const VariantIndex first = (slot & number_mask_) - 1;
  return repeated_[first] ? all_by_first_.at(first) : Found{first};
}

IdIndex::Found IdIndex::find(std::string_view id) const {
  Found found = find_one(id);
  if (!found.empty()) return found;
  for (const std::string_view part : parts_of_id(id)) {
    for (const VariantIndex variant : is_rs_id(part) ? find_one(part) : Found()) {
      if (std::ranges::count(found, variant) == 0) found.push_back(variant);
    }
  }
  return found;
}

}  // namespace mediant
