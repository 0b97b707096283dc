#pragma once

#include <span>
#include <string>
#include <vector>

#include "pipeline/study/reference.hpp"

// Checks that a data set and the panel describe the same variants in the same population.
namespace mediant {

// How a data set's variants met the panel.
class Overlap {
 public:
  [[gnu::always_inline]] void add(const Reference& reference, const Variant& variant,
                                  double frequency, Match match) {
    has_major_ |= frequency > 0.5;
    const bool placed = variant.locus.known();
    if (rows_++ < examples_shown || !match.usable() || !match.by_id ||
        (placed && variant.locus != reference.panel().variants().locus(match.variant))) [[unlikely]]
      return add_any(reference, Variant(variant), match);
    ++in_range_;
    ++shared_by_id_;
    placed_ += static_cast<std::size_t>(placed);
  }
  void operator+=(const Overlap& other);

  // Whether most variants that share an ID with the panel lie elsewhere in it. Matches by position
  // are then chance.
  [[nodiscard]] bool builds_differ() const { return 2 * moved_ > placed_ && moved_ >= 3; }
  [[nodiscard]] std::string describe_builds(const std::string& path,
                                            const Reference& reference) const;

  // Whether all its variants are on chromosomes that this run leaves out, which is no fault.
  [[nodiscard]] bool lies_elsewhere(const Reference& reference) const {
    return reference.scope().is_narrow() && in_range_ == 0 && !examples_.empty();
  }
  // Refuses a data set that shares too few variants with the panel.
  void require_shared(const std::string& path, const Reference& reference,
                      std::size_t further_shared = 0) const;

  // Refuses a data set whose frequencies, by panel variant, mostly differ from the panel's.
  void require_like_frequencies(const std::string& path, const Reference& reference,
                                std::span<const float> frequencies, double largest_gap) const;

 private:
  static constexpr std::size_t examples_shown = 3;

  void add_any(const Reference& reference, const Variant& variant, Match match);

  std::size_t rows_ = 0;
  std::size_t in_range_ = 0;  // of the panel's positions, as far as one can tell
  std::size_t nowhere_ = 0;   // of those, neither found nor with a position
  std::size_t shared_by_id_ = 0;
  std::size_t shared_by_position_ = 0;
  std::size_t other_alleles_ = 0;
  std::size_t placed_ = 0;  // matched by ID, and with a position to compare
  std::size_t moved_ = 0;
  bool has_major_ = false;  // some frequency is above one half
  std::vector<std::string> examples_;
  std::string moved_example_;
};

// Refuses a feature or trait of which many rows conflict: they are about several things.
void refuse_many_conflicts(const std::string& path, std::size_t conflicting, std::size_t kept);

// "12 palindromic, 3 not_in_panel", or "none".
std::string describe_drops(const DropCounts& counts);

}  // namespace mediant
