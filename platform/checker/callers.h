// Tracks the program's threads, and the host API call that each thread is executing. A Cause
// identifies a call and its trace record. A Track is a handle for adding records to the trace.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/error.h"
#include "platform/kernel/scheduler.h"
#include "traces/recorder/recorder.h"

namespace rc1000::platform {

// Where a call was made.
struct Site {
  const char* function;  // __func__
  const char* file;
  int line;
};

// A thread of the program.
struct Caller {
  std::string name;
  unsigned node = 0;
  // The thread that receives failures found after a call has returned. It is this thread, or for an
  // interrupt handler the thread that requested the handler.
  ThreadId owner = 0;
  bool is_handler = false;
  bool is_in_user_code = false;
  bool accesses_secrets = false;  // set by rc1000_set_secret()
  Track calls;
  Cause cause;  // the call that started this thread, or the interrupt that it is handling
  std::string error;

  // The call in progress.
  const char* function = nullptr;
  Cause call;
  Picoseconds since = 0;
  Picoseconds until = kForever;  // the end of its sleep, or of its wait's timeout
  const std::function<std::string()>* awaited = nullptr;
  Picoseconds slept = 0;      // by a handler, in this call of it
  std::uint64_t subject = 0;  // a hash of the register accessed and the value read

  std::optional<Error> own_failure;   // caused by the call in progress
  std::optional<Error> late_failure;  // caused by an earlier call, or by a device
};

struct Call {
  Cause cause;
  Record* record;  // to fill in with the arguments; null without a trace
  Caller& caller;
};

// Returns the macro's name: rc1000_dma_map for rc1000_dma_map_at.
std::string_view name_of_call(std::string_view function);

class Callers {
 public:
  Callers(const Scheduler& scheduler, Recorder& recorder);

  // The running thread. On its first use it is added, as a thread of `node`.
  Caller& current(unsigned node = 0);
  Caller* find(ThreadId thread);
  // Removes a thread that has ended, and passes its pending failure to main().
  void remove(ThreadId thread);

  // Iterates in the order of thread ids, with main() first.
  auto begin() { return threads_.begin(); }
  auto end() { return threads_.end(); }

  // Returns the Cause of a new call by the running thread, with the next call number.
  Cause cause_at(const Site& site);
  // The number of the latest call. It increases whenever the program's own code may have run.
  const std::uint64_t& call_count() const { return call_count_; }
  std::uint64_t next_call_number() { return ++call_count_; }

 private:
  const char* stored_copy_of(const char* file);

  const Scheduler& scheduler_;
  Recorder& recorder_;
  std::map<ThreadId, Caller> threads_;
  std::set<std::string, std::less<>> files_;  // a Cause may outlive the caller's string
  const char* last_file_ = "";
  std::uint64_t call_count_ = 0;
};

}  // namespace rc1000::platform
