// The open machine, and what the host API keeps on it.
#pragma once

#include <rc1000/card.h>
#include <rc1000/host.h>
#include <unistd.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "platform/checker/mapping_table.h"
#include "platform/checker/poll_watch.h"
#include "platform/host_api/handles.h"
#include "platform/host_api/line_falls.h"
#include "platform/kernel/fresh_kernel.h"
#include "platform/kernel/scheduler.h"
#include "platform/machine/network.h"
#include "platform/machine/node.h"
#include "platform/recording/recording.h"
#include "platform/settings/settings.h"

struct rc1000_machine {
  static constexpr std::string_view kName = "machine";
};

namespace rc1000::platform {
class SramPointer;
struct Mailbox;
}  // namespace rc1000::platform

// A computer's models, and what the host API keeps on it.
struct rc1000_node {
  static constexpr std::string_view kName = "node";

  rc1000_node(unsigned its_number, const rc1000::platform::Settings& settings,
              rc1000::gpu::Kernel& kernel, rc1000::Recorder& recorder);

  unsigned number;
  rc1000::platform::Node models;
  rc1000::platform::LineFalls line_falls;
  rc1000::Track mappings;
  rc1000::platform::MappingTable mapping_table;

  rc1000_node* handle = nullptr;
  std::vector<rc1000_device*> devices;
  // Each is made when it is first needed.
  std::shared_ptr<rc1000::platform::SramPointer> sram_pointer;
  std::shared_ptr<rc1000::platform::Mailbox> mailbox;
};

struct rc1000_device {
  static constexpr std::string_view kName = "device";
  struct Handler;
  // Writes were still posted when the driver was last ready for an interrupt.
  struct Unflushed {
    std::uint64_t through;  // the number of the last
    std::uint64_t pending;
    const char* field;
    const char* occasion;
  };

  rc1000_node& node;
  rc1000::host::FoundFunction function;
  rc1000::pci::Function& model;  // for the checker alone

  std::shared_ptr<Handler> handler;
  rc1000::Cause handler_requested;
  std::optional<std::uint64_t> taken;  // the interrupt that the driver was last given
  std::optional<Unflushed> unflushed;

  bool is_card() const { return function.vendor_id == RC1000_CARD_VENDOR_ID; }
  const char* title() const { return is_card() ? "the RC1000" : "the GPU"; }
};

namespace rc1000::platform {

// A thread of the program.
struct Caller {
  std::string name;
  unsigned node = 0;
  ThreadId owner = 0;  // for what is found after a call: itself, or whoever asked for a handler
  bool is_handler = false;
  bool is_handling = false;
  bool moves_secrets = false;  // by rc1000_set_secret()
  Track calls;
  Cause cause;  // the call that started it, or the interrupt that it is handling
  std::string error;

  // The call in progress.
  const char* function = nullptr;
  Cause call;
  Picoseconds since = 0;
  Picoseconds until = kForever;  // if it sleeps, or waits with a timeout
  const std::function<std::string()>* awaited = nullptr;
  std::uint64_t subject = 0;  // stands for the register that it touches, and what it reads there

  std::optional<Error> own_failure;   // of that call
  std::optional<Error> late_failure;  // of an earlier one, or of a device
};

// The state of the search for endless loops (loops.h).
struct Loops {
  // What had happened when a loop was last looked at.
  struct Look {
    Picoseconds time = 0;
    std::uint64_t dma_starts = 0;
    Picoseconds last_exchange = 0;
  };

  std::uint64_t limit;
  PollWatch polls;
  PollWatch lines;
  Look last_look_at_polls;
  Look last_look_at_lines;
  bool waits = false;          // in vain, within the streak of polls
  std::uint64_t failures = 0;  // within the streak of lines
};

// SystemC looks for what it must forget from the newest back. So nodes go in that order, or else
// their end would take time in the square of their number.
struct Nodes : std::vector<std::shared_ptr<rc1000_node>> {
  Nodes(const Settings& settings, gpu::Kernel& kernel, Recorder& recorder);
  ~Nodes() {
    while (!empty()) pop_back();
  }
};

struct Machine {
  Machine(Settings chosen, Diagnostics::Listener listener, RecordingRequest request);

  Settings settings;
  fpga::Design design;  // the one that the settings name
  FreshKernel kernel;
  Recording recording;
  Recorder& recorder = recording.recorder();
  std::unique_ptr<gpu::Kernel> gpu_kernel = gpu_kernel_for(settings);
  Nodes nodes{settings, *gpu_kernel, recorder};
  std::unique_ptr<Network> network;  // if there are several
  Scheduler scheduler{"scheduler"};

  pid_t process = getpid();  // which a child of fork() is not
  Handles handles;
  rc1000_machine* handle = nullptr;
  Picoseconds call_time;
  std::map<ThreadId, Caller> callers;
  std::set<std::string, std::less<>> caller_files;  // a Cause may outlive the caller's string
  const char* last_file = "";
  std::uint64_t calls = 0;  // also moves on whenever the program's own code ends

  Loops loops;
  std::vector<SramPointer*> sram_pointers;  // the nodes'
  std::uint64_t messages_under_way = 0;
};

// The open machine, or null. Only guarded() code may look.
std::unique_ptr<Machine>& current_machine();

// Ends the simulation of every FPGA (Fpga::finish).
void finish_designs(Machine& machine);

// Makes it. Throws if one is open already.
Machine& build_machine(Settings settings, Diagnostics::Listener listener, RecordingRequest request);

}  // namespace rc1000::platform
