#include "genome/variant.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <tuple>

#include "genome/short_text.hpp"
#include "numeric/search.hpp"

namespace mediant {

namespace {

[[gnu::noinline]] Chromosome parse_chromosome_name(std::string_view name) {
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

}  // namespace

Chromosome parse_chromosome(std::string_view name) {
  if (name.size() == 1 && absl::ascii_isdigit(name[0])) return name[0] - '0';
  if (name.size() == 2 && absl::ascii_isdigit(name[0]) && absl::ascii_isdigit(name[1])) {
    return 10 * (name[0] - '0') + name[1] - '0';
  }
  return parse_chromosome_name(name);
}

Variant parse_positional_id(std::string_view id) {
  Variant variant{.id = id};
  if (id.starts_with("rs")) return variant;
  const auto next_part = [&id] {
    const auto is_gap = [](char c) { return c == ':' || c == '_' || c == '-' || c == '/'; };
    const std::string_view part(id.begin(), std::ranges::find_if(id, is_gap));
    id.remove_prefix(std::min(id.size(), part.size() + 1));
    return part;
  };
  const std::string_view chromosome = next_part();
  const std::string_view position = next_part();
  Locus locus;
  const auto [end, error] = std::from_chars(position.begin(), position.end(), locus.position);
  if (error != std::errc() || end != position.end()) return variant;
  locus.chromosome = parse_chromosome(chromosome);
  if (locus.chromosome > 26) return variant;
  variant.locus = locus;

  const auto is_sequence = [](std::string_view text) {
    return !text.empty() && text.find_first_not_of("ACGTacgt") == std::string_view::npos;
  };
  const std::string_view first = next_part();
  const std::string_view second = next_part();
  if (is_sequence(first) && is_sequence(second)) {
    variant.other_allele = first;
    variant.effect_allele = second;
  }
  return variant;
}

std::vector<std::string_view> parts_of_id(std::string_view id) {
  std::vector<std::string_view> parts;
  if (!may_hold_list(id)) return parts;
  for (const absl::string_view part :
       absl::StrSplit(absl::string_view(id.data(), id.size()), absl::ByAnyChar(";, "))) {
    if (std::ranges::any_of(part, absl::ascii_isdigit))
      parts.emplace_back(part.data(), part.size());
  }
  return parts;
}

void VariantTable::reserve(std::size_t variants) {
  entries_.reserve(variants);
  text_.reserve(14 * variants);  // an rsID and two bases
}

void VariantTable::push_back(const Variant& variant) {
  if (entries_.empty()) {
    reserve(6144);     // a block of text
    text_in_use_ = 0;  // which a move leaves as it was
  }
  const auto& [name, locus, effect, other] = variant;
  const bool is_long = (name.size() | effect.size() | other.size()) >= long_text;
  const std::size_t begin = text_in_use_ + (is_long ? sizeof(Lengths) : 0);
  text_in_use_ = begin + name.size() + effect.size() + other.size();
  if (text_in_use_ > text_.size()) text_.resize(text_in_use_ + 4096);
  // Filled in place: copying an entry built from its fields stalls the processor's store buffer.
  Entry& entry = entries_.emplace_back();
  entry.locus.chromosome = locus.chromosome;
  entry.offset = begin;
  entry.id_length = is_long ? long_text : name.size();
  entry.effect_length = effect.size();
  entry.other_length = other.size();
  char* const id = text_.data() + begin;
  if (is_long) [[unlikely]] {
    const Lengths lengths{name.size(), effect.size(), other.size()};
    std::memcpy(id - sizeof lengths, &lengths, sizeof lengths);
  }
  copy_short(other, copy_short(effect, copy_short(name, id)));
  entry.locus.position = locus.position;  // apart from the chromosome, for the same reason
}

void VariantTable::append(const VariantTable& other) {
  if (other.entries_.empty()) return;
  const std::size_t first = entries_.size();
  const std::size_t shift = first == 0 ? 0 : text_in_use_;
  entries_.insert(entries_.end(), other.entries_.begin(), other.entries_.end());
  for (Entry& entry : std::span(entries_).subspan(first)) entry.offset += shift;
  text_.resize(shift);
  text_.append(other.text_, 0, other.text_in_use_);
  text_in_use_ = text_.size();
}

std::span<char> VariantTable::alleles_of(const Variant& variant) {
  return {text_.data() + (variant.effect_allele.data() - text_.data()),
          variant.effect_allele.size() + variant.other_allele.size()};
}

void VariantTable::swap_alleles(VariantIndex index) {
  const Variant variant = (*this)[index];
  const Lengths swapped{variant.id.size(), variant.other_allele.size(),
                        variant.effect_allele.size()};
  const std::span<char> alleles = alleles_of(variant);
  std::rotate(alleles.begin(), alleles.begin() + std::ssize(variant.effect_allele), alleles.end());
  Entry& entry = entries_[index];
  entry.effect_length = swapped.effect;
  entry.other_length = swapped.other;
  if (entry.id_length == long_text)
    std::memcpy(text_.data() + entry.offset - sizeof swapped, &swapped, sizeof swapped);
}

void VariantTable::capitalise_alleles() {
  for (VariantIndex index = 0; index < size(); ++index) {
    for (char& letter : alleles_of((*this)[index])) letter = absl::ascii_toupper(letter);
  }
}

void VariantTable::reorder(std::span<const VariantIndex> order) {
  std::vector<Entry> entries;
  entries.reserve(order.size());
  for (const VariantIndex index : order) entries.push_back(entries_[index]);
  entries_ = std::move(entries);
}

bool VariantTable::precedes_at_one_locus(VariantIndex a, VariantIndex b) const {
  const auto key = [](const Variant& v) {
    return std::tuple(std::min(v.effect_allele, v.other_allele),
                      std::max(v.effect_allele, v.other_allele), v.id, v.effect_allele);
  };
  return key((*this)[a]) < key((*this)[b]);
}

bool VariantTable::sort_genomically(std::span<VariantIndex> indices) const {
  const auto in_order = [this](VariantIndex a, VariantIndex b) { return precedes(a, b); };
  if (std::ranges::is_sorted(indices, in_order)) return false;
  std::ranges::stable_sort(indices, in_order);
  return true;
}

std::vector<std::pair<std::string_view, VariantIndex>> VariantTable::listed_rs_ids() const {
  std::vector<std::pair<std::string_view, VariantIndex>> parts;
  if (!may_hold_list(text_)) return parts;
  for (VariantIndex index = 0; index < size(); ++index) {
    for (const std::string_view part : parts_of_id((*this)[index].id)) {
      if (is_rs_id(part)) parts.emplace_back(part, index);
    }
  }
  return parts;
}

VariantIndex VariantTable::first_from(Locus locus, VariantIndex from) const {
  const auto found = gallop(entries_.begin() + from, entries_.end(),
                            [locus](const Entry& entry) { return entry.locus < locus; });
  return static_cast<VariantIndex>(found - entries_.begin());
}

}  // namespace mediant
