#include "genome/variant.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <charconv>
#include <functional>

namespace mediant {

Chromosome parse_chromosome(std::string_view name) {
  if (name.size() > 3 && absl::EqualsIgnoreCase({name.data(), 3}, "chr")) name.remove_prefix(3);
  std::uint16_t number = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), number);
  if (error == std::errc() && (end == name.end() || std::string_view(end, name.end()) == ".0")) {
    return number;
  }
  const std::string upper = absl::AsciiStrToUpper({name.data(), name.size()});
  if (upper.empty() || upper == "NA" || upper == ".") return 0;
  if (upper == "X") return 23;
  if (upper == "Y") return 24;
  if (upper == "XY") return 25;
  if (upper == "M" || upper == "MT") return 26;
  return static_cast<Chromosome>(std::hash<std::string>()(upper)) | 1U << 31;
}

void VariantTable::push_back(const Variant& variant) {
  const std::string_view id = variant.id.substr(0, longest_text);
  entries_.push_back({variant.locus, text_.size(), id.size(),
                      static_cast<std::uint32_t>(variant.effect_allele.size()),
                      static_cast<std::uint32_t>(variant.other_allele.size())});
  text_.append(id).append(variant.effect_allele).append(variant.other_allele);
}

void VariantTable::append(const VariantTable& other) {
  const std::size_t first = entries_.size();
  entries_.insert(entries_.end(), other.entries_.begin(), other.entries_.end());
  for (std::size_t i = first; i < entries_.size(); ++i) entries_[i].offset += text_.size();
  text_ += other.text_;
}

}  // namespace mediant
