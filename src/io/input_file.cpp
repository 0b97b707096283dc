#include "io/input_file.hpp"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "io/error.hpp"

namespace mediant {
namespace {

std::function<void(const std::string&, int)> input_watcher;

[[noreturn]] void fail_to_open(const std::string& path) {
  throw InputError("{}: cannot open: {}", path, std::strerror(errno));
}

}  // namespace

InputWatch::InputWatch(std::function<void(const std::string& path, int descriptor)> see) {
  input_watcher = std::move(see);
}

InputWatch::~InputWatch() {
  input_watcher = nullptr;
}

void require_readable(const std::string& path) {
  if (::access(path.c_str(), R_OK) != 0) fail_to_open(path);
}

int open_input(const std::string& path) {
  std::error_code unreadable;
  if (std::filesystem::is_directory(path, unreadable)) {
    throw InputError("{}: expected a file, found a directory", path);
  }
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_open(path);
  absl::Cleanup close_on_error = [descriptor] { ::close(descriptor); };
  if (input_watcher) input_watcher(path, descriptor);
  std::move(close_on_error).Cancel();
  return descriptor;
}

MappedFile::MappedFile(int descriptor, const std::string& path) {
  const absl::Cleanup close_file = [descriptor] { ::close(descriptor); };
  const off_t length = ::lseek(descriptor, 0, SEEK_END);
  if (length < 0) throw InputError("{}: expected a regular file, found a pipe", path);
  if (length == 0) throw InputError("{}: the file is empty", path);
  size = static_cast<std::size_t>(length);

  // The kernel starts a mapping on a huge page if its length is a whole number of them.
  constexpr std::size_t huge_page = 2 << 20;
  const std::size_t reserved = size < most_on_huge_pages
                                   ? (size / huge_page + 2) * huge_page
                                   : size + static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  void* start = ::mmap(nullptr, reserved, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::system_error(errno, std::generic_category(), path);
  bytes = {static_cast<const std::uint8_t*>(start),
           [start, reserved](const std::uint8_t*) { ::munmap(start, reserved); }};
  if (::mmap(start, size, PROT_READ, MAP_SHARED | MAP_FIXED, descriptor, 0) == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), path);
  }
}

void MappedFile::prefer_huge_pages() const {
  ::madvise(const_cast<std::uint8_t*>(bytes.get()), size, MADV_HUGEPAGE);
}

void MappedFile::release() const {
  ::madvise(const_cast<std::uint8_t*>(bytes.get()), size, MADV_DONTNEED);
}

}  // namespace mediant
