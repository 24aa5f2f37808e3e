// A streaming mapping: who owns each part of the buffer, and the rules of passing it to and fro.
//
// The CPU's own loads and stores cannot be seen. So each line of the buffer has a fingerprint,
// taken when it is handed to the device, and a store shows as a fingerprint that no longer fits.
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
  // Up to this size a buffer is looked over at each start and end of a DMA, which tells a change in
  // flight from one between transfers. A larger one is looked over once after each handing over.
  static constexpr std::size_t kSmallBytes = 1 << 20;

  struct Terms {
    std::span<std::uint8_t> buffer;
    rc1000_dma_direction direction;
    Cause made;
    bool bounces;  // the device works on a copy
  };

  // `turns` moves on whenever the program's own code may have run.
  DmaMapping(const Terms& terms, Recorder& recorder, const std::uint64_t& turns);

  const Terms& terms() const { return terms_; }
  std::span<std::uint8_t> device_side() const { return copy_ ? copy_->bytes() : terms_.buffer; }

  // Each takes a range within the buffer.
  void hand_to_cpu(std::size_t offset, std::size_t bytes, const Cause& cause);
  void hand_to_device(std::size_t offset, std::size_t bytes, const Cause& cause);
  // A call is about to start a DMA. Small buffers are looked over while `budget` lasts, in bytes.
  void expect_dma(std::size_t& budget);

  std::optional<pci::Refusal> access_error() override;
  void before(const tlm::tlm_generic_payload& dma, std::size_t offset, std::size_t bytes) override;
  void after(const tlm::tlm_generic_payload& dma, std::size_t offset, std::size_t bytes) override;

 private:
  enum class Owner : std::uint8_t { kDevice, kCpu, kShared };  // shared: a sync ended inside it

  // All but the owner are since the line was last handed to the device.
  struct Line {
    std::uint32_t fingerprint = 0;
    Owner owner = Owner::kDevice;
    bool used : 1 = false;                // by the device
    bool changed_while_idle : 1 = false;  // by the CPU, before a DMA was started
    bool rewritten : 1 = false;  // by the CPU, and handed over anew, since a DMA was started
  };

  std::span<Line> lines_of(std::size_t offset, std::size_t bytes);
  std::size_t offset_of(const Line& line) const { return (&line - lines_.data()) * kLineBytes; }
  std::span<const std::uint8_t> bytes_of(const Line& line) const;
  bool covers(const Line& line, std::size_t offset, std::size_t bytes) const;
  bool has_changed(const Line& line) const;
  std::uint32_t fingerprint_of(const Line& line) const;
  void look_for_changes_in_flight(const Cause& cause);
  // The line's place in the buffer goes between the two texts.
  void complain(Rule rule, const Line& line, const std::string& before, const std::string& after,
                const Cause& cause) const;

  Terms terms_;
  Recorder& recorder_;
  const std::uint64_t& turns_;
  std::uint64_t found_in_turn_;  // when the buffer was last seen to exist
  std::optional<LazyMemory> copy_;
  std::vector<Line> lines_;  // none if their rules are off

  const char* via_ = "";  // of the last DMA
  Cause handed_to_cpu_;
  Cause handed_to_device_;
  std::span<Line> unexamined_;  // handed over since the last start of a DMA
  bool seen_out_ = false;       // the last DMA reached the end, and found nothing changed
};

}  // namespace rc1000::platform
