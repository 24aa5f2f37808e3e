// Arbitration of the SRAM banks between the host and the FPGA.
#include "models/board/bank_arbiter.h"

#include <fmt/core.h>

#include "base/units.h"
#include "models/board/bank_probe.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"

namespace rc1000::board {

BankArbiter::BankArbiter(const sc_core::sc_module_name& name, const Params& params,
                         Recorder& recorder)
    : sc_module(name), params_(params), recorder_(recorder) {
  SC_METHOD(arbitrate);
  sensitive << host_request << fpga_request << switched_;
}

void BankArbiter::arbitrate() {
  unsigned host = 0;
  unsigned fpga = 0;
  switching_ = false;
  for (unsigned number = 0; number < banks_.size(); ++number) {
    Bank& bank = banks_[number];
    const unsigned bit = 1U << number;
    const bool host_requests = (host_request.read() & bit) != 0;
    const bool fpga_requests = (fpga_request.read() & bit) != 0;

    // A claim made at the current time can still be overridden, so that the order of delta cycles
    // cannot decide a tie.
    const bool settled = bank.claimed < now();
    const bool kept =
        settled &&
        (bank.owner == Side::kHost ? host_requests : bank.owner == Side::kFpga && fpga_requests);
    if (!kept)
      bank = {host_requests ? Side::kHost : fpga_requests ? Side::kFpga : Side::kNone, now()};
    if (bank.owner == Side::kNone) continue;

    const Picoseconds due = bank.claimed + params_.grant_latency;
    if (now() >= due && !bank.injected_delay) bank.injected_delay = choose_injected_delay(number);
    const Picoseconds granted = due + bank.injected_delay.value_or(0);
    if (now() < granted) {
      switching_ = true;
      switched_.notify(to_sc_time(granted - now()));
    } else {
      (bank.owner == Side::kHost ? host : fpga) |= bit;
      const auto& grant = bank.owner == Side::kHost ? host_grant : fpga_grant;
      if (recorder_.trace() != nullptr && (grant.read() & bit) == 0) {
        recorder_.set_cause_on(wire_of(grant), request_of_owner(number), number);
      }
    }
  }
  host_grant.write(host);
  fpga_grant.write(fpga);
}

Cause BankArbiter::request_of_owner(unsigned bank) const {
  const auto& request = banks_[bank].owner == Side::kHost ? host_request : fpga_request;
  return recorder_.cause_on(wire_of(request), bank);
}

Picoseconds BankArbiter::choose_injected_delay(unsigned bank) {
  Fault& fault = params_.slow_grant;
  if (!fault.should_inject()) return params_.late_grant(0, {});
  const Picoseconds delay = fault.delay();
  fault.announce(recorder_, {bank_path_beside(*this, bank), request_of_owner(bank)},
                 fmt::format("bank {} is granted {} late", bank, format_time(delay)));
  return delay;
}

}  // namespace rc1000::board
