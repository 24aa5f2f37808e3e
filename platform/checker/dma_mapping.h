// A streaming DMA mapping. It tracks whether the CPU or the device owns each part of the buffer,
// and checks the sync rules.
//
// The simulator cannot observe the CPU's loads and stores. So it divides the buffer into lines of
// kLineBytes, hashes each line when the device becomes its owner, and detects a store as a change
// of the hash. A Cause identifies the host API call that led to an event.
#pragma once

#include <rc1000/host.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/host/memory.h"
#include "models/tlm/lazy_memory.h"
#include "traces/recorder/recorder.h"

namespace rc1000::platform {

const char* name_of(rc1000_dma_direction direction);

class DmaMapping final : public host::Memory::Observer {
 public:
  static constexpr std::size_t kLineBytes = 512;
  // A buffer up to this size is scanned at each start and end of a DMA, which distinguishes a
  // change during a transfer from one between transfers. A larger buffer is scanned once after each
  // sync for the device.
  static constexpr std::size_t kSmallBytes = 1 << 20;

  struct Params {
    std::span<std::uint8_t> buffer;
    rc1000_dma_direction direction;
    // The call that mapped the buffer.
    Cause made;
    bool uses_bounce_buffer;  // the device works on a copy
    bool detects_stores = true;
  };

  // `call_count` increases whenever the program's code may have run.
  DmaMapping(const Params& params, Recorder& recorder, const std::uint64_t& call_count);

  const Params& params() const { return params_; }
  std::span<std::uint8_t> device_side() const { return copy_ ? copy_->bytes() : params_.buffer; }

  // These transfer ownership of a byte range, which must lie within the buffer.
  void sync_for_cpu(std::size_t offset, std::size_t bytes, const Cause& cause);
  void sync_for_device(std::size_t offset, std::size_t bytes, const Cause& cause);
  // Called just before a DMA starts, to find the lines that the CPU has already changed. If the
  // buffer is small and fits in `budget`, all of it is scanned, and its size is subtracted from
  // `budget`.
  void expect_dma(std::size_t& budget);

  std::optional<pci::AbortInfo> access_error() override;
  // Host memory calls these two before and after each DMA access to the buffer.
  void before(const tlm::tlm_generic_payload& dma, std::size_t offset, std::size_t bytes) override;
  void after(const tlm::tlm_generic_payload& dma, std::size_t offset, std::size_t bytes) override;

 private:
  // kShared: a sync covered only part of this line.
  enum class Owner : std::uint8_t { kDevice, kCpu, kShared };

  // The hash and the flags cover the time since the line was last synced for the device.
  struct Line {
    std::uint32_t fingerprint = 0;
    Owner owner = Owner::kDevice;
    bool used : 1 = false;                // accessed by the device
    bool changed_while_idle : 1 = false;  // by the CPU, before a DMA was started
    bool rewritten : 1 = false;  // changed by the CPU and synced again since a DMA was started
  };

  std::span<Line> lines_of(std::size_t offset, std::size_t bytes);
  std::size_t offset_of(const Line& line) const { return (&line - lines_.data()) * kLineBytes; }
  std::span<const std::uint8_t> bytes_of(const Line& line) const;
  bool covers(const Line& line, std::size_t offset, std::size_t bytes) const;
  bool has_changed(const Line& line) const;
  std::uint32_t fingerprint_of(const Line& line) const;
  void check_for_changes_in_flight(const Cause& cause);
  // Reports a violation whose message is `before`, then the line's byte range, then `after`.
  void flag_line(Rule rule, const Line& line, const std::string& before, const std::string& after,
                 const Cause& cause) const;

  Params params_;
  Recorder& recorder_;
  const std::uint64_t& call_count_;
  std::uint64_t verified_at_call_;  // the call count when the buffer was last known to exist
  std::optional<LazyMemory> copy_;
  std::vector<Line> lines_;  // empty if no enabled rule needs them

  const char* via_ = "";  // the register that started the last DMA
  Cause last_sync_for_cpu_;
  Cause last_sync_for_device_;
  std::span<Line> unscanned_;          // lines synced for the device since a DMA last started
  bool last_dma_ended_clean_ = false;  // the last DMA reached the end, and found nothing changed
};

}  // namespace rc1000::platform
