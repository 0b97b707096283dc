#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <tuple>

#include "io/besd_writer.hpp"
#include "io/error.hpp"
#include "io/qtl_text.hpp"
#include "support/text_study.hpp"

namespace mediant::testing {
namespace {

using StoredEffects = std::vector<std::tuple<std::string, std::string, float, float>>;

StoredEffects effects_in(const QtlSource& source) {
  StoredEffects effects;
  for (std::size_t i = 0; i < source.features.size(); ++i) {
    for (const auto& [variant, beta, se] : source.read(i))
      effects.emplace_back(source.features[i].id, source.variants[variant].id, beta, se);
  }
  std::ranges::sort(effects);
  return effects;
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// Three variants and three features, of which the second has no association.
std::string write_besd(const std::string& bytes) {
  write_file("x.esi", "1 a 0 10 A C 0.1\n1 b 0 20 A C NA\nX c 0 30 A C\n");
  write_file("x.epi", "1 p 0 10 P +\n1 q 0 20 Q +\n1 r 0 30 R -\n");
  return write_file("x.besd", bytes);
}

std::string besd_header(std::int32_t tag) {
  std::vector<std::int32_t> header = {tag, 500, 3, 3};
  header.resize(16, -9);
  return bytes_of(header);
}

using Words = std::vector<std::uint32_t>;
using LongWords = std::vector<std::uint64_t>;
using Floats = std::vector<float>;
const std::string sparse_rows = bytes_of(Words{2, 0, 2, 0, 1, 1});
const std::string sparse_values = bytes_of(Floats{3, 0, 0.3F, 0.1F, -2, 0.2F});
const std::string sparse_body =
    bytes_of(LongWords{6, 0, 2, 4, 4, 4, 5, 6}) + sparse_rows + sparse_values;

TEST(Besd, AllSixVariantsReadAlike) {
  const Workspace workspace;
  const std::string dense =
      bytes_of(Floats{0, -9, 3, 0.1F, -9, 0.3F, 7, 7, 7, -9, -9, -9, 0, -2, 0, -9, 0.2F, -9});
  const StoredEffects expected = {{"p", "a", 0, 0.1F}, {"p", "c", 3, 0.3F}, {"r", "b", -2, 0.2F}};
  for (const std::string& bytes : {
           besd_header(3) + sparse_body,
           besd_header(5) + dense,
           bytes_of(Floats{3}) + sparse_body,
           bytes_of(Words{0}) + dense,
           bytes_of(Floats{2}) + bytes_of(LongWords{6}) + bytes_of(Words{0, 2, 4, 4, 4, 5, 6}) +
               sparse_rows + sparse_values,
           bytes_of(Floats{1, 6, 0, 2, 4, 4, 4, 5, 6, 2, 0, 2, 0, 1, 1}) + sparse_values,
       }) {
    EXPECT_EQ(effects_in(*open_besd(write_besd(bytes))), expected);
    EXPECT_THROW(open_besd(write_besd(bytes.substr(0, bytes.size() - 4))), InputError);
    EXPECT_THROW(open_besd(write_besd(bytes + "more")), InputError);
  }
}

TEST(Besd, DamageInsideTheFileIsRefused) {
  const Workspace workspace;
  for (const std::string& bytes : {
           besd_header(7) + sparse_body,
           besd_header(3) + bytes_of(LongWords{6, 0, 2, 4, 9, 4, 5, 6}) + sparse_rows +
               sparse_values,
           besd_header(3) + bytes_of(LongWords{6, 0, 1, 4, 4, 4, 5, 6}) + sparse_rows +
               sparse_values,
           besd_header(3) + bytes_of(LongWords{6, 0, 2, 4, 4, 4, 5, 6}) +
               bytes_of(Words{2, 3, 2, 3, 1, 1}) + sparse_values,
       }) {
    EXPECT_THROW(effects_in(*open_besd(write_besd(bytes))), InputError);
  }
}

TEST(Besd, WhatIsWrittenIsReadBack) {
  const Workspace workspace;
  using Cell = std::tuple<std::uint8_t, float, std::uint16_t>;
  EXPECT_TRUE(rc::check([](const std::vector<std::vector<Cell>>& features) {
    RC_PRE(!features.empty());
    OutputFiles outputs;
    BesdWriter writer(outputs, "x", 1234);
    for (std::uint32_t v = 0; v < 256; ++v)
      writer.add_variant({std::to_string(v), {1, v + 1}, "A", "C"}, v / 256.0);
    StoredEffects expected;
    for (std::size_t i = 0; i < features.size(); ++i) {
      std::vector<Association> associations;
      for (const auto& [variant, beta, size] : features[i]) {
        associations.push_back({variant, beta, 1 / std::sqrt(1.0F + static_cast<float>(size))});
        expected.emplace_back(std::to_string(i), std::to_string(variant), beta,
                              associations.back().se);
      }
      writer.add_feature({std::to_string(i), "", {1, 5}}, associations);
    }
    writer.finish();
    outputs.commit();
    const auto source = open_besd("x");
    std::ranges::sort(expected);
    RC_ASSERT(effects_in(*source) == expected);
    RC_ASSERT(source->sample_size == 1234.0 && source->frequencies[64] == 0.25F);
  }));
}

TEST(QtlText, RowsThatOverflowMemoryReadAsThoseThatFit) {
  const Workspace workspace;
  write_file("qtl.txt", as_plain_table(scrambled(study_rows("mqtl"), 1)));
  const auto read_with = [](std::size_t rows_in_memory) {
    Log log(true);
    SummaryTable table("qtl.txt", {}, nullptr, log);
    QtlTextReader reader({"scratch", false, rows_in_memory});
    reader.add(table);
    return effects_in(*reader.finish());
  };
  const StoredEffects expected = read_with(1 << 20);
  EXPECT_EQ(expected.size(), study_rows("mqtl").size());
  EXPECT_EQ(read_with(97), expected);
  EXPECT_EQ(read_with(expected.size()), expected);
}

}  // namespace
}  // namespace mediant::testing
