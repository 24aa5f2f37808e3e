// Opening and closing the machine; its settings and its time.
#include "platform/host_api/machine.h"

#include <pthread.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/at_exit.h"
#include "base/files.h"
#include "models/tlm/kernel_time.h"
#include "platform/checker/policies.h"
#include "platform/host_api/leaks.h"
#include "platform/host_api/loops.h"
#include "platform/host_api/sram_pointer.h"
#include "platform/host_api/verdicts.h"
#include "platform/machine/design_catalog.h"
#include "platform/machine/program_settings.h"

namespace rc1000::platform {
namespace {

// A trace has its application id near its start, and a waveform the name of its writer.
bool is_a_recording(const std::filesystem::path& path) {
  std::string start(128, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return (start.starts_with("SQLite") && start.find("RC1T") != std::string::npos) ||
         start.starts_with("$version rc1000") ||
         (start[0] == '\0' && start.find("rc1000") != std::string::npos);
}

// A program's second machine records in run.2.db, so that the first's run.db is not lost.
std::optional<std::string> file_from(const char* given, const char* variable, unsigned machines) {
  if (given != nullptr) return given;
  const char* name = std::getenv(variable);
  if (name == nullptr || *name == '\0') return std::nullopt;
  const std::filesystem::path path = numbered(name, machines + 1);
  if (std::error_code ignored;
      machines > 0 && is_regular_file(path, ignored) && !is_a_recording(path)) {
    throw Error(RC1000_E_SETTING,
                "this machine would record in {}, which is not a recording; move it, or change {}",
                path.string(), variable);
  }
  return path;
}

// Runs after the program's own atexit() functions and destructors, which may still use the machine.
// It is not guarded(), whose lock this very thread holds if a signal handler has called exit().
[[gnu::destructor]] void close_recording_at_exit() {
  Machine* machine = current_machine().get();
  if (machine == nullptr || machine->process != getpid()) return;
  SimulatorLock::lock();
  warn_of_work_left_at_exit(*machine);
  finish_designs(*machine);
  if (machine->recorder.active()) machine->recording.finalise();
  SimulatorLock::unlock();
}

void guard_recording_against_fork() {
  [[maybe_unused]] static const int kRegistered = pthread_atfork(nullptr, nullptr, [] {
    if (current_machine()) current_machine()->recording.abandon();
  });
}

void boot(rc1000_node& node, Handles& handles) {
  Node& models = node.models;
  for (const host::FoundFunction& function : models.host.boot()) {
    pci::Function* model = &models.gpu;
    if (function.bridge == &models.host.pci) model = &models.board.plx;
    node.devices.push_back(
        handles.add(std::make_shared<rc1000_device>(rc1000_device{node, function, *model})));
  }
}

}  // namespace

Nodes::Nodes(const Settings& settings, gpu::Kernel& kernel, Recorder& recorder) {
  while (size() < settings.number("cluster.nodes")) {
    push_back(std::make_shared<rc1000_node>(size(), settings, kernel, recorder));
  }
}

Machine::Machine(Settings chosen, Diagnostics::Listener listener, RecordingRequest request)
    : settings(std::move(chosen)),
      design(settle_design(settings)),
      recording(settings, std::move(request), std::move(listener)),
      network(nodes.size() > 1 ? std::make_unique<Network>("network", settings, recorder)
                               : nullptr),
      call_time(settings.number("host.call_time")),
      loops{settings.number("check.poll_limit"),
            PollWatch([this] { return may_end_a_poll(*this); }),
            PollWatch([this] { return gets_anywhere(*this); })} {
  apply_policies(settings, recorder.checker());
  recorder.watch([this](const Diagnostic& found, bool is_new) { judge(*this, found, is_new); });
  caller_in(*this);
  for (const auto& node : nodes) {
    // A user's program may well load another design than the settings name.
    if (recording.is_own_program()) node->models.board.fpga.expect(design);
    node->handle = handles.add(node);
  }
  recording.open();
  scheduler.call([this] {
    for (const auto& node : nodes) boot(*node, handles);
  });
  handle = handles.add(std::make_shared<rc1000_machine>());
  if (!recording.is_own_program()) recording.keep();
}

void finish_designs(Machine& machine) {
  for (const auto& node : machine.nodes) node->models.board.fpga.finish();
}

Machine& build_machine(Settings settings, Diagnostics::Listener listener,
                       RecordingRequest request) {
  auto& current = current_machine();
  if (current) throw Error(RC1000_E_BUSY, "a machine is already open; close it first");
  reserve_standard_streams();
  take_unfetched_violation();
  current = std::make_unique<Machine>(std::move(settings), std::move(listener), std::move(request));
  if (current->recorder.active()) guard_recording_against_fork();
  return *current;
}

}  // namespace rc1000::platform

using namespace rc1000;
using namespace rc1000::platform;

rc1000_node::rc1000_node(unsigned its_number, const Settings& settings, gpu::Kernel& kernel,
                         Recorder& recorder)
    : number(its_number),
      models(fmt::format("node{}", number).c_str(), number, settings, kernel, recorder),
      line_falls(fmt::format("line_falls{}", number).c_str(), models.host),
      mappings(recorder.track(fmt::format("{}.memory", models.host.name()), "mapping")) {
  models.host.memory.explain_refusals_by(
      [this](std::uint64_t address) { return mapping_table.explain(address); });
}

rc1000_status rc1000_open(const char* settings, rc1000_machine** machine) {
  return rc1000_open_recorded(settings, nullptr, nullptr, machine);
}

rc1000_status rc1000_open_recorded(const char* settings, const char* trace, const char* wave,
                                   rc1000_machine** machine) {
  return guarded([&] {
    rc1000_machine*& result = required(machine, "machine");
    static unsigned machines = 0;
    const Settings chosen = program_settings(settings);
    result = build_machine(chosen, program_listener(chosen),
                           {file_from(trace, "RC1000_TRACE", machines),
                            file_from(wave, "RC1000_WAVE", machines)})
                 .handle;
    ++machines;
  });
}

rc1000_status rc1000_close_at(RC1000_SITE, rc1000_machine* machine) {
  return untimed([&](Machine& current) {
    current.handles.get(machine);
    if (Scheduler::inside()) {
      throw Error(RC1000_E_BUSY, "a simulated thread cannot close the machine that it runs on");
    }
    // The last writes may still have something to report. A failed simulation closes all the same.
    const Cause closing = cause_at(current, {"rc1000_close", file, line});
    for (SramPointer* pointer : current.sram_pointers) pointer->check_before(current, closing);
    try {
      current.scheduler.call([&] {
        for (const auto& node : current.nodes) node->models.host.flush();
      });
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is closed all the same
    }
    flag_leaks(current, closing);
    if (current.process == getpid()) finish_designs(current);
    current.recording.finalise();
    const AtExit destroy([] { current_machine().reset(); });
    if (const std::optional<Error> unreported = unreported_failure(current))
      throw Error(*unreported);
    if (const std::optional<std::string> ignored = take_unfetched_violation()) {
      throw Error(RC1000_E_RULE, "the program ignored an error: {}", *ignored);
    }
    current.recording.fail_if_lost();
  });
}

rc1000_status rc1000_flush_trace(rc1000_machine* machine) {
  return untimed([&](Machine& current) {
    current.handles.get(machine);
    current.recording.flush();
    current.recording.fail_if_lost();
  });
}

rc1000_status rc1000_get_node(rc1000_machine* machine, unsigned index, rc1000_node** node) {
  return untimed([&](Machine& current) {
    current.handles.get(machine);
    if (index >= current.nodes.size()) {
      throw Error(RC1000_E_NOT_FOUND, "the machine has no node {}, since cluster.nodes is {}",
                  index, current.nodes.size());
    }
    required(node, "node") = current.nodes[index]->handle;
  });
}

rc1000_status rc1000_setting(rc1000_node* node, const char* key, uint64_t* value) {
  return untimed([&](Machine& machine) {
    machine.handles.get(node);
    required(value, "value") = machine.settings.number(&required(key, "key"));
  });
}

rc1000_status rc1000_setting_text(rc1000_node* node, const char* key, const char** text) {
  return untimed([&](Machine& machine) {
    machine.handles.get(node);
    required(text, "text") = machine.settings.text(&required(key, "key")).c_str();
  });
}

rc1000_status rc1000_set_secret(rc1000_node* node, int on) {
  return untimed([&](Machine& machine) {
    machine.handles.get(node);
    caller_in(machine).moves_secrets = on != 0 && machine.recording.note_secret();
  });
}

rc1000_time rc1000_now(rc1000_node* node) {
  rc1000_time time = 0;
  timed({__func__, nullptr, 0}, [&](Machine& machine, const Call&) {
    machine.handles.get(node);
    time = now();
  });
  return time;
}

rc1000_status rc1000_delay_at(RC1000_SITE, rc1000_node* node, rc1000_time duration) {
  return timed({__func__, file, line}, [&](Machine& machine, const Call& call) {
    machine.handles.get(node);
    if (now() >= kEndOfTime || duration >= kEndOfTime - now()) {
      throw Error(RC1000_E_ARGUMENT, "a delay of {} ps would pass the end of simulated time",
                  duration);
    }
    // The call's own time is part of the delay.
    call.caller.until = now() + duration - std::min(duration, machine.call_time);
    wait_until(call.caller.until);
    note_poll(machine, call, {Poll::Kind::kDelay, static_cast<std::uint64_t>(line)});
    fail_for_violations(call);
  });
}
