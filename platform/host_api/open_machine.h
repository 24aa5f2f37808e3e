// rc1000_open() for C++ programs of this project, which have their own Settings and want the
// diagnostics. It includes no SystemC header.
#pragma once

#include <rc1000/host.h>

#include <string>
#include <vector>

#include "base/diagnostics.h"
#include "platform/recording/recording_request.h"
#include "platform/settings/settings.h"
#include "traces/store/record.h"

namespace rc1000::platform {

// Every member throws Error.
class OpenMachine {
 public:
  explicit OpenMachine(Settings settings, Diagnostics::Listener listener = {},
                       RecordingRequest recording = {});
  ~OpenMachine() { rc1000_close(machine_); }
  OpenMachine(const OpenMachine&) = delete;
  OpenMachine& operator=(const OpenMachine&) = delete;

  rc1000_machine* handle() const { return machine_; }
  rc1000_node* node() const { return node_; }
  const std::vector<Diagnostic>& diagnostics() const { return *diagnostics_; }
  void report(const Diagnostic& diagnostic) const;

  // Starts OpenCL now, so that a job which cannot have it fails before it begins. Without this it
  // starts at the first launch, and a failure is that launch's fault.
  void prepare_gpu() const;

  // Adds a job to the trace. The record's name is a device's.
  void record_job(Record job) const;
  // Either the new recordings replace the previous files, or the previous files are restored.
  void keep_recording() const;
  void discard_recording() const noexcept;
  // Runs the designs' final blocks, and closes the trace and the waveform ahead of the machine,
  // so that their diagnostics can be seen. The run has failed if there is a `failure`, or a
  // diagnostic of an error.
  void close_recording(const std::string& failure = {}) const;

 private:
  rc1000_machine* machine_ = nullptr;
  rc1000_node* node_ = nullptr;
  const std::vector<Diagnostic>* diagnostics_ = nullptr;
};

}  // namespace rc1000::platform
