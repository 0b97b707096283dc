#include <htslib/hts_log.h>

#include <algorithm>
#include <cstdint>

#include "targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using mediant::fuzz::Target;
  hts_set_log_level(HTS_LOG_OFF);
  mediant::fuzz::run(*std::ranges::find(mediant::fuzz::targets, FUZZ_TARGET, &Target::name),
                     {reinterpret_cast<const char*>(data), size});
  return 0;
}
