// The PCI bus and its devices, elaborated from the settings, with a virtual machine as their host.
// This header does not include SystemC.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/diagnostics.h"
#include "platform/guest/transport.h"
#include "platform/recording/recording_request.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// Every member throws Error.
class GuestMachine {
 public:
  // `modules` are the files of the kernel modules that the guest may load.
  GuestMachine(Settings settings, Transport& transport,
               const std::vector<std::filesystem::path>& modules, Diagnostics::Listener listener,
               RecordingRequest recording);
  ~GuestMachine();

  // Loads fpga.design, as a flash memory would at power-on. Then serves the guest until it
  // disconnects, or a violation's policy is `abort`. A guest's access cannot return an error, so
  // after any other violation the card behaves as the hardware would.
  // `on_tick` is called often, and may be empty.
  void run(std::function<void()> on_tick);
  // The state of the devices and the mappings, for a debugger.
  std::vector<std::string> dump();
  // Closes the trace and the waveform. An empty `failure` means that the guest finished its work.
  void close(const std::string& failure = {});

  const std::vector<Diagnostic>& diagnostics() const;

 private:
  struct Inside;
  std::unique_ptr<Inside> inside_;
};

}  // namespace rc1000::platform
