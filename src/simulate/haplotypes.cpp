#include "simulate/haplotypes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "genome/packed_genotypes.hpp"

namespace mediant::simulate {
namespace {

using DosageLanes = Lanes<std::uint64_t>;  // two bits a person
constexpr std::size_t people_per_word = 32;
constexpr std::size_t people_per_pass = 4 * sizeof(DosageLanes);

// Dosages 00, 01 and 10 become PLINK's 11, 10 and 00.
DosageLanes as_calls(const DosageLanes& dosages) {
  static_assert(std::endian::native == std::endian::little);
  DosageLanes calls = dosages;
  for (std::uint64_t& word : calls) word = ~(word | (word >> 1 & 0x5555555555555555));
  return calls;
}

}  // namespace

Haplotypes::Set Haplotypes::unite(Set first, Set second) {
  if (first == size_) return second;
  if (second == size_) return first;
  unions_.push_back({first, second});
  return static_cast<Set>(sets() - 1);
}

void Haplotypes::keep_variants(std::span<const std::uint32_t> variants) {
  std::vector<Set> kept;
  kept.reserve(variants.size());
  for (const std::uint32_t variant : variants) kept.push_back(carriers_[variant]);
  carriers_ = std::move(kept);
}

Haplotypes Haplotypes::of_people(std::size_t first, std::size_t count) const {
  Haplotypes part(count);
  std::vector<Set> renamed(sets(), part.size_);
  std::iota(&renamed[2 * first], &renamed[2 * (first + count)], 0);
  Set* next = &renamed[size_];
  for (const auto& [left, right] : unions_) *++next = part.unite(renamed[left], renamed[right]);
  for (const Set set : carriers_) part.add_variant(renamed[set]);
  return part;
}

std::vector<std::uint32_t> Haplotypes::allele_counts() const {
  std::vector<std::uint32_t> sizes(sets(), 1);
  sum_into_sets(sizes);
  std::vector<std::uint32_t> counts(variants());
  std::ranges::transform(carriers_, counts.begin(), [&](Set set) { return sizes[set]; });
  return counts;
}

std::vector<std::uint8_t> Haplotypes::packed_genotypes() const {
  const std::size_t row_size = packed_size(people());
  std::vector<std::uint8_t> rows(variants() * row_size);
  std::vector<DosageLanes> dosages(sets());
  for (std::size_t first = 0; first < people(); first += people_per_pass) {
    const std::size_t count = std::min(people_per_pass, people() - first);
    DosageLanes* own = &dosages[2 * first];
    for (std::size_t i = 0; i < count; ++i) {
      own[2 * i][i / people_per_word] = std::uint64_t{1} << 2 * (i % people_per_word);
      own[2 * i + 1] = own[2 * i];
    }
    sum_into_sets(dosages);
    for (std::size_t variant = 0; variant < variants(); ++variant) {
      std::uint8_t* calls = &rows[variant * row_size + first / 4];
      std::memcpy(calls, as_calls(dosages[carriers_[variant]]).data(), packed_size(count));
      if (count % 4 != 0) calls[count / 4] &= (1 << 2 * (count % 4)) - 1;
    }
    std::fill_n(own, 2 * count, DosageLanes{});
  }
  return rows;
}

}  // namespace mediant::simulate
