// The open machine, and the objects behind the host API's handles of nodes and devices.
#pragma once

#include <rc1000/host.h>
#include <unistd.h>

#include <memory>
#include <set>
#include <vector>

#include "platform/checker/checker.h"
#include "platform/host_api/handles.h"
#include "platform/kernel/fresh_kernel.h"
#include "platform/stress/store_buffer.h"

namespace rc1000::platform {
struct Mailbox;
struct InterruptHandler;
}  // namespace rc1000::platform

struct rc1000_machine {
  static constexpr std::string_view kName = "machine";
};

struct rc1000_node {
  static constexpr std::string_view kName = "node";

  rc1000::platform::Node& model;
  rc1000::platform::MappingTable& mappings;
  rc1000::Track mapping_records;

  std::uint64_t recorded_checksum = 0;
  std::vector<rc1000_device*> devices = {};
  std::shared_ptr<rc1000::platform::Mailbox> mailbox = {};  // made when it is first needed
};

struct rc1000_device {
  static constexpr std::string_view kName = "device";

  rc1000_node& node;
  rc1000::platform::Device& model;
  rc1000::host::FoundFunction function;
  rc1000::platform::InterruptCheck& interrupt_check;

  rc1000::platform::InterruptHandler* handler = nullptr;  // a handle
};

namespace rc1000::platform {

struct Machine {
  Machine(Settings chosen, Diagnostics::Listener listener, RecordingRequest request);

  // Ends the simulation of every device.
  void finish_devices() const;

  Settings settings;
  fpga::Design design;  // the design that fpga.design names
  Schedule::Scope schedule_scope{settings};
  Schedule& schedule = Schedule::instance();
  FreshKernel kernel;
  Recording recording;
  Recorder& recorder = recording.recorder();
  DeviceParts parts{settings, design};
  Nodes nodes{parts, recorder};
  std::unique_ptr<Network> network;  // null if there is only one node
  Scheduler scheduler{"scheduler"};
  Checker checker{settings, nodes, network.get(), scheduler, recording};
  Preemption preemption{checker.callers, nodes, scheduler};
  StoreBuffer store_buffer{nodes, checker.mappings, preemption};
  Latency interrupt_latency = schedule.latency(perturb::kInterrupt, "the interrupt for {}");

  pid_t process = getpid();  // differs from getpid() in a child of fork()
  Picoseconds call_time;
  Handles handles{checker.leaks};
  rc1000_machine* handle = nullptr;
  std::vector<rc1000_node*> node_handles;
  std::set<std::string> texts;  // that rc1000_get_diagnostic() has returned
  bool is_open_in_program = true;
  unsigned attached_libraries = 0;
};

// The open machine, or null. Use it only while the host API's lock is held.
std::unique_ptr<Machine>& current_machine();

// Builds the machine. Throws if one is open already.
Machine& build_machine(Settings settings, Diagnostics::Listener listener, RecordingRequest request);

}  // namespace rc1000::platform
