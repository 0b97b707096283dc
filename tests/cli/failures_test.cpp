#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <map>

#include "cli/command_line.hpp"
#include "support/text_study.hpp"

// However a run ends, earlier results stay as they were.
namespace mediant::testing {
namespace {

struct EarlierResults : ::testing::Test {
  EarlierResults() {
    EXPECT_EQ(run_mediant(whole_mediation() + "--threads 1 --out run/a").status, 0);
    before = contents();
  }

  static std::map<std::string, std::string> contents() {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator("run"))
      files[entry.path()] = read_file(entry.path());
    return files;
  }

  Workspace workspace;
  std::map<std::string, std::string> before;
  std::string rerun = whole_mediation() + "--threads 1 --r2 0.2 --quiet --out run/a";
};

// A limit on the size of files fails a write just as a full disk does.
TEST_F(EarlierResults, SurviveAFullDisk) {
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit limit{};
  ::getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit unlimited = limit;
  for (const rlim_t bytes : {2000, 30'000, 100'000}) {
    limit.rlim_cur = bytes;
    ::setrlimit(RLIMIT_FSIZE, &limit);
    const CommandResult result = run_mediant(rerun);
    ::setrlimit(RLIMIT_FSIZE, &unlimited);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.messages, ::testing::HasSubstr("cannot write run/a."));
    EXPECT_TRUE(contents() == before);
  }
}

TEST_F(EarlierResults, SurviveAFolderThatCannotBeWritten) {
  ::chmod(".", 0755);
  ::chmod("run", 0555);
  const auto as_another_user = [this] {
    if (::geteuid() == 0 && ::setuid(65534) != 0) std::_Exit(9);  // root writes anywhere
    std::_Exit(run_command_line(absl::StrSplit(rerun, ' ', absl::SkipEmpty())));
  };
  EXPECT_EXIT(as_another_user(), ::testing::ExitedWithCode(2), "cannot write run/a.log");
  ::chmod("run", 0755);
  EXPECT_TRUE(contents() == before);
}

TEST_F(EarlierResults, SurviveAKillInMidRun) {
  // The kernel kills the process as it writes past the limit.
  const auto killed_while_writing = [this] {
    const rlimit small{30'000, 30'000};
    const rlimit none{0, 0};
    ::setrlimit(RLIMIT_FSIZE, &small);
    ::setrlimit(RLIMIT_CORE, &none);
    std::signal(SIGXFSZ, SIG_DFL);
    run_command_line(absl::StrSplit(rerun, ' ', absl::SkipEmpty()));
  };
  EXPECT_EXIT(killed_while_writing(), ::testing::KilledBySignal(SIGXFSZ), "");
  auto after = contents();
  std::erase_if(after, [](const auto& file) { return file.first.ends_with(".partial"); });
  EXPECT_TRUE(after == before);
}

TEST_F(EarlierResults, SurviveBadInput) {
  EXPECT_EQ(run_mediant(rerun + " --extract-exposure " + write_file("none", "nobody\n")).status, 2);
  EXPECT_TRUE(contents() == before);
}

TEST(CommandLine, UsageErrorsExitWithTwo) {
  const Workspace workspace;
  for (const std::string& arguments :
       {std::string(), std::string("nonsense"), "mr --out o " + by_mqtl() + on_trait(),
        with_panel("mr") + by_mqtl() + "--out o", whole_mediation() + "--out o --threads 0",
        whole_mediation() + "--out o --p-total 2", whole_mediation() + "--out folder/"}) {
    EXPECT_EQ(run_mediant(arguments).status, 2) << arguments;
  }
}

TEST(CommandLine, HelpGivesDefaultsAndAnExample) {
  for (const std::string command : {"mediate", "mr", "pool", "determinants", "convert", "smut"}) {
    ::testing::internal::CaptureStdout();
    EXPECT_EQ(run_mediant(command + " --help").status, 0);
    const std::string help = ::testing::internal::GetCapturedStdout();
    EXPECT_THAT(help, ::testing::HasSubstr("Example:\n  mediant " + command));
    EXPECT_THAT(help, ::testing::ContainsRegex("--threads[^\n]*=[0-9]"));
  }
}

}  // namespace
}  // namespace mediant::testing
