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
    const bool host_asks = (host_request.read() & bit) != 0;
    const bool fpga_asks = (fpga_request.read() & bit) != 0;

    // A claim made at this very instant stays open, so that delta cycles cannot decide a tie.
    const bool settled = bank.claimed < now();
    const bool kept =
        settled && (bank.owner == Side::kHost ? host_asks : bank.owner == Side::kFpga && fpga_asks);
    if (!kept) bank = {host_asks ? Side::kHost : fpga_asks ? Side::kFpga : Side::kNobody, now()};
    if (bank.owner == Side::kNobody) continue;

    const Picoseconds due = bank.claimed + params_.grant_latency;
    if (now() >= due && !bank.hindrance) bank.hindrance = draw_hindrance(number);
    const Picoseconds granted = due + bank.hindrance.value_or(0);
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

Picoseconds BankArbiter::draw_hindrance(unsigned bank) {
  Fault& fault = params_.slow_grant;
  if (!fault.strikes()) return 0;
  const Picoseconds delay = fault.delay();
  fault.announce(recorder_, {bank_path_beside(*this, bank), request_of_owner(bank)},
                 fmt::format("bank {} is granted {} late", bank, format_time(delay)));
  return delay;
}

}  // namespace rc1000::board
