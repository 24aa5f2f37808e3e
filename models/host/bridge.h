// A host bridge. It carries the CPU's accesses to one bus, and that bus's DMA to host memory.
//
// The CPU's accesses are sent one at a time, in order. A memory write is posted: the CPU continues
// as soon as there is room in the queue. Any other access waits for its response, and therefore for
// all earlier writes.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>
#include <systemc>

#include "models/host/dma_target.h"
#include "models/pci/transaction.h"
#include "models/tlm/fault.h"
#include "traces/recorder/recorder.h"

namespace rc1000::host {

class Bridge : public sc_core::sc_module {
 public:
  struct Params {
    Picoseconds latency = 0;  // each way, between the CPU and the bus
    unsigned posted_writes = 1;
    Latency posted_write = {};
  };
  // One access by the CPU.
  struct Access {
    pci::Space space;
    std::uint64_t address;
    unsigned bytes;  // 1, 2 or 4
    // `cause` is the host API call that made the access. `via` is the BAR or register that supplied
    // the address, for diagnostics.
    Cause cause;
    const char* via = "";
    bool abort_reported = false;  // the checker has already reported why it will abort
    std::string reason;           // why it will abort, if the caller knows
  };
  // A posted write that has reached its target. Posted writes are numbered from 1.
  struct CompletedWrite {
    std::uint64_t number = 0;
    Picoseconds time = 0;
    Cause cause;
  };
  struct Answer {
    tlm::tlm_response_status response = tlm::TLM_INCOMPLETE_RESPONSE;
    std::uint32_t value = 0;
    std::string reason;  // for an abort, if that is known
  };

  tlm_utils::simple_initiator_socket<Bridge> downstream{"downstream"};
  tlm_utils::simple_target_socket<Bridge> upstream{"upstream"};

  Bridge(const sc_core::sc_module_name& name, const Params& params, DmaTarget& memory,
         Recorder& recorder);

  // Both block, so call them from an SC_THREAD. A posted write that aborts later is reported as a
  // diagnostic, because its call has already returned.
  Answer read(const Access& access);
  Answer write(const Access& access, std::uint32_t value);
  // Blocks until all writes posted so far have reached their targets.
  void flush();

  std::uint64_t posted() const { return posted_; }
  const CompletedWrite& last_completed_write() const { return completed_; }
  bool has_posted_writes() const { return posted_ != completed_.number; }

 private:
  SC_HAS_PROCESS(Bridge);

  struct Queued {
    Access access;
    tlm::tlm_command command;
    std::uint32_t value;
    Picoseconds arrives;
    Answer* answer;  // null for a posted write
  };

  Answer wait_for_response(const Access& access, tlm::tlm_command command, std::uint32_t value);
  void enqueue(const Queued& queued);
  void drain();
  void send(Queued& next);
  void serve_dma(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned serve_debug(tlm::tlm_generic_payload& payload);

  Params params_;
  DmaTarget& memory_;
  Recorder& recorder_;
  std::deque<Queued> queue_;
  bool sending_ = false;
  std::uint64_t posted_ = 0;
  CompletedWrite completed_;
  sc_core::sc_event enqueued_;
  sc_core::sc_event finished_;
  pci::Request request_;
};

}  // namespace rc1000::host
