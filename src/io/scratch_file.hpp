#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "io/input_file.hpp"

namespace mediant {

// Binary data too large for memory, in a file without a name, which therefore goes away however
// the process ends. It lies beside the outputs, since /tmp is small on most clusters.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& output_prefix);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  template <class T>
  void append(std::span<T> values) {
    append_bytes(std::as_bytes(values));
  }
  // Fills `values` from the given byte offset. Any thread may call this.
  template <class T>
  void read(std::size_t offset, std::span<T> values) const {
    read_bytes(offset, std::as_writable_bytes(values));
  }

  // What has been written so far. The mapping outlives this object.
  [[nodiscard]] MappedFile map() const;

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  void append_bytes(std::span<const std::byte> bytes);
  void read_bytes(std::size_t offset, std::span<std::byte> bytes) const;

  std::string path_;
  int descriptor_;
  std::size_t size_ = 0;
};

}  // namespace mediant
