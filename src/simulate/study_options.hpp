#pragma once

#include <cmath>
#include <cstdint>

#include "numeric/random.hpp"

namespace mediant::simulate {

// What a study draws numbers for. Each has random streams of its own.
enum class Purpose : std::uint32_t {
  genealogy,
  alleles,
  lost_calls,
  features,
  trait_effects,
  mqtl,
  eqtl,
  gwas_noise,
  gwas_coverage,
  cohort_effects,
  cohort_people,
};

struct StudyOptions {
  std::uint64_t seed = 1;

  double mb = 4;  // of each chromosome
  std::uint32_t chromosomes = 1;
  double density = 2800;  // variants per Mb
  double probes_per_mb = 60;
  double genes_per_mb = 7;
  std::uint32_t traits = 3;

  double mp = 0.35;
  double background = 0.001;  // SD of the direct effects of variants on a trait

  std::uint32_t panel = 3781;
  std::uint32_t population = 8000;
  std::int32_t mqtl_n = 30'000;
  std::int32_t eqtl_n = 31'684;
  std::int32_t gwas_n = 340'000;

  double p_mqtl = 1e-5;  // weaker mQTLs are not reported
  double swap = 0.05;
  double absent = 0.02;
  double palindromic = 0;
  double missing_genotypes = 0.001;

  std::uint32_t cohort = 1000;
  std::uint32_t cohort_mediators = 3;
  double cohort_theta = 0.3;
  double cohort_direct = 0.02;  // variance of the linear predictor from one gene's variants

  bool gzip = false;

  [[nodiscard]] std::uint32_t chromosome_length() const {
    return static_cast<std::uint32_t>(std::llround(mb * 1e6));
  }
  [[nodiscard]] RandomStream stream(Purpose purpose, std::uint32_t place = 0,
                                    std::uint32_t item = 0) const {
    return RandomStream(seed, {static_cast<std::uint32_t>(purpose), place, item});
  }
};

}  // namespace mediant::simulate
