// The register window of a bus design, between the board and the FPGA. It holds one access at a
// time, until the design answers it or the FPGA gives up.
#pragma once

#include <optional>
#include <string>
#include <systemc>

#include "models/fpga/logic/logic.h"
#include "models/tlm/kernel_time.h"

namespace rc1000::fpga {

class WindowPort {
 public:
  // ---- The board's side, for an SC_THREAD ----

  void wait_until_free() const {
    while (is_awaited_) sc_core::wait(ended_);
  }
  // Why an access would fail at once, if it would.
  const std::optional<Violation>& failure() const { return failure_; }
  // The port must be free, and have no failure.
  void start(const WindowAccess& access) {
    access_ = access;
    is_awaited_ = true;
    since_ = now();
    started_.notify(sc_core::SC_ZERO_TIME);
  }
  // Waits for the end of the access. Returns its data, or nothing if it has failed.
  std::optional<std::uint32_t> result() const {
    sc_core::wait(ended_);
    return result_;
  }

  // ---- The FPGA's side ----

  const sc_core::sc_event& started() const { return started_; }
  // An access that has timed out stays on the pins.
  const std::optional<WindowAccess>& access() const { return access_; }
  Picoseconds deadline(Picoseconds timeout) const {
    return is_awaited_ ? since_ + timeout : kForever;
  }

  void finish(std::optional<std::uint32_t> data) {
    access_.reset();
    fail(std::nullopt);
    result_ = data;
  }
  void fail(std::optional<Violation> reason) {
    failure_ = std::move(reason);
    result_.reset();
    if (std::exchange(is_awaited_, false)) ended_.notify();
  }

 private:
  std::optional<WindowAccess> access_;
  bool is_awaited_ = false;
  Picoseconds since_ = 0;
  std::optional<std::uint32_t> result_;
  std::optional<Violation> failure_;
  sc_core::sc_event started_;
  sc_core::sc_event ended_;
};

}  // namespace rc1000::fpga
