#include "io/besd_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace mediant {
namespace {

// SMR splits these files at any space.
std::string one_word(std::string_view text) {
  std::string word(text.empty() ? "NA" : text);
  std::ranges::replace_if(
      word, [](char c) { return c == ' ' || c == '\t'; }, '_');
  return word;
}

}  // namespace

BesdWriter::BesdWriter(OutputFiles& outputs, const std::string& prefix, std::int32_t sample_size)
    : besd_(outputs.open(prefix + ".besd")),
      esi_(outputs.open(prefix + ".esi")),
      epi_(outputs.open(prefix + ".epi")),
      sample_size_(sample_size),
      associations_(prefix) {}

VariantIndex BesdWriter::add_variant(const Variant& variant, double effect_allele_frequency) {
  esi_.write(fmt::format(FMT_COMPILE("{}\t{}\t0\t{}\t{}\t{}\t{}\n"), variant.locus.chromosome,
                         one_word(variant.id), variant.locus.position,
                         one_word(variant.effect_allele), one_word(variant.other_allele),
                         std::isnan(effect_allele_frequency)
                             ? "NA"
                             : fmt::to_string(static_cast<float>(effect_allele_frequency))));
  return variants_++;
}

void BesdWriter::add_feature(const Feature& feature, std::span<const Association> associations) {
  epi_.write(fmt::format("{}\t{}\t0\t{}\t{}\tNA\n", feature.locus.chromosome, one_word(feature.id),
                         feature.locus.position, one_word(feature.name)));
  associations_.append(associations);
  for (int half = 0; half < 2; ++half) offsets_.push_back(offsets_.back() + associations.size());
}

template <class Value>
void BesdWriter::write_each_feature(Value Association::*first, Value Association::*second) {
  std::vector<Association> associations;
  std::vector<Value> values;
  for (std::size_t at = 0; at + 1 < offsets_.size(); at += 2) {
    associations.resize(offsets_[at + 1] - offsets_[at]);
    associations_.read(offsets_[at] / 2 * sizeof(Association), std::span(associations));
    values.clear();
    for (const auto member : {first, second}) {
      for (const Association& association : associations) values.push_back(association.*member);
    }
    besd_.write_binary(std::span(values));
  }
}

void BesdWriter::finish() {
  std::array<std::int32_t, 16> header{};
  header.fill(-9);
  header[0] = 3;
  header[1] = sample_size_ > 0 ? sample_size_ : -9;
  header[2] = static_cast<std::int32_t>(variants_);
  header[3] = static_cast<std::int32_t>(offsets_.size() / 2);
  besd_.write_binary(std::span<const std::int32_t>(header));
  besd_.write_binary(std::span(offsets_).last(1));
  besd_.write_binary(std::span(offsets_));
  write_each_feature(&Association::variant, &Association::variant);
  write_each_feature(&Association::beta, &Association::se);
}

}  // namespace mediant
