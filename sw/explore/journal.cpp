#include "sw/explore/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/sha.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/quoting.h"
#include "base/text.h"
#include "platform/machine/design_catalog.h"
#include "traces/export/json.h"

namespace rc1000::explore {
namespace {

constexpr std::string_view kJournalHeading = "rc1000 sweep journal 1\n";

// Returns the file's size and modification time, which change when it is rebuilt.
std::string stamp_of(const std::filesystem::path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return fmt::format("{}@{}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

}  // namespace

Journal::Journal(std::string path, std::string_view label) : path_(std::move(path)) {
  if (path_.empty()) return;
  file_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file_) {
    throw bad_input("{} cannot be written: {}", path_, std::strerror(errno));
  }
  if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw run_failed("another sweep is using {}; give this one its own {}", path_, label);
  }
  const std::string text = read_file(path_);
  if (!text.empty() && !text.starts_with(kJournalHeading)) {
    throw bad_input("{} is not a sweep's journal; move it, or choose another {}", path_, label);
  }
  if (!text.ends_with('\n')) append(text.empty() ? std::string(kJournalHeading) : "\n");

  for (const std::string& line : split_lines(text)) {
    const auto entry = Outcome::parse(line, nullptr, false);
    if (!entry.is_array() || entry.size() != 2 || !entry[0].is_string() || !entry[1].is_object())
      continue;
    outcomes_[entry[0]] = entry[1];
  }
}

Journal::~Journal() {
  if (file_ && outcomes_.empty()) unlink(path_.c_str());
}

std::string Journal::key_for(const Task& task, const std::string& design) {
  std::string key = stamp_of("/proc/self/exe");
  if (!design.empty()) key += " " + stamp_of(platform::design_file(design));
  for (const std::string& word : task) key += " " + shell_word(word);
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const std::uint8_t*>(key.data()), key.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

const Outcome* Journal::find(const std::string& key) const {
  const auto entry = outcomes_.find(key);
  return entry != outcomes_.end() ? &entry->second : nullptr;
}

void Journal::add(const std::string& key, const Outcome& outcome) {
  if (!file_) return;
  outcomes_[key] = outcome;
  append(traces::text_of(Outcome::array({key, outcome})) + "\n");
}

void Journal::append(const std::string& text) const {
  if (!file_.write(text)) {
    throw run_failed("{} cannot be written: {}", path_, std::strerror(errno));
  }
}

}  // namespace rc1000::explore
