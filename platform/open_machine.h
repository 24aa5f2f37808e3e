// rc1000_open() for C++ programs of this project, which have their own Settings and want the
// diagnostics. It brings in no SystemC.
#pragma once

#include <rc1000/host.h>

#include <vector>

#include "platform/settings/settings.h"
#include "traces/diagnostics.h"

namespace rc1000::platform {

// Every member throws Error.
class OpenMachine {
 public:
  explicit OpenMachine(Settings settings, Diagnostics::Listener listener = {});
  ~OpenMachine() { rc1000_close(machine_); }
  OpenMachine(const OpenMachine&) = delete;
  OpenMachine& operator=(const OpenMachine&) = delete;

  rc1000_node* node() const { return node_; }
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_->all(); }

  // Starts OpenCL now, so that a job which cannot have it fails before it begins. Without this it
  // starts at the first launch, and a failure is that launch's fault.
  void prepare_gpu() const;

 private:
  rc1000_machine* machine_ = nullptr;
  rc1000_node* node_ = nullptr;
  const Diagnostics* diagnostics_ = nullptr;
};

}  // namespace rc1000::platform
