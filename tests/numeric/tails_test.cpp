#include "numeric/tails.hpp"

#include <gtest/gtest.h>

#include <utility>
#include <vector>

namespace mediant {
namespace {

// log(2) + scipy.special.log_ndtr(-z), on both sides of the switch to the continued fraction.
const std::vector<std::pair<double, double>> stored_normal_tails = {
    {1.96, -2.995816471169693}, {10, -52.53813796995253}, {35.7, -641.0467251358305},
    {35.9, -648.2123030583393}, {39, -764.3900093838178}, {200, -20005.52413371763},
};

TEST(Tails, NormalMatchesStoredValuesFarBeyondUnderflow) {
  for (const auto& [z, log_p] : stored_normal_tails) {
    EXPECT_NEAR(two_sided_normal(-z).log, log_p, 1e-10) << z;
    EXPECT_NEAR(chi_squared_tail(z * z, 1).log, log_p, 1e-10) << z;
    EXPECT_NEAR(two_sided_quantile({log_p}), z, 1e-10) << z;
  }
}

TEST(Tails, ChiSquaredMatchesItsClosedFormAtFourDegreesOfFreedom) {
  for (const double q : {0.1, 5.0, 1200.0, 1400.0, 1e5}) {
    EXPECT_NEAR(chi_squared_tail(q, 4).log, std::log1p(q / 2) - q / 2, 1e-10) << q;
  }
}

TEST(Tails, UndefinedStatisticsGiveMissing) {
  EXPECT_TRUE(std::isnan(two_sided_normal(missing).log));
  EXPECT_TRUE(std::isnan(chi_squared_tail(1, 0).log));
  EXPECT_FALSE(PValue().below(0.5));
}

}  // namespace
}  // namespace mediant
