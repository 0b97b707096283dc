#include "io/log.hpp"

#include <gtest/gtest.h>

namespace mediant::testing {
namespace {

TEST(Log, ABranchSpeaksOnlyOnceItIsFollowed) {
  Log log(false);
  const auto first = log.branch();
  const auto second = log.branch();
  ::testing::internal::CaptureStderr();
  second->note("c");
  second->detail("d");
  first->note("a");
  log.follow(*first);
  first->note("b");
  EXPECT_TRUE(first->shows_progress());
  EXPECT_FALSE(second->shows_progress());
  EXPECT_EQ(log.text(), "a\nb\n");
  log.follow(*second);
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "a\nb\nc\n");
  EXPECT_EQ(log.text(), "a\nb\nc\nd\n");
}

}  // namespace
}  // namespace mediant::testing
