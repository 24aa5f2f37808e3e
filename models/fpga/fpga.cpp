#include "models/fpga/fpga.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/base/kernel_time.h"

namespace rc1000::fpga {
namespace {

constexpr Hertz kSramAccessesPerSecond = 33'000'000;

double megahertz(Hertz rate) {
  return static_cast<double>(rate) / 1e6;
}

}  // namespace

Fpga::Fpga(const sc_core::sc_module_name& name, const Params& params, Recorder& recorder)
    : sc_module(name),
      params_(params),
      recorder_(recorder),
      configurations_(recorder.track(this->name(), "configuration")),
      configured_(recorder.signal(std::string(this->name()) + ".configured")) {
  probes_.commands = recorder.track(this->name(), "command");
  for (unsigned lane = 0; lane < RC1000_MAX_LANES && recorder.active(); ++lane) {
    probes_.lanes.emplace_back(recorder, fmt::format("{}.lane{}", this->name(), lane), lane,
                               clocks_, bank_watcher_);
  }
  if (recorder.waveform() != nullptr) {
    probes_.datapath.emplace(recorder, this->name(), clocks_, probes_.lanes,
                             [this] { catch_up_for_waveform(); });
  }
  if (!params.shortcuts) {
    for (BankPort& bank : banks) bank.forbid_dmi();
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
}

void Fpga::expect(const Design& design) {
  if (probes_.datapath) probes_.datapath->declare(design);
}

void Fpga::configure(const Design& design, const Cause& cause) {
  catch_up(now());
  if (shell_) shell_->reset(now());
  if (probes_.datapath) probes_.datapath->unloaded();
  shell_.reset();
  configurations_.add(cause, [&] {
    return Record{.name = design->name, .start = now(), .end = now() + params_.configuration_time};
  });
  reconfigured_.notify(sc_core::SC_ZERO_TIME);
  wait_for(params_.configuration_time);

  std::array<BankPort*, RC1000_CARD_BANKS> ports{};
  std::ranges::transform(banks, ports.begin(), [](BankPort& bank) { return &bank; });
  shell_.emplace(design, ports, clocks_, now(), params_.shortcuts, probes_);
  caught_up_ = now();
  if (probes_.datapath) probes_.datapath->loaded(design, now());
  reconfigured_.notify(sc_core::SC_ZERO_TIME);
}

void Fpga::step() {
  ++wakeups_;
  catch_up(now());
  sample_inputs();
  configured.write(shell_.has_value());
  configured_.set(now(), shell_.has_value());
  const unsigned request = shell_ ? shell_->bank_request() : 0;
  for (unsigned bank = 0; shell_ && bank < banks.size(); ++bank) {
    if (((request & ~bank_request.read()) >> bank & 1U) == 0) continue;
    recorder_.blame(wire_of(bank_request), shell_->start_cause(bank), bank);
  }
  bank_request.write(request);
  gpi.write(shell_ && shell_->working());
  sleep();
  recorder_.tick();
}

// This stops short of the present, whose edges are the process's own to act on.
void Fpga::catch_up_for_waveform() {
  if (catching_up_ || !shell_) return;
  catch_up(std::max(caught_up_, earlier_by(now(), 1)));
}

void Fpga::catch_up(Picoseconds time) {
  if (!shell_) return;
  caught_up_ = time;
  catching_up_ = true;
  const Shell::Effects effects = shell_->run_through(time);
  catching_up_ = false;
  std::uint8_t taken = 0;
  if (effects.control_taken) control->nb_get(taken);
  if (effects.status) {
    status->nb_put(*effects.status);
    recorder_.blame(wire_of(status), effects.status_cause);
  }
  if (effects.lane_started) check_ratings(*shell_);
  if (effects.halted) {
    const Instance& datapath = shell_->datapath();
    report(recorder_, Severity::kError, "design-fault",
           fmt::format("the design {} has stopped: {}", datapath.design().name, datapath.error()));
  }
}

void Fpga::sample_inputs() {
  bool retuned = false;
  for (const auto& [clock, rate] : {std::pair(&clocks_.memory, memory_clock.read()),
                                    std::pair(&clocks_.core, core_clock.read())}) {
    if (rate == clock->rate()) continue;
    clock->retune(rate, now());
    retuned = true;
  }
  const bool reset_begins = reset.read() && !in_reset_;
  in_reset_ = reset.read();
  if (!shell_) return;

  if (reset_begins) shell_->reset(now());
  if (retuned && shell_->working()) check_ratings(*shell_);
  shell_->inputs = {};
  if (in_reset_) return;
  if (std::uint8_t byte = 0; control->nb_peek(byte)) {
    shell_->inputs.control = byte;
    shell_->inputs.control_cause = recorder_.cause_on(wire_of(control));
  }
  shell_->inputs.status_ready = status->nb_can_put();
  shell_->inputs.bank_grant = bank_grant.read();
}

void Fpga::sleep() {
  const Edge next = shell_ ? shell_->next_effect() : kNever;
  if (next == kNever) {
    sc_core::next_trigger(input_changed_);
  } else {
    sc_core::next_trigger(to_sc_time(clocks_.memory.time_of(next) - now()), input_changed_);
  }
}

void Fpga::check_ratings(const Shell& shell) {
  const rc1000_design& design = shell.datapath().design();
  if (clocks_.core.rate() > design.rated_clock_hz) {
    report(
        recorder_, Severity::kWarning, "core-clock-above-rating",
        fmt::format("the core clock, {} MHz, is above the {} MHz that the design {} is rated "
                    "for; a real FPGA would miss timing",
                    megahertz(clocks_.core.rate()), megahertz(design.rated_clock_hz), design.name));
  }
  const unsigned cycles = shell.access_cycles();
  if (clocks_.memory.rate() > kSramAccessesPerSecond * cycles) {
    report(
        recorder_, Severity::kWarning, "sram-access-too-fast",
        fmt::format("SRAM accesses come at {:.6g} MHz, above its {} MHz; a real SRAM would miss "
                    "timing. Lower the memory clock, or give an access more than {} of its cycles",
                    megahertz(clocks_.memory.rate()) / cycles, megahertz(kSramAccessesPerSecond),
                    cycles));
  }
}

}  // namespace rc1000::fpga
