#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace mediant {

// Opens a local file or a pipe for reading and returns its descriptor. Every reader goes through
// here, so that htslib never takes a name for a URL.
int open_input(const std::string& path);

// Fails as open_input() would on a file that is not there, but leaves a pipe untouched.
void require_readable(const std::string& path);

// While it lives, open_input() tells it of each file, on whichever thread opens that. There is one
// at a time.
class InputWatch {
 public:
  explicit InputWatch(std::function<void(const std::string& path, int descriptor)> see);
  InputWatch(const InputWatch&) = delete;
  InputWatch& operator=(const InputWatch&) = delete;
  ~InputWatch();
};

// A binary file mapped into memory, followed by a page of zeros.
struct MappedFile {
  explicit MappedFile(const std::string& path) : MappedFile(open_input(path), path) {}
  // Takes over the descriptor.
  MappedFile(int descriptor, const std::string& path);

  // Gives back the pages read so far. They come in again if they are touched.
  void release() const;
  // For a file that is read in long stretches, which then cost next to nothing to map.
  void prefer_huge_pages() const;
  // With more bytes than this, scattered reads would keep gigabytes in memory.
  static constexpr std::size_t most_on_huge_pages = std::size_t{1} << 30;

  std::shared_ptr<const std::uint8_t> bytes;
  std::size_t size = 0;
};

}  // namespace mediant
