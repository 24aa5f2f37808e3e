// Opening and closing the machine; its settings and its time.
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/at_exit.h"
#include "base/files.h"
#include "models/tlm/kernel_time.h"
#include "platform/checker/unfetched_errors.h"
#include "platform/host_api/call.h"
#include "platform/machine/program_settings.h"

using namespace rc1000;
using namespace rc1000::platform;

namespace {

// Whether the file is a trace or a waveform of this program. A trace has its SQLite application id
// near its start, and a waveform has the name of the program that wrote it.
bool is_a_recording(const std::filesystem::path& path) {
  std::string start(128, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return (start.starts_with("SQLite") && start.find("RC1T") != std::string::npos) ||
         start.starts_with("$version rc1000") ||
         (start[0] == '\0' && start.find("rc1000") != std::string::npos);
}

// Returns the file to record in: `given`, or else the value of the environment variable. `machines`
// counts the machines opened so far. A program's second machine records in run.2.db, so that the
// first machine's run.db is not overwritten.
std::optional<std::string> file_from(const char* given, const char* variable, unsigned machines) {
  if (given != nullptr) return given;
  const char* name = std::getenv(variable);
  if (name == nullptr || *name == '\0') return std::nullopt;
  std::filesystem::path path = numbered(name, machines + 1);
  if (std::error_code ignored;
      machines > 0 && is_regular_file(path, ignored) && !is_a_recording(path)) {
    throw bad_input(
        "this machine would record in {}, which is not a recording; move it, or change {}",
        path.string(), variable);
  }
  return path;
}

Machine& open_for_program(const Settings& settings, const char* trace, const char* wave) {
  static unsigned machines = 0;
  RecordingRequest request;
  request.machine = trace != nullptr ? std::filesystem::path(trace).filename().string()
                                     : std::to_string(machines + 1);
  // A replay must not replace the recordings that the program names.
  if (const char* replayed = std::getenv(kReplayMachineVariable); replayed == nullptr) {
    request.trace = file_from(trace, "RC1000_TRACE", machines);
    request.wave = file_from(wave, "RC1000_WAVE", machines);
  } else if (request.machine == replayed) {
    request.trace = file_from(nullptr, "RC1000_TRACE", 0);
    request.wave = file_from(nullptr, "RC1000_WAVE", 0);
  }
  Machine& machine = build_machine(settings, program_listener(settings), std::move(request));
  ++machines;
  return machine;
}

// A library has opened the machine, or has kept it open.
void check_can_adopt(const Machine& machine, const Settings& wanted, bool names_files) {
  constexpr const char* kAdvice =
      "open the machine before the first OpenCL call, or use the options of `rc1000 exec`";
  if (names_files)
    throw Error(RC1000_E_BUSY, "a library is using the machine, so its recording cannot start; {}",
                kAdvice);
  for (const SettingInfo& info : setting_table()) {
    const std::string& value = machine.settings.text(info.key);
    if (wanted.text(info.key) == value ||
        (!wanted.is_set(info.key) && !machine.settings.is_set(info.key)))
      continue;
    throw Error(RC1000_E_BUSY, "a library is using the machine, with {} = {}; {}", info.key, value,
                kAdvice);
  }
}

void throw_if_ignored_an_error(Machine& machine) {
  if (const std::optional<Error> unreported = machine.checker.actions.unreported_failure())
    throw Error(*unreported);
  if (const std::optional<std::string> ignored = take_unfetched_error())
    throw Error(RC1000_E_RULE, "the program ignored an error: {}", *ignored);
}

// Destroys the machine unless it still has a user.
void close_machine(Machine& current, const Site& site) {
  // The last posted writes may still cause violations. The machine is closed even if they fail.
  const Cause closing = current.checker.callers.cause_at(site);
  try {
    current.scheduler.call([&] {
      for (const auto& node : current.nodes) node->host.flush();
    });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is closed all the same
  }
  if (current.attached_libraries > 0) return throw_if_ignored_an_error(current);
  current.checker.at_close(closing);
  if (current.process == getpid()) current.finish_devices();
  current.recording.finalise();
  const AtExit destroy([] { current_machine().reset(); });
  throw_if_ignored_an_error(current);
  current.recording.fail_if_lost();
}

void check_outside_simulated_threads() {
  if (Scheduler::inside())
    throw Error(RC1000_E_BUSY, "a simulated thread cannot close the machine that it runs on");
}

}  // namespace

rc1000_status rc1000_open(const char* settings, rc1000_machine** machine) {
  return rc1000_open_recorded(settings, nullptr, nullptr, machine);
}

rc1000_status rc1000_open_recorded(const char* settings, const char* trace, const char* wave,
                                   rc1000_machine** machine) {
  return guarded([&] {
    rc1000_machine*& result = required(machine, "machine");
    const Settings chosen = program_settings(settings);
    Machine* current = current_machine().get();
    if (current == nullptr || current->is_open_in_program) {
      current = &open_for_program(chosen, trace, wave);
    } else {
      check_can_adopt(*current, chosen, trace != nullptr || wave != nullptr);
      current->is_open_in_program = true;
    }
    result = current->handle;
  });
}

rc1000_status rc1000_close_at(RC1000_SITE, rc1000_machine* machine) {
  return untimed([&](Machine& current) {
    current.handles.get(machine);
    check_outside_simulated_threads();
    current.is_open_in_program = false;
    close_machine(current, {"rc1000_close", file, line});
  });
}

rc1000_status rc1000_attach(rc1000_machine** machine) {
  return guarded([&] {
    rc1000_machine*& result = required(machine, "machine");
    if (!current_machine())
      open_for_program(program_settings(nullptr), nullptr, nullptr).is_open_in_program = false;
    ++current_machine()->attached_libraries;
    result = current_machine()->handle;
  });
}

rc1000_status rc1000_detach(rc1000_machine* machine) {
  return untimed([&](Machine& current) {
    current.handles.get(machine);
    check_outside_simulated_threads();
    if (current.attached_libraries == 0)
      throw Error(RC1000_E_ARGUMENT, "no library is attached to the machine");
    if (--current.attached_libraries == 0 && !current.is_open_in_program)
      close_machine(current, {"rc1000_detach", nullptr, 0});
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
    required(node, "node") = current.node_handles[index];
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
    machine.checker.callers.current().accesses_secrets = on != 0 && machine.recording.note_secret();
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
    machine.checker.loops.note_poll(call, {Poll::Kind::kDelay, static_cast<std::uint64_t>(line)});
    fail_for_violations(call);
  });
}
