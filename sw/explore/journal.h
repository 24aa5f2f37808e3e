// The journal of a parameter sweep: a file beside the CSV that lists the finished tasks (`run` or
// `synth` processes), so that an interrupted sweep can resume.
//
// The file has a heading, and then a line of JSON for each task that succeeded. A line is reused
// only if the arguments, the program and the design file are unchanged. So a modified sweep reuses
// the results that are still valid, and never a stale one. A truncated line is ignored.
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

  // Returns a task's lookup key in the journal. It is a hash, because the task's arguments may
  // contain the user's cipher key. `design` is the name or path of the task's design, or empty.
  static std::string key_for(const Task& task, const std::string& design);

  const Outcome* find(const std::string& key) const;
  void add(const std::string& key, const Outcome& outcome);
  // Makes the destructor remove the file. Call it after the sweep's outputs have been committed.
  void discard() { outcomes_.clear(); }

 private:
  void append(const std::string& text) const;

  std::string path_;
  Descriptor file_;
  std::map<std::string, Outcome> outcomes_;
};

}  // namespace rc1000::explore
