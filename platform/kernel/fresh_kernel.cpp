#include "platform/kernel/fresh_kernel.h"

#include <cstdlib>
#include <string_view>
#include <systemc>
#include <vector>

#include "base/error.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

// Add a version only after the tests have passed with it.
#define RC1000_SYSTEMC_IS(major, minor, patch) \
  (SC_VERSION_MAJOR == (major) && SC_VERSION_MINOR == (minor) && SC_VERSION_PATCH == (patch))
#define RC1000_SYSTEMC_IS_TESTED (RC1000_SYSTEMC_IS(2, 3, 4) || RC1000_SYSTEMC_IS(3, 0, 1))

namespace rc1000::platform {
namespace {

// A module that has been destroyed leaves its processes behind, as top-level objects.
void require_unused_kernel() {
  if (sc_core::sc_get_status() == sc_core::SC_ELABORATION &&
      sc_core::sc_get_top_level_objects().empty()) {
    return;
  }
  throw Error(RC1000_E_UNSUPPORTED,
              "this process has already used its SystemC kernel, and {}; open each machine in a "
              "process of its own",
              RC1000_SYSTEMC_IS_TESTED ? "RC1000_SYSTEMC_PUBLIC rules out a second one"
                                       : "a second one needs SystemC 2.3.4 or 3.0.1");
}

#if RC1000_SYSTEMC_IS_TESTED

void use_context(sc_core::sc_simcontext* context) {
  sc_core::sc_curr_simcontext = context;
  sc_core::sc_default_global_context = context;
}

// Returns the context that was in use. That is never deleted, because the library's own static
// events belong to it.
sc_core::sc_simcontext* replace_context() {
  sc_core::sc_simcontext* previous = sc_core::sc_get_curr_simcontext();
  use_context(nullptr);
  use_context(new sc_core::sc_simcontext);
  return previous;
}

// The context of SystemC 3.0 frees its coroutine package before the threads that still use it. The
// modules have been destroyed by now, which leaves their threads at the top of the hierarchy.
[[maybe_unused]] void delete_context() {
#if SC_VERSION_MAJOR >= 3
  const auto is_static_thread = [](const sc_core::sc_process_handle& process) {
    return process.proc_kind() == sc_core::SC_THREAD_PROC_ && !process.dynamic();
  };
  const std::vector<sc_core::sc_object*> objects = sc_core::sc_get_top_level_objects();
  for (sc_core::sc_object* object : objects) {
    if (is_static_thread(sc_core::sc_process_handle(object))) delete object;
  }
#endif
  delete sc_core::sc_curr_simcontext;
}

void restore_context(sc_core::sc_simcontext* previous) {
#ifdef __SANITIZE_ADDRESS__
  // The models' threads are never unwound, so their stacks stay poisoned for ASan. Freeing them
  // would cause false reports in memory that is later mapped at the same addresses.
  __lsan_ignore_object(sc_core::sc_curr_simcontext);
#else
  delete_context();
#endif
  use_context(previous);
}

#else

sc_core::sc_simcontext* replace_context() {
  return nullptr;
}

void restore_context(sc_core::sc_simcontext* /*previous*/) {}

#endif

}  // namespace

bool FreshKernel::is_repeatable() {
  const char* choice = std::getenv("RC1000_SYSTEMC_PUBLIC");
  return RC1000_SYSTEMC_IS_TESTED && (choice == nullptr || std::string_view(choice) != "1");
}

FreshKernel::FreshKernel() {
  if (is_repeatable()) {
    previous_ = replace_context();
  } else {
    require_unused_kernel();
  }
}

FreshKernel::~FreshKernel() {
  if (previous_ != nullptr) restore_context(previous_);
}

}  // namespace rc1000::platform
