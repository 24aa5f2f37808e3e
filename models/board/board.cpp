// Constructs the modules of the RC1000 card and connects their ports.
#include "models/board/board.h"

namespace rc1000::board {
namespace {

template <typename Signal, typename... Ports>
void connect(Signal& signal, Ports&... ports) {
  (ports.bind(signal), ...);
}

}  // namespace

Board::Board(const sc_core::sc_module_name& name, const Params& params, Recorder& recorder)
    : sc_module(name),
      plx("plx", params.plx, recorder),
      fpga("fpga", params.fpga, recorder),
      local_bus_("local_bus", recorder),
      control_("control", params.control, fpga, recorder),
      arbiter_("arbiter", params.arbiter, recorder),
      sram_("sram", recorder, params.bit_flip),
      bank_probe_("bank_probe", this->name(), recorder) {
  plx.local.bind(local_bus_.master);
  local_bus_.map(RC1000_CARD_LOCAL_SRAM, RC1000_CARD_SRAM_BYTES, sram_.host);
  local_bus_.map(RC1000_CARD_LOCAL_BOARD, RC1000_CARD_BOARD_BYTES, control_.registers);
  fpga.banks.bind(sram_.fpga);
  fpga.control.bind(control_.control_port);
  fpga.status.bind(control_.status_port);

  connect(memory_clock_, control_.memory_clock, fpga.memory_clock);
  connect(core_clock_, control_.core_clock, fpga.core_clock);
  connect(local_reset_, plx.local_reset, control_.local_reset);
  connect(fpga_reset_, control_.fpga_reset, fpga.reset);
  connect(fpga_configured_, fpga.configured, control_.fpga_configured);
  connect(gpo_, plx.user_out, fpga.gpo);
  connect(gpi_, fpga.gpi, plx.user_in);
  connect(host_request_, control_.host_request, arbiter_.host_request, fpga.host_request);
  connect(fpga_irq_, fpga.irq, control_.fpga_irq);
  connect(host_grant_, arbiter_.host_grant, control_.host_grant, sram_.host_grant);
  connect(fpga_request_, fpga.bank_request, arbiter_.fpga_request);
  connect(fpga_grant_, arbiter_.fpga_grant, control_.fpga_grant, sram_.fpga_grant, fpga.bank_grant);
  connect(board_interrupt_, control_.interrupt, plx.local_interrupt_in);
  connect(unconnected_, plx.local_interrupt_out);

  connect(host_request_, bank_probe_.request[BankProbe::kHost]);
  connect(host_grant_, bank_probe_.grant[BankProbe::kHost]);
  connect(fpga_request_, bank_probe_.request[BankProbe::kFpga]);
  connect(fpga_grant_, bank_probe_.grant[BankProbe::kFpga]);
  fpga.share(sram_.written());
  if (!recorder.active()) return;
  plx.watch_local_bus(
      [this](const auto& access) { bank_probe_.accessed(BankProbe::kHost, access); });
  fpga::BankWatcher watcher{
      [this](const auto& access) { bank_probe_.accessed(BankProbe::kFpga, access); },
      [this](const auto& access) { bank_probe_.show(BankProbe::kFpga, access); }};
  for (unsigned bank = 0; bank < watcher.busy.size(); ++bank)
    watcher.busy[bank] = bank_probe_.busy(BankProbe::kFpga, bank);
  fpga.watch_banks(std::move(watcher));
}

}  // namespace rc1000::board
