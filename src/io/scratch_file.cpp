#include "io/scratch_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "io/output_files.hpp"

namespace mediant {

ScratchFile::ScratchFile(const std::string& output_prefix)
    : path_(output_prefix + ".scratch.XXXXXX"), descriptor_(::mkstemp(path_.data())) {
  if (descriptor_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
  }
  ::unlink(path_.c_str());
}

ScratchFile::~ScratchFile() {
  ::close(descriptor_);
}

MappedFile ScratchFile::map() const {
  return {::dup(descriptor_), path_};
}

void ScratchFile::append_bytes(std::span<const std::byte> bytes) {
  write_all(descriptor_, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}, path_);
  size_ += bytes.size();
}

void ScratchFile::read_bytes(std::size_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count <= 0) throw std::system_error(errno, std::generic_category(), "cannot read " + path_);
    bytes = bytes.subspan(static_cast<std::size_t>(count));
    offset += static_cast<std::size_t>(count);
  }
}

}  // namespace mediant
