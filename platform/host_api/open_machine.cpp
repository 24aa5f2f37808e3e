#include "platform/host_api/open_machine.h"

#include "platform/host_api/call.h"

namespace rc1000::platform {
namespace {

void throw_if(rc1000_status status) {
  if (status != RC1000_OK) throw Error(status, "{}", rc1000_error());
}

}  // namespace

OpenMachine::OpenMachine(Settings settings, Diagnostics::Listener listener,
                         RecordingRequest recording) {
  throw_if(guarded([&] {
    build_machine(std::move(settings), std::move(listener), std::move(recording));
    const Machine& machine = *current_machine();
    machine_ = machine.handle;
    node_ = machine.node_handles.front();
    diagnostics_ = &machine.recorder.diagnostics();
  }));
}

void OpenMachine::report(const Diagnostic& diagnostic) const {
  throw_if(untimed([&](Machine& machine) { machine.recorder.report(diagnostic); }));
}

void OpenMachine::record_job(Record job) const {
  throw_if(untimed([&](Machine& machine) {
    const std::string path = fmt::format("{}.{}_job", machine.nodes.front()->host.name(), job.name);
    machine.recorder.track(path, "job").add({}, [&] { return std::move(job); });
  }));
}

void OpenMachine::keep_recording() const {
  throw_if(untimed([](Machine& machine) { machine.recording.keep(); }));
}

void OpenMachine::discard_recording() const noexcept {
  untimed([](Machine& machine) { machine.recording.discard(); });
}

void OpenMachine::close_recording(const std::string& failure) const {
  throw_if(untimed([&](Machine& machine) {
    machine.finish_devices();
    machine.recording.finalise(failure);
  }));
}

void OpenMachine::prepare_gpu() const {
  throw_if(untimed([](Machine& machine) {
    for (const auto& device : machine.nodes.front()->devices) device->prepare();
  }));
}

}  // namespace rc1000::platform
