// The tasks that a sweep has finished, kept beside its CSV so that it can resume.
//
// The file is a heading, and then a line of JSON for each task that succeeded. A line counts only
// for the same arguments, program and design file, so a changed sweep keeps what it still can, and
// never a stale result. A truncated line is ignored.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "sw/explore/tasks.h"

namespace rc1000::explore {

// Every member throws Error.
class Journal {
 public:
  // Opens or creates the file, and locks it. With an empty path nothing is stored.
  // `label` is the caller's name for the CSV that the path comes from.
  Journal(std::string path, std::string_view label);
  // Removes the file if it has no entries.
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  // Identifies a task. It is a hash, because a task may hold the user's key.
  // `design` is the name or the path that it uses, or empty.
  static std::string key_for(const Task& task, const std::string& design);

  const Outcome* find(const std::string& key) const;
  void add(const std::string& key, const Outcome& outcome);
  // Call when the sweep's outputs have been committed.
  void discard() { outcomes_.clear(); }

 private:
  void append(const std::string& text) const;

  std::string path_;
  Descriptor file_;
  std::map<std::string, Outcome> outcomes_;
};

}  // namespace rc1000::explore
