#include "numeric/spectrum.hpp"

#include <algorithm>

#include "numeric/simd.hpp"
#include "numeric/tails.hpp"

namespace mediant {

Spectrum::Spectrum(std::span<const double> diagonal, std::span<const double> subdiagonal) {
  rows_.reserve(diagonal.size());
  for (std::size_t i = 0; i < diagonal.size(); ++i) {
    const double left = i > 0 && !subdiagonal.empty() ? subdiagonal[i - 1] : 0;
    rows_.push_back({diagonal[i], left * left});
  }
  plain_ = shrunk(0);
}

double Spectrum::largest() const {
  double low = 0;
  double high = 1.001 * std::sqrt(plain_.sum_of_squares);
  while (high - low > 1e-15 * high && high > 1e-100) {
    const double middle = (low + high) / 2;
    (count_above(middle) > 0 ? low : high) = middle;
  }
  return high;
}

// Laguerre's steps rise to it from Gershgorin's bound, and triple their digits each time. They take
// the sums of 1 / (w - level) and of its square, from the pivots d of T - level I.
double Spectrum::least() const {
  const auto count = static_cast<double>(size());
  double level = std::ranges::min(rows_, {}, &Row::diagonal).diagonal -
                 2 * std::sqrt(std::ranges::max(rows_, {}, &Row::coupling).coupling);
  // If it is repeated, a step may go only 2 / sqrt(count) of the way.
  const int most_steps = 100 + static_cast<int>(20 * std::sqrt(count));
  for (int iteration = 0; iteration < most_steps; ++iteration) {
    Shrunk sums;
    double inverse = 0;  // 1 / d
    double slope = 0;    // -d' / d
    double bend = 0;     // -d'' / d
    for (const auto& [diagonal, coupling] : rows_) {
      const double link = coupling * inverse;
      const double pivot = diagonal - level - link;
      if (!(pivot > 0)) return level;
      inverse = 1 / pivot;
      bend = link * (bend + 2 * slope * slope) * inverse;
      slope = (1 + link * slope) * inverse;
      sums.sum += slope;
      sums.sum_of_squares += slope * slope + bend;
    }
    const double spread = std::max(count * sums.sum_of_squares - sums.sum * sums.sum, 0.0);
    const double step = count / (sums.sum + std::sqrt((count - 1) * spread));
    level += step;
    if (step < 1e-12 * std::abs(level)) break;
  }
  return level;
}

// By Sylvester's law, as many as T - level I has positive pivots.
std::size_t Spectrum::count_above(double level) const {
  std::size_t count = 0;
  double pivot = 1;
  for (const auto& [diagonal, coupling] : rows_) {
    pivot = diagonal - level - coupling / pivot;
    if (pivot == 0) pivot = -1e-200;
    count += static_cast<std::size_t>(pivot > 0);
  }
  return count;
}

// These are the first derivative of log det(I + ratio T) and minus the second. The determinant is
// the product of the pivots d = 1 + ratio diagonal - ratio^2 coupling / (the last d).
Spectrum::Shrunk Spectrum::shrunk(double ratio) const {
  Shrunk sums;
  double inverse = 1;  // 1 / d
  double slope = 0;    // d' / d
  double bend = 0;     // d'' / d
  for (const auto& [diagonal, coupling] : rows_) {
    const double link = coupling * inverse;
    const double pivot = 1 + ratio * diagonal - ratio * ratio * link;
    if (!(pivot > 0)) return {missing, missing};
    inverse = 1 / pivot;
    const double lost = 1 - ratio * slope;
    bend = link * (ratio * ratio * bend - 2 * lost * lost) * inverse;
    slope = (diagonal - ratio * link * (1 + lost)) * inverse;
    sums.sum += slope;
    sums.sum_of_squares += slope * slope - bend;
  }
  return sums;
}

// The leading minors follow a recurrence of three terms. Their eigenvalues interlace, so each turns
// clockwise from the last by less than pi: half turns can be counted, and one root serves all.
Spectrum::Batch<Spectrum::Scaled> Spectrum::inverse_root_determinants(
    const Batch<std::complex<double>>& ratios) const {
  constexpr double large = 0x1p+330;
  constexpr std::size_t count = Batch<double>().size();
  // The determinant is (real + i imag) exp(-i pi turns) large^scalings.
  Batch<double> real;
  Batch<double> imag;
  Batch<double> turns;
  Batch<double> scalings;
  std::ranges::transform(ratios, real.begin(), [](auto ratio) { return ratio.real(); });
  std::ranges::transform(ratios, imag.begin(), [](auto ratio) { return ratio.imag(); });
  simd::run([&](auto width) MEDIANT_INLINE {
    using L = simd::Lanes<decltype(width)>;
    using Vector = typename L::Vector;
    for (std::size_t first = 0; first < count; first += L::lanes) {
      const Vector x = L::at(&real[first]).values;
      const Vector y = L::at(&imag[first]).values;
      const Vector square_x = x * x - y * y;
      const Vector square_y = 2 * x * y;
      const Vector zero = {};
      const Vector one = zero + 1;
      Vector minor_x = one, minor_y = zero, before_x = zero, before_y = zero;
      Vector turned = zero, scaled = zero;
      for (const auto& [diagonal, coupling] : rows_) {
        const Vector own_x = 1 + x * diagonal;
        const Vector own_y = y * diagonal;
        const Vector next_x = own_x * minor_x - own_y * minor_y -
                              coupling * (square_x * before_x - square_y * before_y);
        const Vector next_y = own_x * minor_y + own_y * minor_x -
                              coupling * (square_x * before_y + square_y * before_x);
        const Vector sign = next_x < 0 ? -one : one;
        const Vector size = sign * next_x + (next_y < 0 ? -next_y : next_y);
        const Vector scale = size > large ? one / large : size < 1 / large ? one * large : one;
        turned += (1 - sign) / 2;
        scaled += scale < 1 ? one : scale > 1 ? -one : zero;
        before_x = minor_x * (sign * scale);
        before_y = minor_y * (sign * scale);
        minor_x = next_x * (sign * scale);
        minor_y = next_y * (sign * scale);
      }
      L::at(&real[first]).values = minor_x;
      L::at(&imag[first]).values = minor_y;
      L::at(&turns[first]).values = turned;
      L::at(&scalings[first]).values = scaled;
    }
  });
  Batch<Scaled> roots;
  for (std::size_t i = 0; i < count; ++i) {
    const double size = std::sqrt(real[i] * real[i] + imag[i] * imag[i]);
    const double scale = 1 / (size * std::sqrt(2 * (size + real[i])));
    const double x = (size + real[i]) * scale;
    const double y = -imag[i] * scale;
    const std::array<std::complex<double>, 4> quarter_turns = {
        {{x, y}, {-y, x}, {-x, -y}, {y, -x}}};
    roots[i] = {quarter_turns[static_cast<std::size_t>(turns[i]) % 4],
                -scalings[i] * std::log(large) / 2};
  }
  return roots;
}

}  // namespace mediant
