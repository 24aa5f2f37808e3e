// Implements <rc1000/card_module.h>: the RC1000 as a module of a user's SystemC platform.

#include <rc1000/card_module.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "platform/checker/policies.h"
#include "platform/machine/card_device.h"
#include "platform/machine/design_catalog.h"
#include "platform/machine/model_params.h"
#include "platform/machine/program_settings.h"

namespace rc1000 {
namespace {

platform::Settings settings_for_a_card(const std::string& assignments) {
  if (sc_core::sc_get_time_resolution() != sc_core::sc_time(1, sc_core::SC_PS)) {
    throw Error(RC1000_E_UNSUPPORTED, "the RC1000 needs a time resolution of 1 ps");
  }
  reserve_standard_streams();
  platform::Settings settings = platform::program_settings(assignments.c_str());
  for (const char* key : {"fault.retry_storm", "fault.master_abort", "fault.target_abort"}) {
    if (settings.number(key) == 0) continue;
    throw bad_input("{} is a fault of the bus, and the bus here is yours", key);
  }
  if (!settings.text("stress.schedule").empty())
    throw bad_input("stress.schedule perturbs the host, and the host here is yours");
  if (settings.number("pci.cards") != 1 || !settings.text("pci.devices").empty()) {
    throw bad_input(
        "pci.cards and pci.devices add to the platform's bus, and the bus here is yours");
  }
  return settings;
}

constexpr const char* kReportType = "rc1000";

// The checker prints each diagnostic itself, and by default SystemC would throw for an error. So a
// report is only logged, unless the user has chosen its actions.
void set_default_report_actions() {
  using sc_core::sc_report_handler;
  const sc_core::sc_actions chosen = sc_report_handler::set_actions(kReportType, sc_core::SC_LOG);
  if (chosen != sc_core::SC_UNSPECIFIED) sc_report_handler::set_actions(kReportType, chosen);
}

void report_to_systemc(const Diagnostic& diagnostic) {
  if (is_error(diagnostic)) {
    SC_REPORT_ERROR(kReportType, describe(diagnostic).c_str());
  } else {
    SC_REPORT_WARNING(kReportType, describe(diagnostic).c_str());
  }
}

}  // namespace

struct CardModule::Inside {
  Inside(const std::string& module, const std::string& assignments)
      : settings(settings_for_a_card(assignments)),
        design(platform::settle_design(settings)),
        recorder(platform::program_listener(settings)),
        card_recorder(recorder, module, module),
        board("board", platform::board_params(settings), card_recorder) {}

  platform::Settings settings;
  fpga::Design design;
  Recorder recorder;
  Recorder card_recorder;  // adds the module's name to each diagnostic
  board::Board board;
};

CardModule::CardModule(const sc_core::sc_module_name& name, const std::string& settings)
    : sc_module(name), inside_(std::make_unique<Inside>(this->name(), settings)) {
  board::Plx9080& plx = inside_->board.plx;
  config.bind(plx.config);
  bar0.bind(*plx.bars[RC1000_CARD_BAR_PLX]);
  bar2.bind(*plx.bars[RC1000_CARD_BAR_SRAM]);
  bar3.bind(*plx.bars[RC1000_CARD_BAR_BOARD]);
  plx.dma.bind(dma);
  plx.interrupt.bind(interrupt);

  set_default_report_actions();
  platform::apply_policies(inside_->settings, inside_->recorder.checker());
  inside_->recorder.watch([](const Diagnostic& diagnostic, bool is_new) {
    if (is_new) {
      platform::show_to_debugger(diagnostic);
      report_to_systemc(diagnostic);
    }
    if (diagnostic.policy == Policy::kAbort)
      platform::abort_for(platform::reason_to_abort(diagnostic));
  });
}

CardModule::~CardModule() {
  inside_->board.fpga.finish();
}

void CardModule::load_design(const std::string& design) {
  const fpga::Design chosen =
      design.empty() ? inside_->design : platform::open_design(design, inside_->settings);
  // At time zero, the clocks' signals have yet to take their values.
  sc_core::wait(sc_core::SC_ZERO_TIME);
  platform::configure(inside_->board, chosen);
  wait_for(1);  // lets FPGA_STATE.CONFIGURED update
}

std::size_t CardModule::errors() const {
  return std::ranges::count_if(inside_->recorder.diagnostics(), is_error);
}

}  // namespace rc1000
