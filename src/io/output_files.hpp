#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct BGZF;

namespace mediant {

// Bytes as they will stand in one OutputFile.
struct EncodedBytes {
  std::string bytes;
};

// One output, written under a temporary name. A name that ends in .gz is compressed with bgzip.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  template <class T>
  void write_binary(std::span<T> values) {
    write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }

  // write() in two steps. Any thread may take the first, which does the compressing.
  [[nodiscard]] EncodedBytes encode(std::string bytes) const;
  void write(const EncodedBytes& encoded);

  // Ends the writing early, so that the file can be read under its temporary name.
  void close();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& temporary_path() const { return temporary_path_; }

 private:
  [[nodiscard]] bool compressed() const { return path_.ends_with(".gz"); }
  [[noreturn]] void fail() const;

  std::string path_;
  std::string temporary_path_;
  BGZF* file_ = nullptr;
};

// The outputs of one run. They take their real names together in commit(); until then, and if the
// run fails or is killed, earlier results stay as they were.
class OutputFiles {
 public:
  // Makes the folder if there is none.
  OutputFile& open(const std::string& path);

  // Declares an input, which no output may then replace.
  void protect(const std::string& input);

  void commit();

 private:
  std::deque<OutputFile> files_;
  std::vector<std::string> inputs_;
};

}  // namespace mediant
