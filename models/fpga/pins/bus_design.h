// A bus design: a user's RTL inside the bridges of rtl/bridges. It runs as a board design does, and
// adds the register window, the interrupt and the monitors of its buses.
#pragma once

#include <optional>

#include "models/fpga/buses/bus_monitors.h"
#include "models/fpga/pins/board_design.h"

namespace rc1000::fpga {

// The monitors are a base class, because they must exist before the RTL does.
class BusDesign final : private BusMonitors, public BoardDesign {
 public:
  // `interfaces` must outlive this object.
  BusDesign(const Design& design, const Interfaces& interfaces, const Context& context,
            Picoseconds now);

  Effects step(Picoseconds now) override;
  void drive(const Inputs& inputs, Picoseconds now) override;
  bool irq() const override { return published_.irq != 0; }
  bool is_quiet() const override { return idle_since_.has_value(); }
  std::string history() const override;
  std::string explain_timeout(const WindowAccess& access) const override;
  void halt(Picoseconds now) override;
  void finish() override;

 private:
  bool has_external_effect() const override;
  Effects publish(Picoseconds now) override;
  void start_access(const WindowAccess& access, Picoseconds now);

  const Interfaces& interfaces_;
  // When the design became idle. A read that finds it idle does not change this.
  std::optional<Picoseconds> idle_since_;
  Picoseconds latest_seen_ = 0;  // the time of the latest bus activity, when step() last ran
  std::pair<std::string, Picoseconds> other_activity_;  // the latest that is not on a bus
};

}  // namespace rc1000::fpga
