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

  // Initialises OpenCL now, so that a job fails before it begins if OpenCL is unavailable.
  // Otherwise OpenCL is initialised at the first kernel launch, and the GPU reports a failure as a
  // fault of that launch.
  void prepare_gpu() const;

  // Adds a job to the trace. The record's name must be the name of the device that ran the job.
  void record_job(Record job) const;
  // keep_recording() lets the new trace and waveform replace the previous files of the same names.
  // discard_recording() restores the previous files.
  void keep_recording() const;
  void discard_recording() const noexcept;
  // Runs the RTL's `final` blocks, and closes the trace and the waveform. This happens before the
  // machine is closed, so that the caller can still read the resulting diagnostics. The run has
  // failed if `failure` is not empty, or if any diagnostic is an error.
  void close_recording(const std::string& failure = {}) const;

 private:
  rc1000_machine* machine_ = nullptr;
  rc1000_node* node_ = nullptr;
  const std::vector<Diagnostic>* diagnostics_ = nullptr;
};

}  // namespace rc1000::platform
