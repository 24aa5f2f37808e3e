#include "models/fpga/pins/bus_design.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/units.h"
#include "models/fpga/logic/design_rules.h"

namespace rc1000::fpga {

BusDesign::BusDesign(const Design& design, const Interfaces& interfaces, const Context& context,
                     Picoseconds now)
    : BusMonitors(interfaces, context.recorder, context.path),
      BoardDesign(design, context, attached_to(context.environment), now),
      interfaces_(interfaces),
      other_activity_("its reset", now) {
  pins_.stall_probability = context.stall_probability;
  pins_.stall_seed = static_cast<std::uint32_t>(scramble(context.environment.seed));
}

bool BusDesign::has_external_effect() const {
  return BoardDesign::has_external_effect() || pins_.window_done != published_.window_done ||
         pins_.irq != published_.irq || has_violations();
}

Logic::Effects BusDesign::step(Picoseconds now) {
  Effects effects = BoardDesign::step(now);
  if (std::exchange(latest_seen_, latest_activity().time) != latest_seen_) idle_since_.reset();
  if (idle() && !idle_since_) idle_since_ = now;
  return effects;
}

Logic::Effects BusDesign::publish(Picoseconds now) {
  report_violations();
  const bool is_answered = pins_.window_done != published_.window_done;
  if (is_answered) check_clock();
  if (pins_.irq > published_.irq)
    other_activity_ = {"an interrupt from it or from a stream's bridge", now};
  Effects effects = BoardDesign::publish(now);
  if (is_answered) effects.window_data = pins_.window_rdata;
  return effects;
}

void BusDesign::start_access(const WindowAccess& access, Picoseconds now) {
  if (access.writes || !idle()) idle_since_.reset();
  host_accessed(access.cause, access.is_command());
  if (access.is_command()) last_control_ = access.cause;
  if (access.writes && access.is_bridge) {
    const auto port = std::ranges::find_if(interfaces_.ports, [&](const Interfaces::Port& one) {
      return access.address - one.offset < (one.bits + 7) / 8;
    });
    if (port != interfaces_.ports.end()) other_activity_ = {"a write to " + port->name, now};
  }
  sram_.note_host_access();
  pins_.window = {static_cast<std::uint8_t>(published_.window_done ^ 1U),
                  access.writes,
                  access.is_bridge,
                  static_cast<std::uint8_t>(access.enables),
                  access.address,
                  access.data};
  pins_.is_idle = published_.is_idle = 0;
}

void BusDesign::drive(const Inputs& inputs, Picoseconds now) {
  if (halted()) return;
  if (inputs.reset) {
    if (pins_.reset == 0) reset();
    other_activity_ = {"its reset", now};
    idle_since_.reset();
    pins_.window.request = pins_.window_done = published_.window_done = 0;
    pins_.irq = published_.irq = 0;
  } else if (inputs.window && pins_.window.request == published_.window_done) {
    start_access(*inputs.window, now);
  }
  set_input(pins_.host_req, inputs.host_request);
  set_input(pins_.sram_wait_states, min_access_cycles(context_.clocks.memory.rate()) - 1);
  BoardDesign::drive(inputs, now);
}

std::string BusDesign::history() const {
  auto [what, time] = other_activity_;
  if (const BusState::Activity& latest = latest_activity();
      latest.bus != nullptr && latest.time >= time) {
    what = fmt::format("{} {}", latest.what, latest.bus->bus().name);
    time = latest.time;
  }
  std::string text =
      idle_since_ ? "has been idle since " + format_instant(*idle_since_) : "is running";
  text += fmt::format("; its last activity was {} at {}", what, format_instant(time));
  for (const std::string& sentence : waits()) text += "; " + sentence;
  if (pins_.stall_probability != 0)
    text += "; with fpga.backpressure, the bridge may keep a ready signal low until valid is high";
  return text;
}

std::string BusDesign::explain_timeout(const WindowAccess& access) const {
  const Interfaces::Bus* slave = access.is_bridge ? nullptr : interfaces_.slave_at(access.address);
  return slave != nullptr ? fmt::format("{}", fmt::join(waits(slave), "; ")) : "";
}

void BusDesign::halt(Picoseconds now) {
  report_violations();
  flush();
  BoardDesign::halt(now);
}

void BusDesign::finish() {
  report_violations();
  flush();
  BoardDesign::finish();
}

}  // namespace rc1000::fpga
