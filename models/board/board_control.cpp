// Read and write handlers of the board's registers.
#include "models/board/board_control.h"

#include <fmt/core.h>
#include <rc1000/card.h>
#include <rc1000/regs/board.h>

#include "base/bits.h"
#include "models/board/board_table.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"

namespace rc1000::board {
namespace {

void empty(tlm::tlm_fifo<std::uint8_t>& port) {
  std::uint8_t dropped = 0;
  port.nb_get(dropped);
}

}  // namespace

BoardControl::BoardControl(const sc_core::sc_module_name& name, const Params& params,
                           fpga::Fpga& fpga, Recorder& recorder)
    : sc_module(name),
      file_(board_table::kRegisters, RC1000_CARD_BOARD_BYTES,
            recorder.track(this->name(), "register")),
      window_(fpga, recorder),
      recorder_(recorder),
      control_full_(recorder.signal(std::string(this->name()) + ".control_full")),
      status_full_(recorder.signal(std::string(this->name()) + ".status_full")),
      reset_(recorder.signal(std::string(this->name()) + ".fpga_reset")) {
  registers.register_b_transport(this, &BoardControl::transport);
  registers.register_transport_dbg(this, &BoardControl::debug);

  file_.check_as("the board's registers (BAR3)", recorder);
  add_clock(RC1000_BOARD_MCLK, "MCLK", params.memory_clock, memory_clock);
  add_clock(RC1000_BOARD_VCLK, "VCLK", params.core_clock, core_clock);
  file_.on_write(RC1000_BOARD_BANK_REQUEST, [this](const auto& write) { request_banks(write); });
  file_.on_write(RC1000_BOARD_BANK_RELEASE,
                 [this](const auto& write) { requested_banks_ &= ~write.bits; });
  file_.compute(RC1000_BOARD_BANK_STATUS, [this] { return read_bank_status(); });
  file_.on_write(RC1000_BOARD_CONTROL, [this](const auto& write) { write_control(write); });
  file_.on_preview(RC1000_BOARD_CONTROL,
                   [this](const auto& write, Preview&) { check_configured(write); });
  file_.compute(RC1000_BOARD_STATUS, [this] { return read_status(); });
  file_.on_read(RC1000_BOARD_STATUS, [this] { empty(status_port); });
  file_.compute(RC1000_BOARD_FPGA_STATE, [this] { return read_fpga_state(); });
  file_.compute(RC1000_BOARD_IRQ_PENDING, [this] { return read_irq_pending(); });
  file_.on_preview(RC1000_BOARD_WINDOW_BASE, [this](const auto& write, Preview&) {
    announced_base_ = write.bits;
    ++posted_bases_;
  });
  file_.on_write(RC1000_BOARD_WINDOW_BASE, [this](const auto&) {
    if (posted_bases_ > 0) --posted_bases_;
  });

  SC_METHOD(drive_outputs);
  sensitive << written_ << local_reset << host_grant << fpga_irq << control_port.ok_to_get()
            << control_port.ok_to_put() << status_port.ok_to_get() << status_port.ok_to_put();
}

void BoardControl::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  synchronise_data_phase(payload, delay);
  if (is_in_window(payload)) return window_.transport(payload, file_[RC1000_BOARD_WINDOW_BASE]);
  if (payload.is_read() || payload.is_write()) window_.wait_for_posted_write();
  file_.transport(payload);
  if (payload.is_write()) written_.notify(sc_core::SC_ZERO_TIME);
}

bool BoardControl::is_in_window(const tlm::tlm_generic_payload& payload) const {
  return payload.get_address() >= RC1000_CARD_WINDOW && window_.is_present();
}

unsigned BoardControl::debug(tlm::tlm_generic_payload& payload) {
  if (is_in_window(payload)) {  // a debugger cannot read it without clocking the design
    const std::uint32_t base =
        posted_bases_ > 0 ? announced_base_ : file_[RC1000_BOARD_WINDOW_BASE];
    if (auto* announced = payload.get_extension<Preview>())
      window_.preview(payload, base, *announced);
    return 0;
  }
  // A write would bypass the range check that keeps the clocks running.
  return payload.is_write() ? 0 : file_.debug(payload);
}

void BoardControl::add_clock(std::uint32_t offset, const char* name, Hertz rate,
                             sc_core::sc_out<Hertz>& pin) {
  file_[offset] = static_cast<std::uint32_t>(rate);
  pin.initialize(rate);
  file_.on_write(offset, [this, offset, name](const RegisterFile::Write& write) {
    if (!check_rate(name, file_[offset], write)) file_[offset] = write.before;
  });
  file_.on_preview(offset, [this, name](const RegisterFile::Write& write, Preview&) {
    check_rate(name, write.bits, write);
  });
}

bool BoardControl::check_rate(const char* clock, std::uint32_t rate,
                              const RegisterFile::Write& write) {
  if (rate >= RC1000_CARD_MIN_CLOCK_HZ && rate <= RC1000_CARD_MAX_CLOCK_HZ) return true;
  flag(recorder_, {Rule::kClockOutOfRange,
                   fmt::format("{} = {} Hz is outside the clock chip's range, 400kHz to 100MHz; it "
                               "stays at {} Hz",
                               clock, rate, write.before),
                   fmt::format("{}.HZ", clock), write.cause});
  return false;
}

