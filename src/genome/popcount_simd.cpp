#include "genome/popcount.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genome/popcount_simd.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mediant::popcount::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::uint64_t, mask_step / 8>;
using Vector = hn::Vec<Words>;

HWY_INLINE std::size_t vector_bytes() {
  return 8 * hn::Lanes(Words());
}

HWY_INLINE Vector load(const std::uint8_t* bytes) {
#if HWY_TARGET == HWY_SCALAR
  Vector word;
  hwy::CopyBytes<8>(bytes, &word);
  return word;
#else
  return hn::BitCast(Words(), hn::LoadU(hn::Repartition<std::uint8_t, Words>(), bytes));
#endif
}

HWY_INLINE Vector add_bits(Vector sum, Vector bits) {
  return hn::Add(sum, hn::PopulationCount(bits));
}

// Two counts for the price of one sum across lanes.
HWY_INLINE void total(Vector first, Vector second, std::uint32_t& first_total,
                      std::uint32_t& second_total) {
  const std::uint64_t both =
      hn::GetLane(hn::SumOfLanes(Words(), hn::Add(first, hn::ShiftLeft<32>(second))));
  first_total = static_cast<std::uint32_t>(both);
  second_total = static_cast<std::uint32_t>(both >> 32);
}

// Flags stand in the low bit of each call.
HWY_INLINE Vector flags_in_use(const std::uint8_t* mask) {
  return hn::And(load(mask), hn::Set(Words(), 0x5555555555555555));
}
HWY_INLINE Vector flag_homozygous(Vector calls, Vector in_use) {
  return hn::AndNot(hn::Xor(calls, hn::ShiftRight<1>(calls)), in_use);
}
HWY_INLINE Vector flag_missing(Vector calls, Vector in_use) {
  return hn::AndNot(hn::ShiftRight<1>(calls), hn::And(calls, in_use));
}
HWY_INLINE Vector both_bits(Vector flags) {
  return hn::Or(flags, hn::ShiftLeft<1>(flags));
}

CallCounts count_calls(const std::uint8_t* row, Mask samples) {
  Vector two_copies = hn::Zero(Words());
  Vector no_copy = two_copies;
  Vector missing = two_copies;
  for (std::size_t at = 0; at < samples.size(); at += vector_bytes()) {
    const Vector calls = load(row + at);
    const Vector in_use = flags_in_use(samples.data() + at);
    const Vector homozygous = flag_homozygous(calls, in_use);
    two_copies = add_bits(two_copies, hn::AndNot(calls, homozygous));
    no_copy = add_bits(no_copy, hn::And(calls, homozygous));
    missing = add_bits(missing, flag_missing(calls, in_use));
  }
  CallCounts counts;
  total(two_copies, no_copy, counts.two_copies, counts.no_copy);
  counts.missing = static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(Words(), missing)));
  return counts;
}

PairCounts count_pair(const std::uint8_t* row_a, const std::uint8_t* row_b, Mask samples) {
  Vector agreement = hn::Zero(Words());
  Vector a_sum = agreement;
  Vector b_sum = agreement;
  Vector both = agreement;
  for (std::size_t at = 0; at < samples.size(); at += vector_bytes()) {
    const Vector a = load(row_a + at);
    const Vector b = load(row_b + at);
    const Vector in_use = flags_in_use(samples.data() + at);
    const Vector a_missing = flag_missing(a, in_use);
    const Vector b_missing = flag_missing(b, in_use);
    agreement =
        add_bits(agreement, hn::AndNot(hn::Xor(a, b), both_bits(flag_homozygous(a, in_use))));
    a_sum = add_bits(a_sum, hn::And(a, both_bits(b_missing)));
    b_sum = add_bits(b_sum, hn::And(b, both_bits(a_missing)));
    both = add_bits(both, hn::And(a_missing, b_missing));
  }
  PairCounts counts;
  total(agreement, both, counts.agreement, counts.both_missing);
  total(a_sum, b_sum, counts.a_where_b_missing, counts.b_where_a_missing);
  return counts;
}

void mask_homozygotes(const std::uint8_t* row, Mask samples, std::uint8_t* homozygotes) {
  for (std::size_t at = 0; at < samples.size(); at += vector_bytes()) {
    const Vector flags = flag_homozygous(load(row + at), flags_in_use(samples.data() + at));
    hn::StoreU(both_bits(flags), Words(), reinterpret_cast<std::uint64_t*>(homozygotes + at));
  }
}

