#include "io/column_map.hpp"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>

#include "io/error.hpp"
#include "io/table_header.hpp"

namespace mediant {
namespace {

std::vector<std::string_view> parts_of(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
  }
  return parts;
}

// "role=column" as its two halves.
std::pair<Role, std::string_view> parse_entry(std::string_view entry) {
  const std::size_t equals = entry.find('=');
  const auto* name = std::ranges::find(role_names, entry.substr(0, equals));
  if (equals == std::string_view::npos || name == role_names.end()) {
    throw InputError("--columns {}: expected ROLE=COLUMN, where ROLE is one of {}", entry,
                     fmt::join(role_names, ", "));
  }
  return {static_cast<Role>(name - role_names.begin()), entry.substr(equals + 1)};
}

}  // namespace

std::optional<std::size_t> find_spelling(std::span<const std::string> header,
                                         std::string_view spellings) {
  for (std::string_view spelling : parts_of(spellings, '|')) {
    const bool open_ended = spelling.ends_with('*');
    if (open_ended) spelling.remove_suffix(1);
    spelling = bare_name(spelling);
    for (std::size_t i = 0; i < header.size(); ++i) {
      const std::string_view name =
          bare_name(header[i]).substr(0, open_ended ? spelling.size() : std::string_view::npos);
      if (name.size() == spelling.size() &&
          absl::EqualsIgnoreCase({name.data(), name.size()}, {spelling.data(), spelling.size()}))
        return i;
    }
  }
  return std::nullopt;
}

ColumnMap::ColumnMap(std::span<const std::string> header, std::span<const Layout> layouts,
                     std::span<const std::string> overrides)
    : layout_(&*std::ranges::find_if(layouts, [header](const Layout& layout) {
        return std::ranges::all_of(parts_of(layout.signature, ' '), [header](auto spellings) {
          return find_spelling(header, spellings).has_value();
        });
      })) {
  columns_.fill(no_column);
  assign(header, common_spellings());
  assign(header, layout_->mapping);
  override_with(header, overrides);
  spare_id_ = find_spelling(header, "markername|markerid|marker|snpid|snp_id|snp");
  if (has(Role::key) || !has(Role::id) ||
      (spare_id_ && std::ranges::count(columns_, *spare_id_) > 0))
    spare_id_.reset();
}

void ColumnMap::assign(std::span<const std::string> header, std::string_view mapping) {
  for (const std::string_view entry : parts_of(mapping, ' ')) {
    const auto [role, spellings] = parse_entry(entry);
    column(role) = find_spelling(header, spellings).value_or(no_column);
  }
}

void ColumnMap::override_with(std::span<const std::string> header,
                              std::span<const std::string> entries) {
  std::vector<std::pair<Role, std::size_t>> chosen;
  for (const std::string& entry : entries) {
    const auto [role, name] = parse_entry(entry);
    const auto exact = std::ranges::find(header, name);
    const auto found = exact != header.end() ? static_cast<std::size_t>(exact - header.begin())
                                             : find_spelling(header, name);
    if (!found && name != "none") return;
    chosen.emplace_back(role, found.value_or(no_column));
  }
  overridden_ = !chosen.empty();
  changed_ = std::ranges::any_of(chosen, [this](auto entry) {
    return entry.second != no_column && entry.second != column(entry.first);
  });

  // A column that the user names loses the role it was guessed to have, and displaces the roles
  // that would be preferred to its own.
  using Rivals = std::initializer_list<Role>;
  for (const auto& [role, index] : chosen) {
    if (index == no_column) continue;
    if (role == Role::effect_allele && index == column(Role::other_allele)) {
      column(Role::other_allele) = column(Role::effect_allele);
    }
    if (index != column(Role::ref) && index != column(Role::alt)) {
      std::ranges::replace(columns_, index, no_column);
    }
    for (const Rivals rivals : {Rivals{Role::beta, Role::odds_ratio, Role::z},
                                Rivals{Role::cases, Role::n_effective, Role::n}}) {
      const auto* own = std::ranges::find(rivals, role);
      if (own != rivals.end())
        std::for_each(rivals.begin(), own, [this](Role r) { column(r) = no_column; });
    }
  }
  for (const auto& [role, index] : chosen) column(role) = index;
}

std::string ColumnMap::describe(std::span<const std::string> header) const {
  std::vector<std::string> entries;
  for (std::size_t role = 0; role < columns_.size(); ++role) {
    if (columns_[role] == no_column) continue;
    entries.push_back(fmt::format("{}={}", role_names[role], header[columns_[role]]));
  }
  return fmt::to_string(fmt::join(entries, " "));
}

}  // namespace mediant
