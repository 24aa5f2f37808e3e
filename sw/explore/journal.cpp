#include "sw/cli/sweep/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/sha.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <cstring>
#include <sstream>

#include "base/quoting.h"
#include "platform/machine/design_catalog.h"
#include "sw/cli/failure.h"
#include "sw/cli/files.h"
#include "traces/export/json.h"

namespace rc1000::cli {
namespace {

constexpr std::string_view kJournalHeading = "rc1000 sweep journal 1\n";

// Changes when the file is built again.
std::string stamp_of(const std::filesystem::path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return fmt::format("{}@{}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

}  // namespace

Journal::Journal(std::string path) : path_(std::move(path)) {
  if (path_.empty()) return;
  file_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file_) {
    throw Failure(Exit::kBadInput, "{} cannot be written: {}", path_, std::strerror(errno));
  }
  if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Failure(Exit::kRunFailed, "another sweep is using {}; give this one its own --out",
                  path_);
  }
  const std::string text = contents_of(path_);
  if (!text.empty() && !text.starts_with(kJournalHeading)) {
    throw Failure(Exit::kBadInput, "{} is not a sweep's journal; move it, or choose another --out",
                  path_);
  }
  if (!text.ends_with('\n')) append(text.empty() ? std::string(kJournalHeading) : "\n");

  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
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
    throw Failure(Exit::kRunFailed, "{} cannot be written: {}", path_, std::strerror(errno));
  }
}

}  // namespace rc1000::cli
