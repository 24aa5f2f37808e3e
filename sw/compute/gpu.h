// The simulated GPU for any kernel: its memory, its programs and its commands. The OpenCL ICD and
// `rc1000 run --kernel` are built on it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "drivers/gpu/compute_driver.h"
#include "models/gpu/simt/launch.h"
#include "models/gpu/simt/program.h"

namespace rc1000::compute {

inline void throw_unless_ok(rc1000_status status) {
  if (status != RC1000_OK) throw Error(status, "{}", rc1000_error());
}

inline constexpr std::uint64_t kBufferAlignment = 256;

// Part of device memory. It is released with its last copy, which may outlive the Gpu.
using Allocation = std::shared_ptr<const rc1000_gpu_range>;
using Completion = std::shared_ptr<const compute_completion>;

// Commands run in order. Every member throws Error, possibly for the failure of an earlier command.
class Gpu {
 public:
  // `print` receives the output of the kernels' printf().
  Gpu(rc1000_node* node, std::function<void(std::string_view)> print);
  ~Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  Allocation allocate(std::uint64_t bytes);

  // These three return when the transfer is done.
  Completion upload(std::uint64_t address, std::span<const std::uint8_t> data);
  Completion download(std::uint64_t address, std::span<std::uint8_t> data);
  Allocation load(const simt::Program& program);

  // These return at once, except for a launch of a kernel that prints.
  Completion move(std::uint64_t to, std::uint64_t from, std::uint64_t bytes);
  Completion fill(const rc1000_gpu_range& range, std::span<const std::uint8_t> pattern);
  Completion marker();
  // `module` is the loaded program. `profile` is a place for read_text() to find the profile in.
  Completion launch(const simt::Program& program, const rc1000_gpu_range& module,
                    std::size_t kernel, const simt::Launch& launch,
                    const rc1000_gpu_range& profile = {});

  void poll();
  void wait(const Completion& completion);
  void finish();
  // Downloads text that a launch has written.
  std::string read_text(const rc1000_gpu_range& range);

 private:
  using Extents = std::map<std::uint64_t, std::uint64_t>;  // sizes by address

  Completion transfer(bool to_host, std::uint64_t address, void* data, std::size_t bytes);
  Completion submit(const rc1000_gpu_command& command, std::span<const std::uint8_t> data = {});

  std::function<void(std::string_view)> print_;
  std::uint64_t memory_bytes_ = 0;
  compute_driver* driver_ = nullptr;
  std::shared_ptr<Extents> allocated_;
  std::deque<Completion> outstanding_;
  Allocation printed_;
};

}  // namespace rc1000::compute
