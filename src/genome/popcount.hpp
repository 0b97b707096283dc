#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// Sums over samples, taken straight from rows of PLINK's two-bit calls with the widest SIMD that
// the processor has.
//
// A call's bits number 0, 1 or 2, so x = popcount(call) - 1 is -1 or +1 for the homozygotes and 0
// for a heterozygote or a missing call; m is 1 for a missing call. A mask has both bits set for
// each sample in use, and its length is a multiple of `mask_step`. Rows are read to that length.
namespace mediant::popcount {

inline constexpr std::size_t mask_step = 64;  // bytes in the widest vector used

using Mask = std::span<const std::uint8_t>;
// Aligned, so that no vector straddles two cache lines.
using MaskBytes =
    std::vector<std::uint8_t, boost::alignment::aligned_allocator<std::uint8_t, mask_step>>;

struct CallCounts {
  std::uint32_t two_copies = 0;
  std::uint32_t no_copy = 0;
  std::uint32_t missing = 0;
};
CallCounts count_calls(const std::uint8_t* row, Mask samples);

// Counts from which the sums of products of two rows a and b follow.
struct PairCounts {
  std::uint32_t agreement = 0;          // sum of (1 + x_a x_b) over a's homozygotes
  std::uint32_t a_where_b_missing = 0;  // sum of (1 + x_a) m_b
  std::uint32_t b_where_a_missing = 0;  // sum of (1 + x_b) m_a
  std::uint32_t both_missing = 0;
};
PairCounts count_pair(const std::uint8_t* a, const std::uint8_t* b, Mask samples);

// Narrows `samples` to those for which `row` is homozygous.
void mask_homozygotes(const std::uint8_t* row, Mask samples, std::uint8_t* homozygotes);

// PairCounts::agreement alone for each of several rows b, at a sixth of the cost, given a's
// homozygotes.
void count_agreements(const std::uint8_t* a, Mask homozygotes,
                      std::span<const std::uint8_t* const> rows, std::uint32_t* agreements);

// Appends the samples in use whose call is missing.
void list_missing(const std::uint8_t* row, Mask samples, std::vector<std::uint32_t>& found);

// The instruction set in use, for the log.
const char* target_name();

}  // namespace mediant::popcount
