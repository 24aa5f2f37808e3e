// Part of each design file (a shared library with the Verilated RTL). Implements the part of the
// design ABI that is common to datapaths and board designs.
#pragma once

#include <rc1000/design.h>
#include <verilated.h>

#include <algorithm>
#include <exception>
#include <optional>
#include <string>
#include <utility>

#include "models/fpga/design_file/coverage.h"
#include "models/fpga/design_file/evaluation.h"
#include "models/fpga/design_file/loop_limit.h"
#include "models/fpga/design_file/rtl_context.h"
#include "models/fpga/design_file/signal_tap.h"

namespace rc1000::design_file {

template <typename Model>
class RtlInstance {
 public:
  using RtlModel = Model;

  explicit RtlInstance(const rc1000_environment& environment) : context_(environment) {}
  ~RtlInstance() { make_current(); }

  const char* error() const { return error_.empty() ? nullptr : error_.c_str(); }

  void watch(const rc1000_signal_sink* sink) noexcept {
    make_current();
    tap_.reset();
    if (sink == nullptr) return;
    // The signals are declared even if the RTL fails at power-up.
    guarded([&] { power_up(); });
    try {
      tap_.emplace(model_, *sink);
    } catch (const std::exception& stop) {
      error_ = stop.what();
    }
  }

  // Runs the final blocks. They run after a failure too, because their output may be useful.
  void finish() noexcept {
    if (!powered_ || std::exchange(finished_, true)) return;
    make_current();
    enable_assertions(true);
    try {
      model_.final();
    } catch (const std::exception& stop) {
      if (error_.empty()) error_ = stop.what();
    }
    try {
      ModelFacts<Model>::finish(context_);
    } catch (const std::exception& stop) {
      if (error_.empty()) error_ = stop.what();
    }
  }

  // Returns the size of the state in bytes.
  std::uint64_t copy_state(RtlInstance& from) noexcept {
    std::uint64_t bytes = 0;
    guarded([&] {
      power_up();  // or else the first evaluation would run the initial blocks
      const ModelVariables sources = Evaluation<Model>::variables(from.model_);
      const ModelVariables targets = Evaluation<Model>::variables(model_);
      for (std::size_t i = 0; i < sources.size(); ++i) {
        std::ranges::copy(sources[i], targets[i].begin());
        bytes += sources[i].size();
      }
      context_.environment.seed = from.context_.environment.seed;
      context_.time(from.context_.time());
    });
    return bytes;
  }

 protected:
  // Runs `action`, and stores any exception as the RTL's error. Does nothing once the RTL has
  // failed or finished.
  template <typename Action>
  void guarded(Action action) noexcept {
    if (!error_.empty() || finished_) return;
    make_current();
    try {
      action();
    } catch (const std::exception& stop) {
      error_ = stop.what();
    }
  }

  // `flags` are RC1000_CLOCK_* flags. Without shortcuts (see evaluation.h), every edge goes through
  // the public eval().
  void choose_evaluation(std::uint32_t flags) {
    uses_shortcuts_ = !tap_ && (flags & RC1000_CLOCK_NO_IDLE_SKIP) == 0;
  }

  // Assertions are disabled during reset, because a one-hot state is all zeros at power-up.
  void drive_reset(bool reset) {
    power_up();
    model_.rst_ni = !reset;
    if (context_.assertOn() == reset) enable_assertions(!reset);  // which takes a lock
  }

  // `when` and `clock` are passed to the signal sink.
  void evaluate(std::uint64_t time_ps, std::uint64_t when, std::uint32_t clock) {
    set_time(time_ps);
    if (uses_shortcuts_) return Evaluation<Model>::evaluate(model_);
    model_.eval();
    if (tap_) tap_->sample(when, clock);
  }

  // Applies a rising edge to a datapath whose inputs have been evaluated.
  void rise(std::uint64_t time_ps, std::uint64_t cycle) {
    model_.clk_i = 1;
    if (!uses_shortcuts_) return evaluate(time_ps, cycle, 1);
    set_time(time_ps);
    Evaluation<Model>::evaluate_rise(model_);
  }

  // Evaluates a datapath's new inputs with the clock high. The shell (the logic around the
  // datapath) changes the inputs just after a rising edge, while the clock is high. That affects
  // logic that uses the clock's level or its falling edge.
  void evaluate_with_high_clock(std::uint64_t time_ps) {
    model_.clk_i = 1;
    set_time(time_ps);
    model_.eval();
    model_.clk_i = 0;
  }

  // Returns whether the model must be evaluated after the change.
  bool set_clock(CData& clock, bool level) {
    clock = level;
    return level || !uses_shortcuts_ || !Evaluation<Model>::skip_fall(model_, clock);
  }

  RtlContext context_;
  Model model_{&context_};

 private:
  // Verilator's runtime uses the context that the thread used last, even to destroy a model,
  // and that may be another instance's.
  void make_current() {
    Verilated::threadContextp(RtlContext::current = &context_);
    loop_iterations = 0;
    assertions_are_on = context_.assertOn();
  }

  void enable_assertions(bool on) { context_.assertOn(assertions_are_on = on); }

  void set_time(std::uint64_t time_ps) {
    context_.time(time_ps);
    if constexpr (ModelFacts<Model>::kHasLoops) loop_iterations = 0;
  }

  void power_up() {
    if (std::exchange(powered_, true)) return;
    ModelFacts<Model>::clear_inputs(model_);
    model_.eval();
    ModelFacts<Model>::assert_resets(model_);
    model_.eval();
  }

  bool powered_ = false;
  bool finished_ = false;
  bool uses_shortcuts_ = false;
  std::optional<SignalTap> tap_;
  std::string error_;
};

// Fills in the ABI functions that are common to both kinds of design.
template <typename Instance>
rc1000_design with_instances(rc1000_design design) {
  design.abi = RC1000_DESIGN_ABI;
  design.size = sizeof design;
  design.create = [](const rc1000_environment* environment) -> rc1000_instance* {
    try {
      return reinterpret_cast<rc1000_instance*>(new Instance(*environment));
    } catch (const std::exception&) {
      return nullptr;
    }
  };
  design.destroy = [](rc1000_instance* instance) { delete reinterpret_cast<Instance*>(instance); };
  design.error = [](const rc1000_instance* instance) {
    return reinterpret_cast<const Instance*>(instance)->error();
  };
  design.watch = [](rc1000_instance* instance, const rc1000_signal_sink* sink) {
    reinterpret_cast<Instance*>(instance)->watch(sink);
  };
  design.finish = [](rc1000_instance* instance) {
    reinterpret_cast<Instance*>(instance)->finish();
  };
  if constexpr (HasSnapshots<typename Instance::RtlModel>) {
    design.copy_state = [](rc1000_instance* to, rc1000_instance* from) {
      return reinterpret_cast<Instance*>(to)->copy_state(*reinterpret_cast<Instance*>(from));
    };
  }
  return design;
}

}  // namespace rc1000::design_file
