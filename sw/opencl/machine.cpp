// The ICD's use of the simulated machine, which it shares with the program.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/at_exit.h"
#include "base/error.h"
#include "sw/opencl/objects.h"

namespace rc1000::opencl {
namespace {

struct Attachment {
  rc1000_machine* machine = nullptr;
  rc1000_node* node = nullptr;
  compute::Gpu* gpu = nullptr;
  pid_t process = 0;
  bool has_ended = false;
} attachment;

// A kernel's fault is reported even if the program never waits for the kernel.
void detach_at_exit() {
  if (attachment.process != getpid()) return;
  run_call([] {
    const AtExit detach([] {
      delete attachment.gpu;
      if (rc1000_detach(attachment.machine) == RC1000_E_RECORDING) print_error(rc1000_error());
      attachment = {.has_ended = true};
    });
    if (attachment.gpu != nullptr) attachment.gpu->finish();
  });
}

}  // namespace

rc1000_node* the_node() {
  if (attachment.node != nullptr) return attachment.node;
  require(!attachment.has_ended, CL_OUT_OF_RESOURCES);
  compute::throw_unless_ok(rc1000_attach(&attachment.machine));
  attachment.process = getpid();
  std::atexit(detach_at_exit);
  compute::throw_unless_ok(rc1000_get_node(attachment.machine, 0, &attachment.node));
  return attachment.node;
}

compute::Gpu& the_gpu() {
  if (attachment.gpu == nullptr) {
    attachment.gpu = new compute::Gpu(the_node(), [](std::string_view text) {
      std::fwrite(text.data(), 1, text.size(), stdout);
      std::fflush(stdout);
    });
  }
  return *attachment.gpu;
}

std::uint64_t setting(const char* key) {
  std::uint64_t value = 0;
  compute::throw_unless_ok(rc1000_setting(the_node(), key, &value));
  return value;
}

}  // namespace rc1000::opencl
