#pragma once

#include <cstddef>
#include <memory>
#include <string>

struct BGZF;

namespace mediant {

// Some whole lines of a file, the last one ending in a line break.
struct TextBlock {
  std::string text;
  std::size_t first_line = 1;
};

// A text file or pipe, plain, gzip or bgzip, read a block at a time.
class TextFile {
 public:
  static constexpr std::size_t longest_line = std::size_t{64} << 20;

  explicit TextFile(std::string path);

  // Fills `block` with the next lines. False at the end of the file.
  bool read(TextBlock& block);

  // Of the file as stored: its size (0 for a pipe), and how far it has been read. Any thread may
  // ask.
  [[nodiscard]] std::size_t stored_bytes() const;
  [[nodiscard]] std::size_t bytes_read() const;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::size_t append_bytes(std::string& text);

  std::string path_;
  int descriptor_;
  std::unique_ptr<BGZF, int (*)(BGZF*)> file_;
  std::string unfinished_line_;
  std::size_t next_line_ = 1;
  bool at_start_ = true;
};

}  // namespace mediant
