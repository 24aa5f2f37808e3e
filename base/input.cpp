#include "sw/cli/input.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include "sw/cli/descriptor.h"
#include "sw/cli/failure.h"
#include "sw/cli/files.h"

namespace rc1000::cli {
namespace {

class FileInput : public Input {
 public:
  explicit FileInput(const std::string& path)
      : name_(input_name(path)),
        file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status{};
    if (!file_ || fstat(file_.number(), &status) != 0) throw unreadable(Exit::kBadInput, errno);
    if (S_ISDIR(status.st_mode)) throw unreadable(Exit::kBadInput, EISDIR);
    // Standard input may be a file of which part has been read already. Files that the kernel makes
    // up as they are read claim to be empty, and are taken as streams.
    const off_t start =
        S_ISREG(status.st_mode) && status.st_size > 0 ? lseek(file_.number(), 0, SEEK_CUR) : -1;
    if (start >= 0) {
      start_ = start;
      size_ = std::max<off_t>(status.st_size - start, 0);
    }
  }

  // A file counts as it was when it was opened, so every device gets the same job, and output that
  // is appended to the input is not read back.
  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> buffer) override {
    if (size_) buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), *size_ - offset));
    const ssize_t count = file_.read(buffer, size_ ? std::optional(start_ + offset) : std::nullopt);
    if (count < 0) throw unreadable(Exit::kRunFailed, errno);
    if (size_ && static_cast<std::size_t>(count) < buffer.size()) {
      throw Failure(Exit::kRunFailed,
                    "{} ended after {} of the {} bytes that it had when it was opened", name_,
                    offset + count, *size_);
    }
    return count;
  }

  std::optional<std::uint64_t> size() const override { return size_; }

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
      throw Failure(Exit::kRunFailed, "cannot keep a copy of {} in {}: {}", name_, folder,
                    std::strerror(errno));
    }
    file_ = std::move(copy);
    size_ = total;
  }

 private:
  Failure unreadable(Exit exit, int error) const {
    return {exit, "cannot read {}: {}", name_, std::strerror(error)};
  }

  std::string name_;
  Descriptor file_;
  std::uint64_t start_ = 0;
  std::optional<std::uint64_t> size_;  // known if the file can be read at any offset
};

class LaterInput : public Input {
 public:
  LaterInput(std::unique_ptr<Input> whole, std::uint64_t skipped)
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
    return fastaes::reader_of(bytes_)(offset, buffer);
  }
  std::optional<std::uint64_t> size() const override { return bytes_.size(); }

 private:
  std::span<const std::uint8_t> bytes_;
};

// SplitMix64, whose nth word needs none of those before it.
class SeededInput : public Input {
 public:
  SeededInput(std::uint64_t seed, std::uint64_t stream, std::uint64_t size)
      : origin_(mix(mix(seed) + stream)), size_(size) {}

  // `offset` is a whole number of blocks, as every chunk is.
  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> buffer) override {
    constexpr std::size_t kWord = sizeof origin_;
    const std::size_t count = std::min<std::uint64_t>(buffer.size(), size_ - offset);
    const std::uint64_t first = offset / kWord;
    const std::size_t whole = count / kWord;
    for (std::size_t i = 0; i < whole; ++i) {
      const std::uint64_t value = word(first + i);
      std::memcpy(buffer.data() + i * kWord, &value, kWord);
    }
    const std::uint64_t last = word(first + whole);
    std::memcpy(buffer.data() + whole * kWord, &last, count % kWord);
    return count;
  }

  std::optional<std::uint64_t> size() const override { return size_; }

 private:
  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }
  std::uint64_t word(std::uint64_t index) const {
    return mix(origin_ + (index + 1) * 0x9E3779B97F4A7C15);
  }

  std::uint64_t origin_;
  std::uint64_t size_;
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
  return std::make_unique<LaterInput>(std::move(input), bytes);
}

fastaes::Job seeded_cipher(std::uint64_t seed) {
  fastaes::Job job;
  job.key.resize(RC1000_KEY_BYTES(RC1000_KEY_128));
  seeded_input(seed, kSeededKey, job.key.size())->read(0, job.key);
  seeded_input(seed, kSeededIv, job.iv.size())->read(0, job.iv);
  return job;
}

std::unique_ptr<Input> seeded_input(std::uint64_t seed, std::uint64_t stream, std::uint64_t size) {
  return std::make_unique<SeededInput>(seed, stream, size);
}

}  // namespace rc1000::cli
