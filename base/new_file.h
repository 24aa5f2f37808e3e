// A regular file that a recording replaces, and that no other run can write meanwhile.
//
// The previous file of that name waits under a hidden name until keep(). If that is never called,
// the destructor puts it back, so a run that is rejected changes nothing.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace rc1000 {

// Every member throws an Error that calls the file by its `role`, such as "the waveform".
class NewFile {
 public:
  enum class Readers { kAsBefore, kOwnerOnly };

  NewFile(std::string_view role, const std::string& path, Readers readers = Readers::kAsBefore);
  ~NewFile();
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;

  // Finds what would keep the file from being made, and changes nothing.
  static void check(std::string_view role, const std::string& path);

  void keep() noexcept;
  void restrict_to_owner();
  // Throws if the file has been deleted, moved or replaced.
  void check_in_place() const;

  void write(std::uint64_t offset, std::string_view bytes);
  void truncate(std::uint64_t size);
  // Replaces the first `size` bytes by `bytes`, so that the file is whole at every moment.
  void replace_start(std::uint64_t size, std::string_view bytes);

  // In a child of fork(): closes the file, and leaves it to the parent.
  void abandon() noexcept;

 private:
  class Handle {
   public:
    explicit Handle(int number = -1) : number_(number) {}
    Handle(const Handle&) = delete;
    Handle& operator=(Handle&& other) noexcept;
    ~Handle();
    operator int() const { return number_; }  // NOLINT(google-explicit-constructor)

   private:
    int number_;
  };

  void lock(int file) const;
  bool is_in_place(int file) const;
  void write_to(int file, std::uint64_t offset, std::string_view bytes) const;
  void restore() noexcept;
  [[noreturn]] void fail() const;
  [[noreturn]] void fail_as_shared() const;

  std::string title_;
  std::filesystem::path path_;
  std::filesystem::path previous_;  // empty if there was none
  Handle file_;
  bool is_kept_ = false;
};

}  // namespace rc1000
