// The simulator's end of the link to the guest's checker module (sw/guest/kernel/checker). It knows
// which line of a module is making a call, and passes the DMA API's calls to GuestMemory.
#pragma once

#include <rc1000/guest_protocol.h>

#include <functional>
#include <map>
#include <string>

#include "platform/guest/guest_memory.h"
#include "platform/guest/source_lines.h"

namespace rc1000::platform {

class CheckerLink {
 public:
  struct Parts {
    Transport& transport;
    GuestMemory& memory;
    SourceLines& lines;
    const std::map<unsigned, Device*>& devices;  // by slot
    Track calls;
    bool uses_bounce_buffers;
  };

  explicit CheckerLink(const Parts& parts) : parts_(parts) {}

  // If the access announces an event, this handles it and returns true.
  bool handle(const GuestBus::Access& access);
  // Numbers a new call. It has a source line if a checked module is making it.
  Cause next_call();

 private:
  struct Site {
    Cause line;
    std::string module;
  };
  struct Pool {
    Device* device;
    std::uint64_t block_bytes;
  };

  const Site* current_site() const;
  void describe_site();
  void choose_delay();
  void handle_memory_event();
  Cause record_call(const char* name, const GuestMemory::Range& range);
  GuestMemory::Path path_for(const Cause& call) const;

  Parts parts_;
  rc1000_guest_page* page_ = nullptr;
  std::map<std::uint64_t, Site> sites_;  // by return address
  std::map<std::uint64_t, Pool> pools_;
  std::map<std::uint32_t, std::uint32_t> threads_;  // by process id, in the order of their calls
  std::uint64_t calls_ = 0;
};

}  // namespace rc1000::platform
