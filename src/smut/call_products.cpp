#include "numeric/checkpoint.hpp"
#include "numeric/large_array.hpp"
#include "numeric/simd.hpp"
#include "smut/hard_calls.hpp"

namespace mediant::smut {
namespace {

using Bits = std::uint64_t;

// One word of each of a panel's lines, side by side, so that no sum is taken across a register.
constexpr Index panel_lines = 16;
struct alignas(64) PanelWord {
  std::array<Bits, panel_lines> zero;  // where x is 0
  std::array<Bits, panel_lines> marked;
};
using PanelProducts = std::array<std::array<double, panel_lines>, panel_lines>;

// The kernels sum 1 - x y, which is 1 where x or y is 0, and otherwise 2 where they differ.
template <class Vector>
MEDIANT_INLINE inline void write_products(Index words, const Vector& sums, double* products) {
  for (std::size_t i = 0; i < sizeof(Vector) / sizeof(Bits); ++i) {
    products[i] = static_cast<double>(words * HardCalls::word_size - static_cast<Index>(sums[i]));
  }
}

constexpr int levels = 4;
constexpr Index round_words = 1 << levels;

struct PanelLine {
  const PanelWord* words;
  Index line;
};

// For a register of one panel's lines and one line of another. Harley and Seal's adders keep the
// low digits of the sum at each bit, so that bits are counted only once for each round of words.
template <class W>
class ProductCounter {
 public:
  using L = simd::Lanes<W, Bits>;
  using Vector = typename L::Vector;

  MEDIANT_INLINE void add_round(PanelLine a, PanelLine b) {
    Vector carry;
    add_words<levels>(a, b, 0, carry);
    add_bit_counts(carried_, carry);
  }

  MEDIANT_INLINE void finish(Index words, double* products) const {
    Vector sums = carried_;
#pragma GCC unroll 8
    for (int level = levels; level >= 0; --level) {
      sums += sums;
      add_bit_counts(sums, digits_[level]);
    }
    write_products(words, sums, products);
  }

 private:
  // Adds 2^Level words, and gives what carries out of that digit.
  template <int Level>
  MEDIANT_INLINE void add_words(PanelLine a, PanelLine b, Index word, Vector& carry) {
    Vector& digit = digits_[Level];
    if constexpr (Level == 0) {
      const Vector zero = L::at(&a.words[word].zero[a.line]).values | b.words[word].zero[b.line];
      const Vector differ =
          L::at(&a.words[word].marked[a.line]).values ^ b.words[word].marked[b.line];
      carry = (zero & digit) | (~zero & differ);
      digit ^= zero;
    } else {
      Vector first;
      Vector second;
      add_words<Level - 1>(a, b, word, first);
      add_words<Level - 1>(a, b, word + (1 << (Level - 1)), second);
      const Vector odd = first ^ second;
      carry = (odd & digit) | (~odd & first);
      digit ^= odd;
    }
  }

  MEDIANT_INLINE static void add_bit_counts(Vector& sums, const Vector& bits) {
    Vector counts = bits - (bits >> 1 & 0x5555555555555555);
    counts = (counts & 0x3333333333333333) + (counts >> 2 & 0x3333333333333333);
    counts = (counts + (counts >> 4)) & 0x0f0f0f0f0f0f0f0f;
    counts += counts >> 8;
    counts += counts >> 16;
    sums += (counts + (counts >> 32)) & 0x7f;
  }

