// A SystemC kernel at time zero, ready for elaboration.
//
// SystemC's public interface allows one elaboration in a process. A second needs the kernel's
// context to be replaced, which is done only for the versions that the tests have run. With any
// other version, or with RC1000_SYSTEMC_PUBLIC=1, a process can have one machine.
#pragma once

namespace sc_core {
class sc_simcontext;
}

namespace rc1000::platform {

// Construct this object before the modules, so that it outlives them.
class FreshKernel {
 public:
  // Throws Error if the process has used its only kernel.
  FreshKernel();
  ~FreshKernel();
  FreshKernel(const FreshKernel&) = delete;
  FreshKernel& operator=(const FreshKernel&) = delete;

  // Whether a process can create a second kernel after the first.
  static bool is_repeatable();

 private:
  sc_core::sc_simcontext* previous_ = nullptr;  // null if the context was not replaced
};

}  // namespace rc1000::platform
