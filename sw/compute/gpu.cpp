#include "sw/compute/gpu.h"

#include <cstring>

#include "base/error.h"
#include "base/ratio.h"
#include "base/units.h"
#include "models/gpu/simt/print.h"

namespace rc1000::compute {
namespace {

static_assert(sizeof(rc1000_gpu_launch) + simt::kMaxParameters * sizeof(rc1000_gpu_range) +
                  simt::kMaxParameterBytes <=
              COMPUTE_SCRATCH_BYTES);

template <typename T>
std::span<std::uint8_t> bytes_of_object(T& object) {
  return {reinterpret_cast<std::uint8_t*>(&object), sizeof object};
}

// The descriptor, the arguments' ranges and their values, as they will lie from address 0.
std::vector<std::uint8_t> descriptor_bytes(rc1000_gpu_launch descriptor,
                                           const simt::Launch& launch) {
  descriptor.arguments = launch.arguments.size();
  descriptor.dimensions = launch.dimensions;
  std::ranges::copy(launch.groups, descriptor.groups);
  std::ranges::copy(launch.group_size, descriptor.group_size);
  std::ranges::copy(launch.offset, descriptor.global_offset);
  std::vector<std::uint8_t> bytes(sizeof descriptor +
                                  launch.arguments.size() * sizeof(rc1000_gpu_range));
  std::memcpy(bytes.data(), &descriptor, sizeof descriptor);
  std::size_t place = sizeof descriptor;
  for (const simt::Launch::Argument& argument : launch.arguments) {
    rc1000_gpu_range range{argument.address, argument.bytes};
    if (!argument.value.empty()) range = {bytes.size(), argument.value.size()};
    bytes.insert(bytes.end(), argument.value.begin(), argument.value.end());
    std::memcpy(&bytes[place], &range, sizeof range);
    place += sizeof range;
  }
  return bytes;
}

}  // namespace

Gpu::Gpu(rc1000_node* node, std::function<void(std::string_view)> print)
    : print_(std::move(print)),
      allocated_(std::make_shared<Extents>(Extents{{0, COMPUTE_SCRATCH_BYTES}})) {
  throw_unless_ok(rc1000_setting(node, "gpu.memory", &memory_bytes_));
  throw_unless_ok(compute_open(node, &driver_));
}

Gpu::~Gpu() {
  compute_close(driver_);
}

// First fit. Released memory can be reused at once, because commands run in order.
Allocation Gpu::allocate(std::uint64_t bytes) {
  const std::uint64_t padded =
      divide_up(std::max<std::uint64_t>(bytes, 1), kBufferAlignment) * kBufferAlignment;
  std::uint64_t address = 0;
  for (const auto& [start, size] : *allocated_) {
    if (start - address >= padded) break;
    address = start + size;
  }
  if (bytes > memory_bytes_ || address + padded > memory_bytes_) {
    throw Error(RC1000_E_MEMORY,
                "the GPU's {} of memory have no room for {} more; raise gpu.memory",
                format_bytes(memory_bytes_), format_bytes(bytes));
  }
  allocated_->emplace(address, padded);
  return {new rc1000_gpu_range{address, bytes},
          [allocated = allocated_](const rc1000_gpu_range* range) {
            allocated->erase(range->device_address);
            delete range;
          }};
}

Completion Gpu::transfer(bool to_host, std::uint64_t address, void* data, std::size_t bytes) {
  const auto completion = std::make_shared<compute_completion>();
  throw_unless_ok(compute_transfer(driver_, to_host, address, data, bytes, completion.get()));
  return completion;
}

Completion Gpu::upload(std::uint64_t address, std::span<const std::uint8_t> data) {
  return transfer(false, address, const_cast<std::uint8_t*>(data.data()), data.size());
}

Completion Gpu::download(std::uint64_t address, std::span<std::uint8_t> data) {
  return transfer(true, address, data.data(), data.size());
}

Allocation Gpu::load(const simt::Program& program) {
  Allocation module = allocate(program.ptx.size());
  upload(module->device_address,
         {reinterpret_cast<const std::uint8_t*>(program.ptx.data()), program.ptx.size()});
  return module;
}

Completion Gpu::submit(const rc1000_gpu_command& command, std::span<const std::uint8_t> data) {
  while (!outstanding_.empty() && outstanding_.front()->is_done) outstanding_.pop_front();
  const auto completion = std::make_shared<compute_completion>();
  throw_unless_ok(compute_submit(driver_, command, data.data(), data.size(), completion.get()));
  return outstanding_.emplace_back(completion);
}

Completion Gpu::move(std::uint64_t to, std::uint64_t from, std::uint64_t bytes) {
  return submit({.opcode = RC1000_GPU_MOVE, .device_address = to, .as = {.work = {from, bytes}}});
}

Completion Gpu::fill(const rc1000_gpu_range& range, std::span<const std::uint8_t> pattern) {
  return submit({.opcode = RC1000_GPU_FILL,
                 .count = static_cast<std::uint32_t>(pattern.size()),
                 .device_address = range.device_address,
                 .as = {.work = {0, range.bytes}}},
                pattern);
}

Completion Gpu::marker() {
  return submit({.opcode = RC1000_GPU_COPY_IN});
}

Completion Gpu::launch(const simt::Program& program, const rc1000_gpu_range& module,
                       std::size_t kernel, const simt::Launch& launch,
                       const rc1000_gpu_range& profile) {
  rc1000_gpu_launch descriptor{
      .module = module, .profile = profile, .kernel = static_cast<std::uint32_t>(kernel)};
  if (!program.kernels[kernel].prints)
    return submit({.opcode = RC1000_GPU_LAUNCH}, descriptor_bytes(descriptor, launch));

  std::uint32_t length = 0;
  if (!printed_) printed_ = allocate(sizeof length + simt::kMaxPrintedBytes);
  descriptor.printed = *printed_;
  upload(printed_->device_address, bytes_of_object(length));
  Completion completion =
      submit({.opcode = RC1000_GPU_LAUNCH}, descriptor_bytes(descriptor, launch));
  try {
    wait(completion);
  } catch (const Error&) {
    print_(read_text(*printed_));  // what a failed kernel has printed helps to find the cause
    throw;
  }
  print_(read_text(*printed_));
  return completion;
}

void Gpu::poll() {
  throw_unless_ok(compute_poll(driver_));
}

void Gpu::wait(const Completion& completion) {
  throw_unless_ok(compute_wait(driver_, completion.get()));
}

void Gpu::finish() {
  if (!outstanding_.empty()) wait(outstanding_.back());
}

std::string Gpu::read_text(const rc1000_gpu_range& range) {
  std::uint32_t length = 0;
  download(range.device_address, bytes_of_object(length));
  std::string text(std::min<std::uint64_t>(length, range.bytes - sizeof length), '\0');
  transfer(true, range.device_address + sizeof length, text.data(), text.size());
  return text;
}

}  // namespace rc1000::compute
