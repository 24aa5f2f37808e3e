// The simulated machine for one run: opens its devices and recordings, and reports its failures.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/observer.h"
#include "platform/host_api/open_machine.h"
#include "platform/recording/recording_request.h"
#include "platform/settings/settings.h"
#include "sw/fastaes/device.h"
#include "sw/fastaes/job.h"
#include "sw/jobs/devices.h"
#include "sw/jobs/job_report.h"
#include "sw/jobs/user_kernel.h"

namespace rc1000::jobs {

struct MachineRequest {
  platform::Settings settings;
  DeviceList devices;
  platform::RecordingRequest recording;
  std::optional<UserKernel> kernel;  // which the GPU runs, in place of AES
};

bool has_bus_design(const MachineRequest& machine);

class MachineRun {
 public:
  using Devices = std::span<fastaes::Device* const>;

  // `bytes` is the maximum amount of data that any one device will process, if that is known.
  MachineRun(MachineRequest request, std::optional<std::uint64_t> bytes, Observer& observer);
  ~MachineRun();
  MachineRun(const MachineRun&) = delete;
  MachineRun& operator=(const MachineRun&) = delete;

  rc1000_node* node() const { return machine_.node(); }

  // Opens the devices, except an FPGA with a bus design and a GPU with a kernel, and calls `work`.
  // Returns false if the simulated machine has failed, which the observer has then been told. Any
  // other error is thrown. If the devices reject the settings or the design, no earlier recording
  // is replaced.
  bool execute(const std::function<void(Devices)>& work);

  // Adds a job of the device with this index to the trace and the report.
  void add_result(std::size_t device, const fastaes::Result& result);

  // Record that a device's output, or the first two devices' outputs, have been compared.
  void add_check(std::size_t device, const char* reference,
                 std::optional<std::uint64_t> first_mismatch);
  void add_mutual_check(std::optional<std::uint64_t> first_mismatch);

  // Closes the recording. Returns the results and every diagnostic.
  JobReport finish();

 private:
  void report_replay_command() const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  MachineRequest request_;
  Observer& observer_;
  std::string replay_;  // empty unless faults are injected
  platform::OpenMachine machine_;
  JobReport report_;
  bool has_started_ = false;
};

}  // namespace rc1000::jobs
