// Inside a design file: a Verilated model behind the calls that both kinds of design have.
#pragma once

#include <rc1000/design.h>
#include <verilated.h>

#include <exception>
#include <optional>
#include <string>

#include "models/fpga/design_file/rtl_context.h"
#include "models/fpga/design_file/signal_tap.h"

namespace rc1000::design_file {

template <typename Model>
class RtlInstance {
 public:
  explicit RtlInstance(const rc1000_text_sink* text) {
    if (text != nullptr) context_.text = *text;
  }
  ~RtlInstance() { make_current(); }

  const char* error() const { return error_.empty() ? nullptr : error_.c_str(); }

  void watch(const rc1000_signal_sink* sink) noexcept {
    make_current();
    tap_.reset();
    if (sink == nullptr) return;
    // RTL that fails as it starts has its signals all the same.
    guarded([&] { model_.eval(); });
    try {
      tap_.emplace(model_, *sink);
    } catch (const std::exception& stop) {
      error_ = stop.what();
    }
  }

 protected:
  // Does nothing once the RTL has failed.
  template <typename Action>
  void guarded(Action action) noexcept {
    if (!error_.empty()) return;
    make_current();
    try {
      action();
    } catch (const std::exception& stop) {
      error_ = stop.what();
    }
  }

  // `when` and `clock` are the signal sink's.
  void evaluate(std::uint64_t time_ps, std::uint64_t when, std::uint32_t clock) {
    context_.time(time_ps);
    model_.eval();
    if (tap_) tap_->sample(when, clock);
  }

  RtlContext context_;
  Model model_{&context_};

 private:
  // Verilator's runtime works on the context that the thread used last, even to destroy a model,
  // and that may be another instance's.
  void make_current() { Verilated::threadContextp(RtlContext::current = &context_); }

  std::optional<SignalTap> tap_;
  std::string error_;
};

// Fills in those calls, for a design that the build has described.
template <typename Instance>
rc1000_design with_instances(rc1000_design design) {
  design.abi = RC1000_DESIGN_ABI;
  design.size = sizeof design;
  design.create = [](const rc1000_text_sink* text) -> rc1000_instance* {
    try {
      return reinterpret_cast<rc1000_instance*>(new Instance(text));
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
  return design;
}

}  // namespace rc1000::design_file
