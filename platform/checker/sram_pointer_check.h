// Provides a program's direct pointer to a card's SRAM, and checks that the program accesses only
// the banks that the arbiter has granted to the host.
#pragma once

#include <list>

#include "platform/checker/call_observer.h"
#include "platform/checker/sram_window.h"
#include "platform/machine/device.h"

namespace rc1000::platform {

class SramPointerCheck final : public CallObserver {
 public:
  explicit SramPointerCheck(Callers& callers) : callers_(callers) {}

  // Throws Error if the device has no banks.
  void* pointer_to(Device& device, const Cause& call);

  // Time does not pass between calls, so only a call can change the banks that the host holds.
  void before_call(const Cause& call) override;
  void after_call(const Call& call, rc1000_status status) override;
  void at_close(const Cause& closing) override { before_call(closing); }

 private:
  struct Pointer {
    Pointer(Device& its_device, const Cause& made);

    Device& device;
    SramWindow window;
    unsigned held;
    Cause last_call;
  };

  void check(const Pointer& pointer, const Cause& call);

  Callers& callers_;
  std::list<Pointer> pointers_;
};

}  // namespace rc1000::platform
