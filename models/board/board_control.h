// The board's registers (board.rdl): the two programmable clocks, the host's bank requests, the
// control and status ports, the FPGA's reset, the local interrupt, and a bus design's window.
#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <systemc>
#include <tlm>

#include "models/board/design_window.h"
#include "models/tlm/clock.h"
#include "models/tlm/register_file.h"
#include "traces/recorder/recorder.h"

namespace rc1000::board {

class BoardControl : public sc_core::sc_module {
 public:
  struct Params {
    Hertz memory_clock = 0;  // at power-on
    Hertz core_clock = 0;
  };

  tlm_utils::simple_target_socket<BoardControl> registers{"registers"};
  sc_core::sc_out<bool> interrupt{"interrupt"};
  sc_core::sc_in<bool> local_reset{"local_reset"};  // has the same effect as FPGA_RESET

  sc_core::sc_out<Hertz> memory_clock{"memory_clock"};
  sc_core::sc_out<Hertz> core_clock{"core_clock"};
  sc_core::sc_out<bool> fpga_reset{"fpga_reset"};
  sc_core::sc_in<bool> fpga_configured{"fpga_configured"};
  sc_core::sc_in<bool> fpga_irq{"fpga_irq"};

  sc_core::sc_out<unsigned> host_request{"host_request"};
  sc_core::sc_in<unsigned> host_grant{"host_grant"};
  sc_core::sc_in<unsigned> fpga_grant{"fpga_grant"};

  // Each port is a one-byte latch: control from the host to the FPGA, status in the other
  // direction. The FPGA binds to the other end of each.
  tlm::tlm_fifo<std::uint8_t> control_port{"control_port", 1};
  tlm::tlm_fifo<std::uint8_t> status_port{"status_port", 1};

  BoardControl(const sc_core::sc_module_name& name, const Params& params, fpga::Fpga& fpga,
               Recorder& recorder);

  const RegisterFile& register_file() const { return file_; }

 private:
  SC_HAS_PROCESS(BoardControl);

  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned debug(tlm::tlm_generic_payload& payload);

  bool is_in_window(const tlm::tlm_generic_payload& payload) const;
  void add_clock(std::uint32_t offset, const char* name, Hertz rate, sc_core::sc_out<Hertz>& pin);
  // Returns whether the clock chip can generate `rate`, and reports a violation if it cannot.
  bool check_rate(const char* clock, std::uint32_t rate, const RegisterFile::Write& write);
  void check_configured(const RegisterFile::Write& write);
  void request_banks(const RegisterFile::Write& write);
  void write_control(const RegisterFile::Write& write);
  std::uint32_t read_status() const;
  std::uint32_t read_bank_status() const;
  std::uint32_t read_fpga_state() const;
  std::uint32_t read_irq_pending() const;
  void drive_outputs();

  RegisterFile file_;
  DesignWindow window_;
  // WINDOW_BASE as the CPU last wrote it, and how many of its writes have yet to arrive.
  std::uint32_t announced_base_ = 0;
  unsigned posted_bases_ = 0;
  Recorder& recorder_;
  unsigned requested_banks_ = 0;
  Cause bank_request_cause_;
  sc_core::sc_event written_;
  Signal control_full_;
  Signal status_full_;
  Signal reset_;
};

}  // namespace rc1000::board
