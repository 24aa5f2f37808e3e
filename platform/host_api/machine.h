// The open machine, and the frame that every host API call runs in.
#pragma once

#include <rc1000/card.h>
#include <rc1000/host.h>

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "platform/fresh_kernel.h"
#include "platform/host_api/handles.h"
#include "platform/node.h"
#include "platform/recording.h"
#include "platform/scheduler.h"
#include "platform/settings/settings.h"

struct rc1000_machine {
  static constexpr std::string_view kName = "machine";
};

struct rc1000_node {
  static constexpr std::string_view kName = "node";
  rc1000::platform::Node& models;
  std::vector<rc1000_device*> devices;
};

struct rc1000_device {
  static constexpr std::string_view kName = "device";
  struct Handler;

  rc1000::platform::Node& node;
  rc1000::host::FoundFunction function;
  std::shared_ptr<Handler> handler;
  bool loading_design = false;

  bool is_card() const { return function.vendor_id == RC1000_CARD_VENDOR_ID; }
};

namespace rc1000::platform {

// A thread of the program.
struct Caller {
  Track calls;
  Cause cause;  // the call that started it, or the interrupt that it is handling
  std::string error;
};

struct Machine {
  Machine(Settings chosen, Diagnostics::Listener listener, RecordingRequest request);

  Settings settings;
  fpga::Design design;  // the one that the settings name
  FreshKernel kernel;
  Recording recording;
  Recorder& recorder = recording.recorder();
  Node node;
  Scheduler scheduler{"scheduler"};

  Handles handles;
  rc1000_machine* handle = nullptr;
  rc1000_node* node_handle = nullptr;
  Picoseconds call_time;
  Track mappings;
  std::unordered_map<ThreadId, Caller> callers;
  std::set<std::string, std::less<>> caller_files;  // a Cause may outlive the caller's string
};

// The open machine, or null. Only guarded() code may look.
std::unique_ptr<Machine>& current_machine();

// Runs `body` under the API's lock, and turns what it throws into a status and rc1000_error().
rc1000_status guarded(const std::function<void()>& body) noexcept;

// A call that needs a machine and takes no simulated time.
rc1000_status untimed(const std::function<void(Machine&)>& body) noexcept;

struct Site {
  const char* function;  // __func__
  const char* file;
  int line;
};

struct Call {
  Cause cause;
  Record* record;  // to fill in with the arguments; null without a trace
};

// A call that costs the CPU host.call_time, and whose body may wait().
rc1000_status timed(const Site& site,
                    const std::function<void(Machine&, const Call&)>& body) noexcept;

// Closes the trace and the waveform, as those of a run that has ended.
void close_recording(Machine& machine, const std::string& failure = {});

// Runs a thread's body or a handler. An exception from it would end the kernel, so it becomes a
// diagnostic.
void run_user_code(Machine& machine, const Cause& cause,
                   const std::function<void()>& code) noexcept;

// What a pointer argument points to. Throws if it is null.
template <typename T>
T& required(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw Error(RC1000_E_ARGUMENT, "the argument `{}` is null", name);
  return *pointer;
}

}  // namespace rc1000::platform
