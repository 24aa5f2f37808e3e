// The PCI bus and its devices, elaborated from the settings, with a virtual machine as their host.
// This header does not include SystemC.
#pragma once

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
  GuestMachine(Settings settings, Transport& transport, Diagnostics::Listener listener = {},
               RecordingRequest recording = {});
  ~GuestMachine();

  // Loads fpga.design, as a flash memory would at power-on. Then serves the guest until it
  // disconnects, or a violation's policy is `abort`. A guest's access cannot return an error, so
  // after any other violation the card behaves as the hardware would.
  void run();
  // Closes the trace and the waveform. An empty `failure` means that the guest finished its work.
  void close(const std::string& failure = {});

  const std::vector<Diagnostic>& diagnostics() const;

 private:
  struct Inside;
  std::unique_ptr<Inside> inside_;
};

}  // namespace rc1000::platform
