#pragma once

#include <gtest/gtest.h>

#include "support/text_study.hpp"

// The stored mQTLs against the first trait, written out in some way.
namespace mediant::testing {

inline const std::string ma_header = "SNP A1 A2 freq b se p N";
inline const std::string ma_pattern = "{id} {ea} {oa} {f} {beta} {se} {p} {n}";

inline std::string against(const std::string& gwas_text) {
  return by_mqtl() + "--outcome " + write_file("trait1.txt", gwas_text);
}

inline void expect_clean_result(const std::string& gwas_text) {
  SCOPED_TRACE(gwas_text.substr(0, 200));
  expect_same_rows(mr_estimates(against(gwas_text)), mr_estimates(by_mqtl() + on_trait()), 1e-5);
}

}  // namespace mediant::testing
