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

void refuse_replacing(const std::string& input, const std::string& output) {
  std::error_code absent;
  if (fs::equivalent(output, input, absent)) {
    throw InputError("{} is an input and would be overwritten; choose another --out", input);
  }
}

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)), temporary_path_(fmt::format("{}.{}.partial", path_, ::getpid())) {
  const int descriptor =
      ::open(temporary_path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    throw InputError("cannot write {}: {}; choose another --out", path_, std::strerror(errno));
  }
  file_ = bgzf_dopen(descriptor, compressed() ? "w1" : "wu");
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) bgzf_close(file_);
  ::unlink(temporary_path_.c_str());
}

void OutputFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && bgzf_write(file_, bytes.data(), bytes.size()) < 0) fail();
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
  const std::string& bytes = encoded.bytes;
  if (!compressed()) return write(bytes);
  if (bgzf_flush(file_) != 0 || bgzf_raw_write(file_, bytes.data(), bytes.size()) < 0) fail();
}

void OutputFile::close() {
  if (file_ != nullptr && bgzf_close(std::exchange(file_, nullptr)) != 0) fail();
}

OutputFile& OutputFiles::open(const std::string& path) {
  std::error_code reported_on_opening;
  fs::create_directories(fs::path(path).parent_path(), reported_on_opening);
  if (fs::is_directory(path, reported_on_opening)) {
    throw InputError("cannot write {}: it is a directory; choose another --out", path);
  }
  OutputFile& file = files_.emplace_back(path);
  for (const std::string& input : inputs_) refuse_replacing(input, path);
  return file;
}

void OutputFiles::protect(const std::string& input) {
  std::error_code absent;
  if (!fs::exists(input, absent)) return;
  inputs_.push_back(input);
  for (const OutputFile& file : files_) refuse_replacing(input, file.path());
}

void OutputFiles::commit() {
  for (OutputFile& file : files_) file.close();
  for (const OutputFile& file : files_) fs::rename(file.temporary_path(), file.path());
  files_.clear();
}

}  // namespace mediant