  Vector digits_[levels + 1] = {};
  Vector carried_ = {};
};

template <class W>
MEDIANT_INLINE inline void multiply_panels(W /*width*/, const PanelWord* a, const PanelWord* b,
                                           Index words, PanelProducts& products) {
  constexpr Index lanes = simd::Lanes<W, Bits>::lanes;
  ProductCounter<W> counters[panel_lines][panel_lines / lanes];
  for (Index word = 0; word < words; word += round_words) {
    for (Index line = 0; line < panel_lines; ++line) {
      for (Index top = 0; top < panel_lines; top += lanes) {
        ProductCounter<W> counter = counters[line][top / lanes];  // in registers
        counter.add_round({a + word, top}, {b + word, line});
        counters[line][top / lanes] = counter;
      }
    }
  }
  for (Index line = 0; line < panel_lines; ++line) {
    for (Index top = 0; top < panel_lines; top += lanes) {
      counters[line][top / lanes].finish(words, &products[line][top]);
    }
  }
}

// The widest registers have an instruction that counts bits, which compilers make of the inner
// loop.
MEDIANT_INLINE inline void multiply_panels(simd::Width<64> /*width*/, const PanelWord* a,
                                           const PanelWord* b, Index words,
                                           PanelProducts& products) {
  using L = simd::Lanes<simd::Width<64>, Bits>;
  constexpr Index together = 8;
  const auto add_bit_counts = [](L::Vector& sums, const L::Vector& bits) MEDIANT_INLINE {
    std::array<Bits, L::lanes> counts;
    L::at(counts.data()).values = bits;
#pragma GCC unroll 1
    for (int i = 0; i < L::lanes; ++i) counts[i] = __builtin_popcountll(counts[i]);
    sums += L::at(counts.data()).values;
  };
  for (Index left = 0; left < panel_lines; left += together) {
    for (Index top = 0; top < panel_lines; top += L::lanes) {
      L::Vector ones[together] = {};
      L::Vector twos[together] = {};
      for (Index word = 0; word < words; ++word) {
#pragma GCC unroll 8
        for (Index j = 0; j < together; ++j) {
          const L::Vector zero = L::at(&a[word].zero[top]).values | b[word].zero[left + j];
          const L::Vector differ = L::at(&a[word].marked[top]).values ^ b[word].marked[left + j];
          add_bit_counts(ones[j], zero);
          add_bit_counts(twos[j], ~zero & differ);
        }
      }
#pragma GCC unroll 8
      for (Index j = 0; j < together; ++j) {
        write_products(words, ones[j] + 2 * twos[j], &products[left + j][top]);
      }
    }
  }
}

}  // namespace

Matrix call_products(std::span<const HardCalls* const> lines, Index first) {
  const Index count = std::ssize(lines);
  const Index used = std::ssize(lines[0]->words());
  const Index words = (used + round_words - 1) / round_words * round_words;
  const Index panels = (count + panel_lines - 1) / panel_lines;
  blas::LargeArray<PanelWord> packed(panels * words);
  for (Index line = 0; line < panels * panel_lines; ++line) {
    PanelWord* panel = &packed[line / panel_lines * words];
    for (Index word = 0; word < words; ++word) {
      const auto calls =
          line < count && word < used ? lines[line]->words()[word] : HardCalls::Word();
      panel[word].zero[line % panel_lines] = ~calls.homozygous;
      panel[word].marked[line % panel_lines] = calls.marked;
    }
  }

  Matrix products = blas::large_matrix(count - first, count);
  // This many panels stay in cache while all the others pass.
  const Index together = std::max<Index>(1, (Index{512} << 10) / Index{sizeof(PanelWord)} / words);
  const auto fill_part = [&](Index part) {
    checkpoint.load()();
    simd::run([&](auto width) MEDIANT_INLINE {
      for (Index i = std::max(part * together, first / panel_lines); i < panels; ++i) {
        const Index top = std::max(i * panel_lines, first);
        const Index bottom = std::min((i + 1) * panel_lines, count);
        for (Index j = part * together; j < std::min(i + 1, (part + 1) * together); ++j) {
          PanelProducts square;
          multiply_panels(width, &packed[i * words], &packed[j * words], words, square);
          for (Index k = 0; k < std::min(panel_lines, count - j * panel_lines); ++k) {
            std::copy_n(&square[k][top % panel_lines], bottom - top,
                        products.data() + (j * panel_lines + k) * products.rows() + top - first);
          }
        }
      }
    });
  };
  blas::for_each_part((panels + together - 1) / together, fill_part);
  return products;
}

}  // namespace mediant::smut
