// The commands that read, write, copy, fill and map buffers.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "base/ratio.h"
#include "sw/opencl/objects.h"

namespace rc1000::opencl {
namespace {

using compute::Completion, compute::Gpu;
using Extent3 = std::array<size_t, 3>;  // bytes, rows and slices

constexpr size_t kMaxPatternBytes = 128;
constexpr size_t kMaxOffset = size_t{1} << 48;

// A rectangle's place in a buffer or in host memory.
struct Layout {
  size_t at(size_t row, size_t slice) const {
    return start + row * row_pitch + slice * slice_pitch;
  }
  size_t end(const Extent3& extent) const { return at(extent[1] - 1, extent[2] - 1) + extent[0]; }

  size_t start = 0;
  size_t row_pitch = 0;
  size_t slice_pitch = 0;
};

Extent3 extent_from(const size_t* region) {
  require(region != nullptr, CL_INVALID_VALUE);
  const Extent3 extent{region[0], region[1], region[2]};
  require(std::ranges::min(extent) > 0 && std::ranges::max(extent) <= UINT32_MAX, CL_INVALID_VALUE);
  return extent;
}

Layout layout_from(const size_t* origin, const Extent3& extent, size_t row_pitch,
                   size_t slice_pitch) {
  require(origin != nullptr && row_pitch <= UINT32_MAX, CL_INVALID_VALUE);
  if (row_pitch == 0) row_pitch = extent[0];
  if (slice_pitch == 0) slice_pitch = extent[1] * row_pitch;
  const auto last = [&](unsigned axis) { return __uint128_t{origin[axis]} + extent[axis]; };
  require(row_pitch >= extent[0] && slice_pitch >= extent[1] * row_pitch &&
              slice_pitch < kMaxOffset &&
              last(0) + last(1) * row_pitch + last(2) * slice_pitch < kMaxOffset,
          CL_INVALID_VALUE);
  return {Layout{origin[0], row_pitch, slice_pitch}.at(origin[1], origin[2]), row_pitch,
          slice_pitch};
}

std::shared_ptr<_cl_mem> buffer_for(cl_command_queue queue, cl_mem handle, size_t start,
                                    size_t end) {
  auto buffer = _cl_mem::checked(handle);
  require(buffer->context == _cl_command_queue::checked(queue)->context, CL_INVALID_CONTEXT);
  require(start <= end && end <= buffer->bytes, CL_INVALID_VALUE);
  return buffer;
}

void check_host_access(const _cl_mem& buffer, bool reads) {
  const cl_mem_flags forbidding =
      CL_MEM_HOST_NO_ACCESS | (reads ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY);
  require((buffer.flags & forbidding) == 0, CL_INVALID_OPERATION);
}

// Calls copy(offset in a, offset in b, bytes) for each row, and joins rows that are contiguous in
// both.
template <typename Copy>
Completion copy_rows(Gpu& gpu, Extent3 extent, const Layout& a, const Layout& b, Copy copy) {
  if (a.row_pitch == extent[0] && b.row_pitch == extent[0])
    extent[0] *= std::exchange(extent[1], 1);
  if (a.slice_pitch == extent[0] && b.slice_pitch == extent[0])
    extent[0] *= std::exchange(extent[2], 1);
  Completion first;
  Completion last;
  for (size_t slice = 0; slice < extent[2]; ++slice) {
    for (size_t row = 0; row < extent[1]; ++row) {
      last = copy(a.at(row, slice), b.at(row, slice), extent[0]);
      if (!first) first = last;
    }
  }
  if (first == last) return last;
  gpu.wait(last);
  return std::make_shared<compute_completion>(
      compute_completion{true, last->has_failed, first->start, last->end});
}

void enqueue_transfer(cl_command_queue queue, cl_command_type type, cl_mem handle, cl_bool blocks,
                      const Extent3& extent, const Layout& in_buffer, const Layout& in_host,
                      const void* host, const Dependencies& dependencies) {
  const bool reads = type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_READ_BUFFER_RECT;
  const auto buffer = buffer_for(queue, handle, in_buffer.start, in_buffer.end(extent));
  require(host != nullptr, CL_INVALID_VALUE);
  check_host_access(*buffer, reads);
  enqueue(queue, type, dependencies, blocks != CL_FALSE, [=](Gpu& gpu) {
    return copy_rows(
        gpu, extent, in_buffer, in_host, [&](size_t offset, size_t host_offset, size_t bytes) {
          const std::span data(static_cast<std::uint8_t*>(const_cast<void*>(host)) + host_offset,
                               bytes);
          return reads ? gpu.download(buffer->address() + offset, data)
                       : gpu.upload(buffer->address() + offset, data);
        });
  });
}

template <cl_command_type Type, typename Host>
void enqueue_linear(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                    size_t bytes, Host* host, cl_uint count, const cl_event* awaited,
                    cl_event* event) {
  enqueue_transfer(queue, Type, buffer, blocks, {bytes, 1, 1}, {offset}, {}, host,
                   {count, awaited, event});
}

template <cl_command_type Type, typename Host>
void enqueue_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t* origin,
                       const size_t* host_origin, const size_t* region, size_t row_pitch,
                       size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
                       Host* host, cl_uint count, const cl_event* awaited, cl_event* event) {
  const Extent3 extent = extent_from(region);
  enqueue_transfer(queue, Type, buffer, blocks, extent,
                   layout_from(origin, extent, row_pitch, slice_pitch),
                   layout_from(host_origin, extent, host_row_pitch, host_slice_pitch), host,
                   {count, awaited, event});
}

// Each side's rows are in ascending order, so this merges the two lists.
bool rows_overlap(const Extent3& extent, const Layout& a, const Layout& b) {
  const size_t rows = extent[1] * extent[2];
  for (size_t i = 0, j = 0; i < rows && j < rows;) {
    const size_t in_a = a.at(i % extent[1], i / extent[1]);
    const size_t in_b = b.at(j % extent[1], j / extent[1]);
    if (in_a < in_b + extent[0] && in_b < in_a + extent[0]) return true;
    ++(in_a < in_b ? i : j);
  }
  return false;
}

void enqueue_move(cl_command_queue queue, cl_command_type type, cl_mem source, cl_mem target,
                  const Extent3& extent, Layout from, Layout to, const Dependencies& dependencies) {
  const std::array buffers{buffer_for(queue, source, from.start, from.end(extent)),
                           buffer_for(queue, target, to.start, to.end(extent))};
  from.start += buffers[0]->address();
  to.start += buffers[1]->address();
  require(!rows_overlap(extent, from, to), CL_MEM_COPY_OVERLAP);
  enqueue(queue, type, dependencies, false, [=, held = buffers](Gpu& gpu) {
    return copy_rows(gpu, extent, to, from, std::bind_front(&Gpu::move, &gpu));
  });
}

void enqueue_copy(cl_command_queue queue, cl_mem source, cl_mem target, size_t from, size_t to,
                  size_t bytes, cl_uint count, const cl_event* awaited, cl_event* event) {
  enqueue_move(queue, CL_COMMAND_COPY_BUFFER, source, target, {bytes, 1, 1}, {from}, {to},
               {count, awaited, event});
}

void enqueue_rectangle_copy(cl_command_queue queue, cl_mem source, cl_mem target,
                            const size_t* from, const size_t* to, const size_t* region,
                            size_t source_row_pitch, size_t source_slice_pitch,
                            size_t target_row_pitch, size_t target_slice_pitch, cl_uint count,
                            const cl_event* awaited, cl_event* event) {
  const Extent3 extent = extent_from(region);
  enqueue_move(queue, CL_COMMAND_COPY_BUFFER_RECT, source, target, extent,
               layout_from(from, extent, source_row_pitch, source_slice_pitch),
               layout_from(to, extent, target_row_pitch, target_slice_pitch),
               {count, awaited, event});
}

void enqueue_fill(cl_command_queue queue, cl_mem handle, const void* pattern, size_t pattern_bytes,
                  size_t offset, size_t bytes, cl_uint count, const cl_event* awaited,
                  cl_event* event) {
  const auto buffer = buffer_for(queue, handle, offset, offset + bytes);
  require(pattern != nullptr && std::has_single_bit(pattern_bytes) &&
              pattern_bytes <= kMaxPatternBytes && (offset | bytes) % pattern_bytes == 0,
          CL_INVALID_VALUE);
  const auto* first = static_cast<const std::uint8_t*>(pattern);
  enqueue(queue, CL_COMMAND_FILL_BUFFER, {count, awaited, event}, false,
          [=, copy = std::vector(first, first + pattern_bytes)](Gpu& gpu) {
            return gpu.fill({buffer->address() + offset, bytes}, copy);
          });
}

void* enqueue_map(cl_command_queue queue, cl_mem handle, cl_bool blocks, cl_map_flags flags,
                  size_t offset, size_t bytes, cl_uint count, const cl_event* awaited,
                  cl_event* event) {
  const auto buffer = buffer_for(queue, handle, offset, offset + bytes);
  const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
  require(bytes > 0 && (discards || (flags & ~(CL_MAP_READ | CL_MAP_WRITE)) == 0),
          CL_INVALID_VALUE);
  if ((flags & CL_MAP_READ) != 0) check_host_access(*buffer, true);
  if ((flags & ~CL_MAP_READ) != 0) check_host_access(*buffer, false);
  if (buffer->host == nullptr) {
    const size_t padded = divide_up(buffer->bytes, RC1000_PAGE_BYTES) * RC1000_PAGE_BYTES;
    buffer->staging.reset(static_cast<std::uint8_t*>(std::aligned_alloc(RC1000_PAGE_BYTES, padded)),
                          std::free);
    buffer->host = buffer->staging.get();
    require(buffer->host != nullptr, CL_OUT_OF_HOST_MEMORY);
  }
  enqueue(queue, CL_COMMAND_MAP_BUFFER, {count, awaited, event}, blocks != CL_FALSE, [=](Gpu& gpu) {
    return discards ? gpu.marker()
                    : gpu.download(buffer->address() + offset, {buffer->host + offset, bytes});
  });
  return buffer->mappings.insert({buffer->host + offset, {offset, bytes, flags != CL_MAP_READ}})
      ->first;
}

void enqueue_unmap(cl_command_queue queue, cl_mem handle, void* pointer, cl_uint count,
                   const cl_event* awaited, cl_event* event) {
  const auto buffer = buffer_for(queue, handle, 0, 0);
  const auto found = buffer->mappings.find(pointer);
  require(found != buffer->mappings.end(), CL_INVALID_VALUE);
  enqueue(queue, CL_COMMAND_UNMAP_MEM_OBJECT, {count, awaited, event}, false,
          [buffer, mapping = found->second](Gpu& gpu) {
            if (!mapping.is_written) return gpu.marker();
            return gpu.upload(buffer->address() + mapping.offset,
                              {buffer->host + mapping.offset, mapping.bytes});
          });
  buffer->mappings.erase(found);
}

void enqueue_migration(cl_command_queue queue, cl_uint buffer_count, const cl_mem* buffers,
                       cl_mem_migration_flags /*flags*/, cl_uint count, const cl_event* awaited,
                       cl_event* event) {
  require(buffer_count > 0 && buffers != nullptr, CL_INVALID_VALUE);
  for (cl_mem buffer : std::span(buffers, buffer_count)) buffer_for(queue, buffer, 0, 0);
  enqueue(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, {count, awaited, event}, false, &Gpu::marker);
}

}  // namespace

void add_transfer_calls(cl_icd_dispatch& table) {
  table.clEnqueueReadBuffer = Entry<enqueue_linear<CL_COMMAND_READ_BUFFER, void>>::call;
  table.clEnqueueWriteBuffer = Entry<enqueue_linear<CL_COMMAND_WRITE_BUFFER, const void>>::call;
  table.clEnqueueReadBufferRect = Entry<enqueue_rectangle<CL_COMMAND_READ_BUFFER_RECT, void>>::call;
  table.clEnqueueWriteBufferRect =
      Entry<enqueue_rectangle<CL_COMMAND_WRITE_BUFFER_RECT, const void>>::call;
  table.clEnqueueCopyBuffer = Entry<enqueue_copy>::call;
  table.clEnqueueCopyBufferRect = Entry<enqueue_rectangle_copy>::call;
  table.clEnqueueFillBuffer = Entry<enqueue_fill>::call;
  table.clEnqueueMapBuffer = Entry<enqueue_map>::call;
  table.clEnqueueUnmapMemObject = Entry<enqueue_unmap>::call;
  table.clEnqueueMigrateMemObjects = Entry<enqueue_migration>::call;
}

}  // namespace rc1000::opencl
