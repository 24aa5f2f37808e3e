// A SystemC kernel of one's own, at time zero and ready for elaboration.
//
// SystemC expects one elaboration in a process. Swapping its context is the only way to a second.
// The context that was there is put back
// and never deleted, because the library's own static events belong to it.
#pragma once

#include <systemc>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace rc1000::platform {

// Make it before the modules, so that it outlives them.
class FreshKernel {
 public:
  FreshKernel() : previous_(sc_core::sc_get_curr_simcontext()) {
    use(nullptr);
    use(new sc_core::sc_simcontext);
  }
  ~FreshKernel() {
#ifdef __SANITIZE_ADDRESS__
    // The models' threads are never unwound, so ASan's marks stay on their stacks, and would be
    // found in whatever is mapped there next.
    __lsan_ignore_object(sc_core::sc_curr_simcontext);
#else
    delete sc_core::sc_curr_simcontext;
#endif
    use(previous_);
  }
  FreshKernel(const FreshKernel&) = delete;
  FreshKernel& operator=(const FreshKernel&) = delete;

 private:
  static void use(sc_core::sc_simcontext* context) {
    sc_core::sc_curr_simcontext = context;
    sc_core::sc_default_global_context = context;
  }

  sc_core::sc_simcontext* previous_;
};

}  // namespace rc1000::platform
