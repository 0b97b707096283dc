#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/naive_mr.hpp"
#include "support/text_study.hpp"

// A slow, plain twin of the whole method, on the stored study. Frequencies are not compared, so
// the runs that it checks take --diff-freq 1.
namespace mediant::testing::naive {

// A feature or trait, with an effect (or NaN) at every panel variant.
struct Measured {
  std::string id;
  std::uint32_t position = 0;  // 0 for a trait
  mr::Column effects;
};

struct Fit {
  mr::Effect effect;
  Variants instruments;
};

struct MediationFit {
  std::vector<std::string> mediators;  // the top one first
  Fit direct;
  double indirect = missing;  // by the product of coefficients
  double conditional_f = missing;
};

class Twin {
 public:
  Twin();

  [[nodiscard]] std::vector<Measured> measure(const std::string& data_set) const;

  // Nothing if there are fewer than three instruments.
  [[nodiscard]] std::optional<Fit> link(const Measured& x, const Measured& y,
                                        bool steiger_first) const;
  [[nodiscard]] MediationFit mediate(const Measured& x, const std::vector<Measured>& candidates,
                                     const Measured& y) const;

  bool trans_instruments = false;
  bool exclude_top_variant = false;
  double p_mediator = 0.01;
  double mediator_r = 1;
  double mediator_correlation = 0;  // between any two

 private:
  [[nodiscard]] Variants significant(const Measured& feature, const Measured& centre) const;
  [[nodiscard]] Variants pruned_by_z(Variants variants, const Measured& x) const;
  [[nodiscard]] Fit fit(Variants instruments, const Measured& x, const Measured& y,
                        bool without_top) const;
  [[nodiscard]] Variants direct_instruments(const Variants& strong, const Measured& x,
                                            const std::vector<const Measured*>& mediators,
                                            const Measured& y) const;

  Panel panel_;
};

}  // namespace mediant::testing::naive
