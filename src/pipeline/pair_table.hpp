#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/log.hpp"

namespace mediant {

// Result tables read back as text, to which the user's annotation can be joined.
class PairTable {
 public:
  struct Entry : std::map<std::string, std::string, std::less<>> {
    // Empty, or NaN, if the column is absent or its value missing.
    [[nodiscard]] std::string text(std::string_view column) const;
    [[nodiscard]] double number(std::string_view column) const;
    // As text(), where the annotation's column of that name comes first.
    [[nodiscard]] std::string group(const std::string& column) const;

    // Apart, so that a note called `status` changes no estimate.
    std::map<std::string, std::string> notes;
  };

  // Rows that agree in all of `keys` are an error, as is a table that lacks one of the columns
  // `numbers` or has other text there.
  PairTable(std::span<const std::string> paths, const std::vector<std::string>& keys,
            const std::vector<std::string>& numbers, bool (*wanted)(const Entry&) = nullptr);

  // Notes the `wanted` columns of a table that is keyed by exposure, outcome or mediator, or
  // several of them. Where it has no column of those names, its `name` column or its first is the
  // key. Returns the keys by which it was joined.
  std::vector<std::string> annotate(const std::string& path, std::span<const std::string> wanted,
                                    Log& log);

  void rename(const std::string& from, const std::string& to);

  // The table's own spelling of a column that the user names.
  [[nodiscard]] std::string column(const std::string& name) const;

  std::vector<Entry> entries;

 private:
  std::vector<std::string> columns_;
};

}  // namespace mediant
