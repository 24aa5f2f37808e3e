#include "base/input.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/files.h"

namespace rc1000 {
namespace {

class FileInput : public Input {
 public:
  explicit FileInput(const std::string& path)
      : name_(input_name(path)),
        file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status{};
    if (!file_ || fstat(file_.number(), &status) != 0) throw unreadable(RC1000_E_SETTING, errno);
    if (S_ISDIR(status.st_mode)) throw unreadable(RC1000_E_SETTING, EISDIR);
    // Standard input may be a file of which part has been read already. Files in /proc and /sys
    // report a size of zero, and are read as streams.
    const off_t start =
        S_ISREG(status.st_mode) && status.st_size > 0 ? lseek(file_.number(), 0, SEEK_CUR) : -1;
    if (start >= 0) {
      start_ = start;
      size_ = std::max<off_t>(status.st_size - start, 0);
    }
  }

  // The size is fixed when the file is opened, so every device gets the same job, and output that
  // is appended to the input is not read back.
  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> buffer) override {
    if (size_) buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), *size_ - offset));
    const ssize_t count = file_.read(buffer, size_ ? std::optional(start_ + offset) : std::nullopt);
    if (count < 0) throw unreadable(RC1000_E_INTERNAL, errno);
    if (size_ && static_cast<std::size_t>(count) < buffer.size()) {
      throw run_failed("{} ended after {} of the {} bytes that it had when it was opened", name_,
                       offset + count, *size_);
    }
    return count;
  }

  std::optional<std::uint64_t> size() const override { return size_; }

  // Copies the whole stream to a temporary file, which can then be read at any offset.
  void spool() {
    const std::string folder = temporary_folder();
    std::string name = folder + "/rc1000-XXXXXX";
    Descriptor copy(mkostemp(name.data(), O_CLOEXEC));
    bool written = copy && unlink(name.c_str()) == 0;
    std::vector<std::uint8_t> buffer(std::size_t{1} << 20);
    std::uint64_t total = 0;
    for (std::size_t count = buffer.size(); written && count == buffer.size(); total += count) {
      count = read(total, buffer);
      written = copy.write({buffer.data(), count});
    }
    if (!written) {
      throw run_failed("cannot keep a copy of {} in {}: {}", name_, folder, std::strerror(errno));
    }
    file_ = std::move(copy);
    size_ = total;
  }

 private:
  Error unreadable(rc1000_status status, int error) const {
    return {status, "cannot read {}: {}", name_, std::strerror(error)};
  }

  std::string name_;
  Descriptor file_;
  std::uint64_t start_ = 0;
  std::optional<std::uint64_t> size_;  // known if the file can be read at any offset
};

class OffsetInput : public Input {
 public:
  OffsetInput(std::unique_ptr<Input> whole, std::uint64_t skipped)
      : whole_(std::move(whole)), skipped_(skipped) {}

  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> buffer) override {
    return whole_->read(skipped_ + offset, buffer);
  }
  std::optional<std::uint64_t> size() const override {
    return whole_->size() ? std::optional(*whole_->size() - skipped_) : std::nullopt;
  }

 private:
  std::unique_ptr<Input> whole_;
  std::uint64_t skipped_;
};

class MemoryInput : public Input {
 public:
  explicit MemoryInput(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> buffer) override {
    const std::size_t count = std::min(buffer.size(), bytes_.size() - offset);
    std::ranges::copy(bytes_.subspan(offset, count), buffer.begin());
    return count;
  }
  std::optional<std::uint64_t> size() const override { return bytes_.size(); }

 private:
  std::span<const std::uint8_t> bytes_;
};

}  // namespace

std::unique_ptr<Input> open_input(const std::string& path, bool shared) {
  auto input = std::make_unique<FileInput>(path);
  if (shared && !input->size()) input->spool();
  return input;
}

std::unique_ptr<Input> input_in_memory(std::span<const std::uint8_t> bytes) {
  return std::make_unique<MemoryInput>(bytes);
}

std::unique_ptr<Input> rest_of(std::unique_ptr<Input> input, std::uint64_t bytes) {
  return std::make_unique<OffsetInput>(std::move(input), bytes);
}

}  // namespace rc1000
