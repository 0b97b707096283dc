#include "genome/pruner.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "genome/pairwise.hpp"

namespace mediant {
namespace {

constexpr std::size_t remembered_variants = 1 << 17;

// One call of Pruner::prune. The variants kept so far are its leads.
class Pruning {
 public:
  Pruning(const Panel& panel, double r_threshold, std::span<std::atomic<std::uint64_t>> last_linked,
          std::span<const VariantIndex> variants, std::vector<SetBits> membership)
      : panel_(panel),
        r_threshold_(r_threshold),
        last_linked_(last_linked),
        variants_(variants),
        membership_(std::move(membership)),
        linked_(variants.size()),
        leads_before_(variants.size() / rows_in_block + 1),
        homozygotes_(panel.sample_mask().size()),
        rows_(panel) {
    for (std::size_t row = 0; row < variants.size(); ++row) {
      const std::uint64_t pair =
          last_linked[variants[row] % remembered_variants].load(std::memory_order_relaxed);
      linked_[row] = pair >> 32 == variants[row] + 1 ? static_cast<VariantIndex>(pair) : no_variant;
    }
    leads_.reserve(64);
  }

  [[nodiscard]] std::size_t kept() const { return leads_.size(); }

  // The sets in which a row's fate needs its genotypes.
  [[nodiscard]] SetBits undecided(std::uint32_t row) const {
    return membership_[row] & ~sets_keeping(linked_[row]);
  }

  // Keeps the best remaining row in those sets in which no lead is in LD with it.
  void decide(std::uint32_t row, bool is_settled) {
    SetBits sets = undecided(row);
    if (sets == 0) return;
    const VariantIndex variant = variants_[row];
    const pairwise::Dosage candidate(panel_, variant);
    const VariantIndex lead = is_settled ? no_variant : meet_leads(row, candidate, sets);
    // A lead that served only some sets is no better to remember than one that served others.
    if (lead != no_variant && sets_keeping(linked_[row]) == 0) {
      last_linked_[variant % remembered_variants].store(std::uint64_t{variant + 1} << 32 | lead,
                                                        std::memory_order_relaxed);
    }
    if (sets == 0) return;
    leads_.insert(std::ranges::lower_bound(leads_, row, {}, &Lead::row),
                  {{row, sets}, rows_.hold(candidate)});
    for (int& count : std::span(leads_before_).subspan((row + rows_in_block / 2) / rows_in_block))
      ++count;
    recent_[variant % recent_.size()] = {variant, sets};
  }

  [[nodiscard]] std::vector<Survivor> survivors() const { return {leads_.begin(), leads_.end()}; }

 private:
  static constexpr std::uint32_t rows_in_block = 4;

  struct Lead : Survivor {
    pairwise::Dosage dosage;
  };

  // It may miss some, which costs only time.
  [[nodiscard]] SetBits sets_keeping(VariantIndex variant) const {
    const auto& [held, sets] = recent_[variant % recent_.size()];
    return held == variant ? sets : 0;
  }

  // Takes a candidate out of the sets in which a lead is in LD with it. Returns the last such lead.
  VariantIndex meet_leads(std::uint32_t row, const pairwise::Dosage& candidate, SetBits& sets) {
    popcount::mask_homozygotes(candidate.row, panel_.sample_mask(), homozygotes_.data());
    const auto [begin, end] = leads_on(candidate.chromosome);
    std::uint32_t linked = no_variant;
    // The nearest leads are the likeliest to discard it, so the search spreads outwards.
    int left = std::clamp(leads_before_[row / rows_in_block], begin, end);
    for (int right = left; sets != 0 && right - left < end - begin;) {
      constexpr int batch = 4;
      const int on_left = std::min(left - begin, std::max(batch / 2, batch - (end - right)));
      const int count = std::min(batch, on_left + end - right);
      std::array<const Lead*, batch> rivals{};  // the last is repeated if there are too few
      std::array<const std::uint8_t*, batch> rows{};
      SetBits met = 0;
      for (int i = 0; i < batch; ++i) {
        const int own = std::min(i, count - 1) - on_left;
        rivals[i] = &leads_[own + (own < 0 ? left : right)];
        rows[i] = rivals[i]->dosage.row;
        met |= rivals[i]->sets;
      }
      left -= on_left;
      right += count - on_left;
      if ((met & sets) == 0) continue;
      std::array<std::uint32_t, batch> agreements{};
      popcount::count_agreements(candidate.row, homozygotes_, rows, agreements.data());
      for (int i = 0; i < batch; ++i) {
        const Lead& lead = *rivals[i];
        const bool is_linked = exceeds(panel_, candidate, lead.dosage, agreements[i], r_threshold_);
        const SetBits lost = lead.sets & sets & -SetBits{is_linked};
        sets ^= lost;
        linked = lost != 0 ? lead.row : linked;
      }
    }
    return linked == no_variant ? no_variant : variants_[linked];
  }

  // The first and the one after the last.
  [[nodiscard]] std::pair<int, int> leads_on(Chromosome chromosome) const {
    const auto chromosome_of = [](const Lead& lead) { return lead.dosage.chromosome; };
    if (leads_.empty() ||
        (chromosome_of(leads_.front()) == chromosome && chromosome_of(leads_.back()) == chromosome))
      return {0, kept()};
    return {std::ranges::lower_bound(leads_, chromosome, {}, chromosome_of) - leads_.begin(),
            std::ranges::upper_bound(leads_, chromosome, {}, chromosome_of) - leads_.begin()};
  }

  const Panel& panel_;
  double r_threshold_;
  std::span<std::atomic<std::uint64_t>> last_linked_;
  std::span<const VariantIndex> variants_;
  std::vector<SetBits> membership_;
  Variants linked_;                // by row, as in `last_linked_`
  std::vector<int> leads_before_;  // the middle of each block of rows
  popcount::MaskBytes homozygotes_;
  pairwise::AlignedRows rows_;
  std::vector<Lead> leads_;  // in ascending order
  std::array<std::pair<VariantIndex, SetBits>, 1024> recent_{};
};

}  // namespace

Pruner::Pruner(const Panel& panel, double r2_threshold)
    : panel_(panel), r_threshold_(pairwise::threshold_of(r2_threshold)) {}

std::vector<Survivor> Pruner::prune(std::span<const VariantIndex> variants,
                                    std::span<const std::uint32_t> ranked,
                                    std::vector<SetBits> membership, PruningLimits limits) const {
  std::call_once(first_use_,
                 [this] { last_linked_ = decltype(last_linked_)(remembered_variants); });
  Pruning pruning(panel_, r_threshold_, last_linked_, variants, std::move(membership));
  // The rows that look undecided are listed a few at a time, so that the others cost no branch.
  constexpr std::size_t batch = 32;
  for (std::size_t next = 0; next < ranked.size();) {
    std::array<std::size_t, batch> ranks{};
    std::size_t count = 0;
    for (; count < batch && next < ranked.size(); ++next) {
      ranks[count] = next;
      count += static_cast<std::size_t>(pruning.undecided(ranked[next]) != 0);
    }
    for (std::size_t i = 0; i < count; ++i) panel_.prefetch_description(variants[ranked[ranks[i]]]);
    if (count > 1) panel_.prefetch(variants[ranked[ranks[1]]]);
    for (std::size_t i = 0; i < count; ++i) {
      if (i + 2 < count) panel_.prefetch(variants[ranked[ranks[i + 2]]]);
      pruning.decide(ranked[ranks[i]], ranks[i] < limits.settled);
      if (pruning.kept() == limits.most) return pruning.survivors();
    }
  }
  return pruning.survivors();
}

}  // namespace mediant
