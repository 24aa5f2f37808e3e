// A regular file that a recording replaces, and writes from its start.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace rc1000::traces {

// By any names, and whether or not it exists yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

// Every member throws an Error that calls the file by its `role`, such as "the waveform".
class NewFile {
 public:
  NewFile(std::string_view role, const std::string& path);

  // Finds what would keep the file from being made, and changes nothing.
  static void check(std::string_view role, const std::string& path);

  void write(std::string_view text);
  // The next write replaces the first bytes.
  void rewind();
  void close();

 private:
  [[noreturn]] void fail() const;

  std::string title_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace rc1000::traces
