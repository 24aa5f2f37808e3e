// Configuration of the FPGA, and the SystemC process that runs the loaded design.
#include "models/fpga/fpga.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/at_exit.h"
#include "base/bits.h"
#include "base/units.h"
#include "models/fpga/pins/bus_design.h"
#include "models/fpga/shell/shell.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"
#include "models/tlm/sanitizer_stack.h"

namespace rc1000::fpga {

Fpga::Fpga(const sc_core::sc_module_name& name, Params params, Recorder& recorder)
    : sc_module(name),
      params_(std::move(params)),
      recorder_(recorder),
      configurations_(recorder.track(this->name(), "configuration")),
      configured_(recorder.signal(std::string(this->name()) + ".configured")),
      probes_(recorder, this->name(), clocks_, [this] { catch_up(); }),
      context_{clocks_,
               {},
               recorder,
               probes_,
               rtl_output_.attached_to({.seed = params_.seed,
                                        .random_initial = params_.random_initial,
                                        .plusargs = params_.plusargs.c_str()}),
               params_.shortcuts,
               params_.fast,
               nullptr,
               this->name(),
               params_.stall_probability} {
  for (unsigned bank = 0; bank < banks.size(); ++bank) {
    context_.banks[bank] = &banks[bank];
    if (!params_.shortcuts) banks[bank].forbid_dmi();
  }
  SC_METHOD(step);
}

void Fpga::end_of_elaboration() {
  input_changed_ |= reconfigured_;
  input_changed_ |= memory_clock->value_changed_event();
  input_changed_ |= core_clock->value_changed_event();
  input_changed_ |= reset->value_changed_event();
  input_changed_ |= bank_grant->value_changed_event();
  input_changed_ |= control->ok_to_get();
  input_changed_ |= status->ok_to_put();
  input_changed_ |= gpo->value_changed_event();
  bus_input_changed_ |= input_changed_;
  bus_input_changed_ |= host_request->value_changed_event();
  bus_input_changed_ |= window.started();
}

void Fpga::expect(const Design& design) {
  if (probes_.rtl_signals) probes_.rtl_signals->declare(design);
}

void Fpga::configure(const Design& design, const Cause& cause) {
  std::shared_ptr<const Interfaces> interfaces;
  if (design->kind == RC1000_DESIGN_BUS)
    interfaces = std::make_shared<const Interfaces>(Interfaces::parse(design->interfaces));
  const Picoseconds end = now() + params_.configuration_time;
  configurations_.add(cause,
                      [&] { return Record{.name = design->name, .start = now(), .end = end}; });
  if (logic_) {
    inside_logic_ = true;
    exchange_bytes();
    if (!finished_) logic_->finish();
    logic_->halt(now());
    if (probes_.datapath) probes_.datapath->unloaded();
    logic_.reset();
    inside_logic_ = false;
  }
  interfaces_.reset();
  window.finish(std::nullopt);
  configuring_ = true;
  const AtExit done([this] { configuring_ = false; });
  reconfigured_.notify(sc_core::SC_ZERO_TIME);

  const Hertz slower = std::min(memory_clock.read(), core_clock.read());
  wait_until(earlier_by(end, scale_up(kResetEdges, kSecond, slower)));
  follow_clocks();
  design_ = design;
  inputs_ = {};
  finished_ = false;
  interfaces_ = std::move(interfaces);
  if (interfaces_) {
    logic_ = std::make_unique<BusDesign>(design, *interfaces_, context_, now());
  } else if (design->kind == RC1000_DESIGN_BOARD) {
    logic_ = std::make_unique<BoardDesign>(design, context_, context_.environment, now());
  } else {
    logic_ = std::make_unique<Shell>(design, context_, now());
  }
  stepped_ = now();
  begin_reset();
  reconfigured_.notify(sc_core::SC_ZERO_TIME);

  wait_until(end);
  last_exchange_ = now();
  reconfigured_.notify(sc_core::SC_ZERO_TIME);
}

void Fpga::finish() {
  if (inside_logic_ || !logic_ || finished_) return;
  catch_up();
  finished_ = true;
  logic_->finish();
}

void Fpga::step() {
  set_sanitizer_main_stack();  // RTL stops by throwing an exception
  ++wakeups_;
  inside_logic_ = true;
  if (logic_) exchange_bytes();
  follow_clocks();
  const bool was_asserted = std::exchange(reset_asserted_, reset.read());
  if (reset_asserted_ && !was_asserted) begin_reset();
  if (logic_) {
    inputs_.set(clocks_.memory.edge_by(now()), sample_inputs());
    logic_->drive(inputs_.outputs(), now());
    enforce_silence_limit();
    if (interfaces_) enforce_window_timeout();
  }
  drive_outputs();
  sleep();
  inside_logic_ = false;
  recorder_.tick();
}

void Fpga::exchange_bytes() {
  stepped_ = now();
  const unsigned requested = logic_->bank_request();
  const Logic::Effects effects = logic_->step(now());
  inputs_.clock(clocks_.memory.edge_by(now()), effects, requested & ~logic_->bank_request());
  std::uint8_t taken = 0;
  if (effects.control_taken) control->nb_get(taken);
  if (effects.status) {
    status->nb_put(*effects.status);
    recorder_.set_cause_on(wire_of(status), effects.status_cause);
    if (design_->lanes != 0) command_monitor_.sent(*effects.status, effects.status_cause);
  }
  if (effects.control_taken || effects.status) last_exchange_ = now();
  if (effects.window_data && window.access()) {
    if (window.access()->is_command()) last_exchange_ = now();
    window.finish(effects.window_data);
  }
}

void Fpga::follow_clocks() {
  for (const auto& [clock, rate] : {std::pair(&clocks_.memory, memory_clock.read()),
                                    std::pair(&clocks_.core, core_clock.read())}) {
    if (rate == clock->rate()) continue;
    for (LaneProbe& lane : probes_.lanes) lane.before_retuning();
    clock->retune(rate, now());
  }
}

void Fpga::begin_reset() {
  command_monitor_.reset();
  window.finish(std::nullopt);
  last_memory_reset_edge_ = clocks_.memory.edge_by(now()) + kResetEdges;
  last_core_reset_edge_ = clocks_.core.edge_by(now()) + kResetEdges;
  last_exchange_ = now();
}

// The time at which the latest reset has lasted kResetEdges of both clocks. If it already has, the
// result is not later than now.
Picoseconds Fpga::reset_ends() const {
  const auto time_of = [](const Clock& clock, Edge edge) {
    return edge > clock.edge_by(now()) ? clock.time_of(edge) : 0;
  };
  return std::max(time_of(clocks_.memory, last_memory_reset_edge_),
                  time_of(clocks_.core, last_core_reset_edge_));
}

Logic::Inputs Fpga::sample_inputs() const {
  Logic::Inputs inputs{.reset = configuring_ || reset_asserted_ || reset_ends() > now(),
                       .bank_grant = bank_grant.read(),
                       .gpo = gpo.read()};
  if (inputs.reset) return inputs;
  if (interfaces_) {
    inputs.host_request = host_request.read();
    inputs.window = window.access();
  }
  if (std::uint8_t byte = 0; control->nb_peek(byte)) {
    inputs.control = byte;
    inputs.control_cause = recorder_.cause_on(wire_of(control));
  }
  inputs.status_ready = status->nb_can_put();
  return inputs;
}

void Fpga::enforce_silence_limit() {
  // A design with lanes runs in a shell, which has a separate timeout for them. So time during
  // which a lane works (GPI is high) does not count towards the silence limit.
  if (design_->lanes != 0 && (logic_->gpi() || gpi.read())) last_exchange_ = now();
  if (now() - last_exchange_ < params_.silence_limit || logic_->idle() ||
      clocks_.memory.edge_by(now()) % kInspectionEdges != 0 || sc_core::sc_pending_activity()) {
    return;
  }
  const std::optional<WindowAccess>& poll = window.access();
  flag(recorder_,
       {Rule::kDesignSilent,
        fmt::format("the host has {} for {}: {}. The design is halted",
                    poll ? "only polled the design" : "waited with no timeout, and had no response",
                    format_time(params_.silence_limit), describe()),
        {},
        poll ? poll->cause : Cause{}});
  logic_->halt(now());
}

void Fpga::enforce_window_timeout() {
  if (logic_->halted()) {
    return window.fail(Violation{.rule = Rule::kNoDesign,
                                 .message = fmt::format("the design {} has stopped", design_->name),
                                 .fix = "load the design again"});
  }
  const std::optional<WindowAccess>& access = window.access();
  if (!access || now() < window.deadline(params_.window_timeout)) return;
  const Violation timeout{
      Rule::kBusTimeout,
      fmt::format("the design {} has not answered the {} offset {:#x} within {}: {}", design_->name,
                  access->writes ? "write to" : "read of", access->address,
                  format_time(params_.window_timeout), logic_->explain_timeout(*access)),
      {},
      access->cause};
  flag(recorder_, timeout);
  window.fail(timeout);
}

void Fpga::drive_outputs() {
  const bool ready = logic_ && !configuring_;
  configured.write(ready);
  configured_.set(now(), ready);
  const unsigned request = logic_ ? logic_->bank_request() : 0;
  for (unsigned bank = 0; logic_ && bank < banks.size(); ++bank) {
    if (!has_bit(request & ~bank_request.read(), bank)) continue;
    recorder_.set_cause_on(wire_of(bank_request), logic_->request_cause(bank), bank);
  }
  bank_request.write(request);
  gpi.write(logic_ && logic_->gpi());
  const bool interrupts = logic_ && logic_->irq();
  if (interrupts && !irq.read()) {
    last_exchange_ = now();
    recorder_.set_cause_on(wire_of(irq), logic_->request_cause(0));
  }
  irq.write(interrupts);
}

void Fpga::sleep() {
  Picoseconds wake = kForever;
  if (logic_) {
    wake = reset_ends() > now() ? reset_ends() : window.deadline(params_.window_timeout);
    const auto wake_by = [&](Edge edge) {
      if (edge != kNever) wake = std::min(wake, clocks_.memory.time_of(edge));
    };
    wake_by(inputs_.next_change());
    wake_by(logic_->next_effect(now(), std::min(wake, next_event())));
  }
  const sc_core::sc_event_or_list& inputs = interfaces_ ? bus_input_changed_ : input_changed_;
  if (wake == kForever) {
    sc_core::next_trigger(inputs);
  } else {
    sc_core::next_trigger(to_sc_time(wake - now()), inputs);
  }
}

// Edges at the current time are left to step().
void Fpga::catch_up() {
  if (inside_logic_ || !logic_) return;
  inside_logic_ = true;
  if (!finished_ && now() > stepped_) logic_->run_through(now() - 1);
  if (probes_.datapath) probes_.datapath->settle();
  if (probes_.board_design) probes_.board_design->settle();
  inside_logic_ = false;
}

bool Fpga::is_quiet() const {
  if (configuring_) return false;
  return !logic_ || logic_->is_quiet() || now() - last_exchange_ >= params_.silence_limit;
}

std::string Fpga::describe() const {
  if (configuring_) return "the FPGA is being configured";
  if (!logic_) return "the FPGA has no design";
  const std::string design = fmt::format("the design {} ", design_->name);
  if (logic_->halted()) return design + "has stopped";
  if (reset.read()) return design + "is held in reset";
  std::string text = design + (interfaces_      ? logic_->history()
                               : logic_->idle() ? "is idle"
                                                : "is running");
  if (std::uint8_t byte = 0; control->nb_peek(byte)) {
    text += ", has not taken the control byte " +
            value_text(byte, recorder_.cause_on(wire_of(control)), 2);
  }
  if (const unsigned awaited = bank_request.read() & ~bank_grant.read()) {
    text += fmt::format(", waits for the banks {:#x}, which the host holds", awaited);
  }
  if (interfaces_) return text;
  return text + (status->nb_can_put() ? ", and has no status byte waiting"
                                      : ", and has a status byte waiting");
}

}  // namespace rc1000::fpga
