// An RC1000 as a device of a node.
#pragma once

#include "models/board/board.h"
#include "platform/machine/coverage.h"
#include "platform/machine/device.h"
#include "platform/settings/settings.h"

namespace rc1000::platform {

// Loads a design into the FPGA, from an SC_THREAD. Throws an Error if another thread is doing so.
void configure(board::Board& board, const fpga::Design& design, const Cause& cause = {});

class CardDevice final : public Device, private SramBanks {
 public:
  // `settings` must outlive this object. `design` is the design that fpga.design names.
  CardDevice(unsigned node, unsigned card, const Settings& settings, fpga::Design design,
             const Recorder& machine);

  pci::Function& function() override { return board_.plx; }

  void expect_default_design() override { board_.fpga.expect(default_design_); }
  void power_on() override { board_.fpga.configure(default_design_); }
  void finish() override;

  void load_design(const char* design, const Cause& cause) override;
  SramBanks* banks() override { return this; }

  bool is_busy() override;
  bool is_streaming() override;
  bool has_pending_work() override;
  std::uint64_t activity() override;
  std::vector<UnfinishedWork> unfinished_work() override;
  void note_timeout() override { board_.plx.dma_engine().note_timeout(); }

  std::vector<RegisterBlock> register_blocks() override;
  std::string target_of(const CpuAccess& access) override;
  std::vector<std::string> state() override;
  std::string summary() override { return board_.fpga.describe(); }
  std::vector<std::string> dump() override;

  bool writes_a_key(const CpuAccess& access) override;
  bool reads_interrupt_status(const CpuAccess& access) override;

 private:
  std::span<std::uint8_t> expose() override;
  std::span<const std::uint8_t> contents() override;
  unsigned held_by_host() const override { return board_.host_banks(); }

  const Settings& settings_;
  fpga::Design default_design_;
  Coverage coverage_;
  board::Board board_;

  // The state with which writes_a_key() parses the commands to the shell (the FPGA logic around the
  // cipher datapath).
  std::uint8_t command_ = 0;
  std::size_t argument_bytes_left_ = 0;
};

}  // namespace rc1000::platform