// GCC makes one instruction of an And with its Xor, where there is one, but not of an AndNot.
HWY_INLINE Vector add_equal_bits(Vector sum, Vector not_a, const std::uint8_t* b, Vector counted) {
  return add_bits(sum, hn::And(hn::Xor(not_a, load(b)), counted));
}

HWY_INLINE void count_four_agreements(const std::uint8_t* a, Mask homozygotes,
                                      const std::uint8_t* const* b, std::uint32_t* agreements) {
  Vector first = hn::Zero(Words());
  Vector second = first;
  Vector third = first;
  Vector fourth = first;
  for (std::size_t at = 0; at < homozygotes.size(); at += vector_bytes()) {
    const Vector not_a = hn::Not(load(a + at));
    const Vector counted = load(homozygotes.data() + at);
    first = add_equal_bits(first, not_a, b[0] + at, counted);
    second = add_equal_bits(second, not_a, b[1] + at, counted);
    third = add_equal_bits(third, not_a, b[2] + at, counted);
    fourth = add_equal_bits(fourth, not_a, b[3] + at, counted);
  }
  total(first, second, agreements[0], agreements[1]);
  total(third, fourth, agreements[2], agreements[3]);
}

void count_agreements(const std::uint8_t* a, Mask homozygotes,
                      std::span<const std::uint8_t* const> rows, std::uint32_t* agreements) {
  std::size_t i = 0;
  for (; i + 4 <= rows.size(); i += 4)
    count_four_agreements(a, homozygotes, &rows[i], &agreements[i]);
  for (; i < rows.size(); ++i) {
    Vector sum = hn::Zero(Words());
    for (std::size_t at = 0; at < homozygotes.size(); at += vector_bytes())
      sum = add_equal_bits(sum, hn::Not(load(a + at)), rows[i] + at, load(homozygotes.data() + at));
    agreements[i] = static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(Words(), sum)));
  }
}

void list_missing(const std::uint8_t* row, Mask samples, std::vector<std::uint32_t>& found) {
  for (std::size_t at = 0; at < samples.size(); at += vector_bytes()) {
    const Vector flags = flag_missing(load(row + at), flags_in_use(samples.data() + at));
    if (hn::AllTrue(Words(), hn::Eq(flags, hn::Zero(Words())))) continue;
    std::array<std::uint64_t, mask_step / 8> words{};
    hn::StoreU(flags, Words(), words.data());
    for (std::size_t word = 0; word < hn::Lanes(Words()); ++word) {
      for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1)
        found.push_back(
            static_cast<std::uint32_t>(4 * (at + 8 * word) + std::countr_zero(bits) / 2));
    }
  }
}

const char* target_name() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace mediant::popcount::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mediant::popcount {

HWY_EXPORT(count_calls);
HWY_EXPORT(count_pair);
HWY_EXPORT(mask_homozygotes);
HWY_EXPORT(count_agreements);
HWY_EXPORT(list_missing);
HWY_EXPORT(target_name);

CallCounts count_calls(const std::uint8_t* row, Mask samples) {
  return HWY_DYNAMIC_DISPATCH(count_calls)(row, samples);
}

PairCounts count_pair(const std::uint8_t* a, const std::uint8_t* b, Mask samples) {
  return HWY_DYNAMIC_DISPATCH(count_pair)(a, b, samples);
}

void mask_homozygotes(const std::uint8_t* row, Mask samples, std::uint8_t* homozygotes) {
  HWY_DYNAMIC_DISPATCH(mask_homozygotes)(row, samples, homozygotes);
}

void count_agreements(const std::uint8_t* a, Mask homozygotes,
                      std::span<const std::uint8_t* const> rows, std::uint32_t* agreements) {
  HWY_DYNAMIC_DISPATCH(count_agreements)(a, homozygotes, rows, agreements);
}

void list_missing(const std::uint8_t* row, Mask samples, std::vector<std::uint32_t>& found) {
  HWY_DYNAMIC_DISPATCH(list_missing)(row, samples, found);
}

const char* target_name() {
  return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace mediant::popcount
#endif
