#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/layouts.hpp"

namespace mediant {

// The first column that has one of the spellings, which are written as in a Layout.
std::optional<std::size_t> find_spelling(std::span<const std::string> header,
                                         std::string_view spellings);

// Which column of a table has each role.
class ColumnMap {
 public:
  // Takes the first layout whose signature is in the header. `overrides` are the user's role=column
  // entries; they apply only if the header has every column that they name.
  ColumnMap(std::span<const std::string> header, std::span<const Layout> layouts,
            std::span<const std::string> overrides);

  [[nodiscard]] const Layout& layout() const { return *layout_; }
  // Whether the overrides apply, and whether they then give a column another meaning.
  [[nodiscard]] bool overridden() const { return overridden_; }
  [[nodiscard]] bool changed() const { return changed_; }
  // A second column of IDs, as where rsIDs have been joined to a table, if no key takes its place.
  [[nodiscard]] std::optional<std::size_t> spare_id() const { return spare_id_; }
  void leave_out(Role role) { column(role) = no_column; }
  [[nodiscard]] bool has(Role role) const { return (*this)[role] != no_column; }
  [[nodiscard]] std::size_t operator[](Role role) const {
    return columns_[static_cast<std::size_t>(role)];
  }

  // "id=SNP effect_allele=A1 ...", for the log.
  [[nodiscard]] std::string describe(std::span<const std::string> header) const;

 private:
  static constexpr std::size_t no_column = ~std::size_t{0};

  void assign(std::span<const std::string> header, std::string_view mapping);
  void override_with(std::span<const std::string> header, std::span<const std::string> entries);
  std::size_t& column(Role role) { return columns_[static_cast<std::size_t>(role)]; }

  const Layout* layout_;
  std::array<std::size_t, role_names.size()> columns_{};
  std::optional<std::size_t> spare_id_;
  bool overridden_ = false;
  bool changed_ = false;
};

}  // namespace mediant
