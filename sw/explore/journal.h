// The tasks that a sweep has finished, kept beside its CSV so that it can resume.
//
// The file is a heading, and then a line of JSON for each task that succeeded. A line counts only
// for the same arguments, program and design file, so a changed sweep keeps what it still can, and
// never a stale result. A line that is cut short is passed over.
#pragma once

#include <map>
#include <string>

#include "sw/cli/descriptor.h"
#include "sw/cli/sweep/tasks.h"

namespace rc1000::cli {

// Every member throws Failure.
class Journal {
 public:
  // Opens or makes it, and keeps any other sweep out. With an empty path it keeps nothing.
  explicit Journal(std::string path);
  // One with nothing in it is removed.
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  // What tells a task from every other. It is a hash, because a task may hold the user's --key.
  // `design` is the name or the path that it uses, or empty.
  static std::string key_for(const Task& task, const std::string& design);

  const Outcome* find(const std::string& key) const;
  void add(const std::string& key, const Outcome& outcome);
  // When the sweep's own files are in place.
  void discard() { outcomes_.clear(); }

 private:
  void append(const std::string& text) const;

  std::string path_;
  Descriptor file_;
  std::map<std::string, Outcome> outcomes_;
};

}  // namespace rc1000::cli
