#include "io/output_files.hpp"

#include <fcntl.h>
#include <htslib/bgzf.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>

#include "io/error.hpp"

namespace mediant {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t buffer_bytes = std::size_t{4} * BGZF_BLOCK_SIZE;

void refuse_replacing(const std::string& input, const std::string& output) {
  std::error_code absent;
  if (fs::equivalent(output, input, absent)) {
    throw InputError("{} is an input and would be overwritten; choose another --out", input);
  }
}

}  // namespace

void write_all(int descriptor, std::string_view bytes, const std::string& path) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)), temporary_path_(fmt::format("{}.{}.partial", path_, ::getpid())) {
  // Without a name, the file leaves nothing behind when the run is killed. NFS cannot do that.
  const fs::path folder = fs::absolute(path_).parent_path();
  if (::access("/proc/self/fd", X_OK) == 0) {  // through which it gets its name
    descriptor_ = ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  }
  nameless_ = descriptor_ >= 0;
  if (!nameless_)
    descriptor_ = ::open(temporary_path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor_ < 0)
    throw InputError("cannot write {}: {}; choose another --out", path_, std::strerror(errno));
}

OutputFile::~OutputFile() {
  ::close(descriptor_);
  ::unlink(temporary_path_.c_str());
}

void OutputFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.size() >= buffer_bytes && !compressed()) {  // too much to be worth a copy
    flush();
    return write_all(descriptor_, bytes, path_);
  }
  pending_ += bytes;
  if (pending_.size() >= buffer_bytes) flush();
}

void OutputFile::flush() {
  EncodedBytes encoded = encode(std::move(pending_));
  write_all(descriptor_, encoded.bytes, path_);
  pending_ = std::move(encoded.bytes);
  pending_.clear();
}

EncodedBytes OutputFile::encode(std::string bytes) const {
  if (!compressed()) return {std::move(bytes)};
  EncodedBytes encoded;
  std::string block(BGZF_MAX_BLOCK_SIZE, '\0');
  for (std::size_t at = 0; at < bytes.size(); at += BGZF_BLOCK_SIZE) {
    const std::size_t count = std::min<std::size_t>(BGZF_BLOCK_SIZE, bytes.size() - at);
    std::size_t size = block.size();
    if (bgzf_compress(block.data(), &size, &bytes[at], count, 1) != 0) fail();
    encoded.bytes.append(block, 0, size);
  }
  return encoded;
}

void OutputFile::write(const EncodedBytes& encoded) {
  if (!compressed()) return write(encoded.bytes);
  flush();
  write_all(descriptor_, encoded.bytes, path_);
}

std::string OutputFile::seal() {
  finish();
  return nameless_ ? fmt::format("/proc/self/fd/{}", descriptor_) : temporary_path_;
}

void OutputFile::finish() {
  if (std::exchange(finished_, true)) return;
  flush();
  if (compressed()) {  // bgzip ends a file with an empty block
    std::string block(BGZF_MAX_BLOCK_SIZE, '\0');
    std::size_t size = block.size();
    if (bgzf_compress(block.data(), &size, "", 0, 1) != 0) fail();
    write_all(descriptor_, {block.data(), size}, path_);
  }
  // Only starts the writing, so that the files of a run go to the disk together.
  ::sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
}

void OutputFile::link() {
  if (::fdatasync(descriptor_) != 0) fail();
  const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
  if (nameless_ &&
      ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_path_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    fail();
}

OutputFile& OutputFiles::open(const std::string& path) {
  std::error_code reported_on_opening;
  fs::create_directories(fs::path(path).parent_path(), reported_on_opening);
  if (fs::is_directory(path, reported_on_opening)) {
    throw InputError("cannot write {}: it is a directory; choose another --out", path);
  }
  for (const std::string& input : inputs_) refuse_replacing(input, path);
  return files_.emplace_back(path);
}

void OutputFiles::protect(const std::string& input) {
  std::error_code absent;
  if (!fs::exists(input, absent)) return;
  inputs_.push_back(input);
  for (const OutputFile& file : files_) refuse_replacing(input, file.path());
}

void OutputFiles::commit() {
  for (OutputFile& file : files_) file.finish();
  for (OutputFile& file : files_) file.link();
  for (const OutputFile& file : files_) fs::rename(file.temporary_path_, file.path());
  files_.clear();
}

}  // namespace mediant