void BoardControl::check_configured(const RegisterFile::Write& write) {
  if (fpga_configured.read()) return;
  flag(recorder_, {Rule::kNoDesign,
                   fmt::format("the control byte {} is sent to an FPGA that has no design",
                               value_text(write.bits & RC1000_BOARD_CONTROL_DATA, write.cause, 2)),
                   "FPGA_STATE.CONFIGURED", write.cause});
}

void BoardControl::request_banks(const RegisterFile::Write& write) {
  const unsigned added = write.bits & RC1000_BOARD_BANK_REQUEST_BANKS & ~requested_banks_;
  requested_banks_ |= added;
  for (unsigned bank = 0; bank < RC1000_CARD_BANKS; ++bank) {
    if (has_bit(added, bank)) recorder_.set_cause_on(wire_of(host_request), write.cause, bank);
  }
  bank_request_cause_ = write.cause;
}

void BoardControl::write_control(const RegisterFile::Write& write) {
  const auto byte = static_cast<std::uint8_t>(write.bits);
  check_configured(write);
  if (local_reset.read()) {
    flag(recorder_,
         {Rule::kNoDesign, "a control byte is lost, because the 9080 holds the design in reset",
          "CNTRL.SOFTWARE_RESET", write.cause, "clear CNTRL.SOFTWARE_RESET first"});
  } else if (file_[RC1000_BOARD_FPGA_RESET] != 0) {
    flag(recorder_, {Rule::kNoDesign,
                     fmt::format("the control byte {} is lost, because the design is held in reset",
                                 value_text(byte, write.cause, 2)),
                     "FPGA_RESET.ASSERT", write.cause, "write 0 to FPGA_RESET first"});
  }
  if (control_port.nb_put(byte)) return recorder_.set_cause_on(wire_of(control_port), write.cause);
  flag(recorder_,
       {Rule::kControlPortOverrun,
        fmt::format("the control byte {} is lost, because the FPGA had not taken the one before",
                    value_text(byte, write.cause, 2)),
        "FPGA_STATE.CONTROL_FULL", write.cause});
}

std::uint32_t BoardControl::read_status() const {
  std::uint8_t byte = 0;
  return status_port.nb_peek(byte) ? RC1000_BOARD_STATUS_VALID | byte : 0;
}

std::uint32_t BoardControl::read_bank_status() const {
  const unsigned held = host_grant.read() & requested_banks_;
  return held << RC1000_BOARD_BANK_STATUS_HOST_SHIFT |
         fpga_grant.read() << RC1000_BOARD_BANK_STATUS_FPGA_SHIFT |
         (requested_banks_ & ~held) << RC1000_BOARD_BANK_STATUS_WAITING_SHIFT;
}

std::uint32_t BoardControl::read_fpga_state() const {
  return flag_if(status_port.nb_can_get(), RC1000_BOARD_FPGA_STATE_STATUS_FULL) |
         flag_if(!control_port.nb_can_put(), RC1000_BOARD_FPGA_STATE_CONTROL_FULL) |
         flag_if(fpga_configured.read(), RC1000_BOARD_FPGA_STATE_CONFIGURED) |
         flag_if(window_.is_present(), RC1000_BOARD_FPGA_STATE_HAS_WINDOW) |
         flag_if(fpga_irq.read(), RC1000_BOARD_FPGA_STATE_INTERRUPT);
}

std::uint32_t BoardControl::read_irq_pending() const {
  const bool granted = requested_banks_ != 0 && (requested_banks_ & ~host_grant.read()) == 0;
  return file_[RC1000_BOARD_IRQ_ENABLE] &
         (flag_if(status_port.nb_can_get(), RC1000_BOARD_IRQ_STATUS_FULL) |
          flag_if(control_port.nb_can_put(), RC1000_BOARD_IRQ_CONTROL_EMPTY) |
          flag_if(granted, RC1000_BOARD_IRQ_BANKS_GRANTED) |
          flag_if(fpga_irq.read(), RC1000_BOARD_IRQ_DESIGN));
}

void BoardControl::drive_outputs() {
  const bool reset =
      (file_[RC1000_BOARD_FPGA_RESET] & RC1000_BOARD_FPGA_RESET_ASSERT) != 0 || local_reset.read();
  if (reset) {
    empty(control_port);
    empty(status_port);
  }
  fpga_reset.write(reset);
  memory_clock.write(file_[RC1000_BOARD_MCLK]);
  core_clock.write(file_[RC1000_BOARD_VCLK]);
  host_request.write(requested_banks_);
  control_full_.set(now(), !control_port.nb_can_put());
  status_full_.set(now(), status_port.nb_can_get());
  reset_.set(now(), reset);

  const std::uint32_t pending = read_irq_pending();
  interrupt.write(pending != 0);
  if (pending == 0) return;
  if ((pending & RC1000_BOARD_IRQ_DESIGN) != 0)
    return recorder_.set_cause_on(wire_of(interrupt), recorder_.cause_on(wire_of(fpga_irq)));
  const auto& port = (pending & RC1000_BOARD_IRQ_STATUS_FULL) != 0 ? status_port : control_port;
  recorder_.set_cause_on(wire_of(interrupt), pending == RC1000_BOARD_IRQ_BANKS_GRANTED
                                                 ? bank_request_cause_
                                                 : recorder_.cause_on(wire_of(port)));
}

}  // namespace rc1000::board
