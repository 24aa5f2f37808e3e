// A newly created trace or waveform file, locked so that no other run can write to it.
//
// The previous file of that name is kept under a hidden name until keep(). If keep() is never
// called, the destructor restores the previous file, so a run that is rejected changes nothing.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "base/files.h"

namespace rc1000 {

// Every member throws an Error that calls the file by its `role`, such as "the waveform".
class NewFile {
 public:
  enum class Readers { kAsBefore, kOwnerOnly };

  NewFile(std::string_view role, const std::string& path, Readers readers = Readers::kAsBefore);
  ~NewFile();
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;

  // Throws if the file could not be created. Changes nothing.
  static void check(std::string_view role, const std::string& path);

  // Makes the replacement permanent: deletes the previous file.
  void keep() noexcept;
  void restrict_to_owner();
  // Throws if the file has been deleted, moved or replaced.
  void check_in_place() const;

  void write(std::uint64_t offset, std::string_view bytes);
  void truncate(std::uint64_t size);
  // Atomically replaces the first `size` bytes with `bytes`, by writing a copy and renaming it.
  void replace_start(std::uint64_t size, std::string_view bytes);

  // In a child of fork(): closes the file, and leaves it to the parent.
  void abandon() noexcept;

 private:
  void lock(const Descriptor& file) const;
  bool is_in_place(const Descriptor& file) const;
  void restore() noexcept;
  [[noreturn]] void fail() const;
  [[noreturn]] void fail_as_shared() const;

  std::string title_;
  std::filesystem::path path_;
  std::filesystem::path previous_;  // empty if there was none
  Descriptor file_;
  bool is_kept_ = false;
};

}  // namespace rc1000
