// The machine of one command: its devices, its recording, and the telling of a failure.
#pragma once

#include <chrono>
#include <functional>
#include <span>

#include "platform/host_api/open_machine.h"
#include "sw/cli/device_names.h"
#include "sw/cli/job_report.h"

namespace rc1000::cli {

class MachineRun {
 public:
  using Devices = std::span<fastaes::Device* const>;

  // `bytes` is the most that a device will be given, if that is known.
  MachineRun(const char* command, const Options& options, platform::Settings settings,
             std::vector<DeviceName> devices, std::optional<std::uint64_t> bytes);
  ~MachineRun();
  MachineRun(const MachineRun&) = delete;
  MachineRun& operator=(const MachineRun&) = delete;

  rc1000_node* node() const { return machine_.node(); }

  // Opens the devices for `work`. Returns false if the machine has failed, which has then been
  // said. Any other failure is passed on. If the devices reject the settings or the design, no
  // earlier recording is replaced.
  bool attempt(const std::function<void(Devices)>& work);

  // Enters a job of the device with this index in the trace and the report.
  void note(std::size_t device, const fastaes::Result& result);

  // Closes the recording. Gives the results that were noted, and every diagnostic.
  JobReport finish();

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  platform::Settings settings_;
  std::vector<DeviceName> names_;
  platform::RecordingRequest recording_;
  std::string replay_;  // empty unless faults are injected
  platform::OpenMachine machine_;
  JobReport report_;
  bool has_begun_ = false;
};

}  // namespace rc1000::cli
