// A streaming DMA mapping. It tracks whether the CPU or the device owns each part of the buffer,
// and checks the sync rules.
//
// The simulator cannot observe the CPU's loads and stores. So it hashes each line of the buffer
// when the device becomes its owner, and detects a store as a change of the hash.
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
    Cause made;
    bool uses_bounce_buffer;  // the device works on a copy
  };

  // `call_count` increases whenever the program's code may have run.
  DmaMapping(const Params& params, Recorder& recorder, const std::uint64_t& call_count);

  const Params& params() const { return params_; }
  std::span<std::uint8_t> device_side() const { return copy_ ? copy_->bytes() : params_.buffer; }

  // Each takes a range within the buffer.
  void sync_for_cpu(std::size_t offset, std::size_t bytes, const Cause& cause);
  void sync_for_device(std::size_t offset, std::size_t bytes, const Cause& cause);
  // Called just before a DMA starts. Scans a small buffer if `budget` has that many bytes left.
  void expect_dma(std::size_t& budget);

  std::optional<pci::AbortInfo> access_error() override;
  void before(const tlm::tlm_generic_payload& dma, std::size_t offset, std::size_t bytes) override;
  void after(const tlm::tlm_generic_payload& dma, std::size_t offset, std::size_t bytes) override;

 private:
  enum class Owner : std::uint8_t { kDevice, kCpu, kShared };  // shared: a sync ended inside it

  // The hash and the flags cover the time since the line was last synced for the device.
  struct Line {
    std::uint32_t fingerprint = 0;
    Owner owner = Owner::kDevice;
    bool used : 1 = false;                // by the device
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
  // The message is `before`, the line's byte range, and `after`.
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
  std::span<Line> unscanned_;          // synced for the device since the last start of a DMA
  bool last_dma_ended_clean_ = false;  // the last DMA reached the end, and found nothing changed
};

}  // namespace rc1000::platform
