#include "platform/checker/dma_mapping.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

// xxh_x86dispatch.h redirects the hash functions to the processor's widest vector instructions.
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif

#include "models/tlm/reporting.h"
#include "platform/checker/program_memory.h"

namespace rc1000::platform {

const char* name_of(rc1000_dma_direction direction) {
  constexpr const char* kDirections[] = {nullptr, "to device", "from device", "both ways"};
  return kDirections[direction];
}

DmaMapping::DmaMapping(const Params& params, Recorder& recorder, const std::uint64_t& call_count)
    : params_(params), recorder_(recorder), call_count_(call_count), verified_at_call_(call_count) {
  const std::size_t bytes = params.buffer.size();
  if (params.uses_bounce_buffer) copy_.emplace(bytes);
  if (copy_ || recorder.checks(Rule::kMissingSync) ||
      recorder.checks(Rule::kBufferChangedInFlight)) {
    lines_.resize(divide_up(bytes, kLineBytes));
  }
  for (Line& line : lines_) line.owner = Owner::kCpu;
  sync_for_device(0, bytes, params.made);
}

std::span<DmaMapping::Line> DmaMapping::lines_of(std::size_t offset, std::size_t bytes) {
  if (lines_.empty() || bytes == 0) return {};
  const std::size_t first = offset / kLineBytes;
  return std::span(lines_).subspan(first, divide_up(offset + bytes, kLineBytes) - first);
}

std::span<const std::uint8_t> DmaMapping::bytes_of(const Line& line) const {
  const auto rest = params_.buffer.subspan(offset_of(line));
  return rest.first(std::min(rest.size(), kLineBytes));
}

bool DmaMapping::covers(const Line& line, std::size_t offset, std::size_t bytes) const {
  return offset <= offset_of(line) && offset_of(line) + bytes_of(line).size() <= offset + bytes;
}

std::uint32_t DmaMapping::fingerprint_of(const Line& line) const {
  if (!params_.detects_stores) return 0;
  const auto bytes = bytes_of(line);
  return static_cast<std::uint32_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

bool DmaMapping::has_changed(const Line& line) const {
  return line.owner == Owner::kDevice && line.fingerprint != fingerprint_of(line);
}

void DmaMapping::sync_for_cpu(std::size_t offset, std::size_t bytes, const Cause& cause) {
  if (access_error()) {
    return flag(recorder_, {Rule::kDmaAfterFree,
                            fmt::format("the buffer that was mapped at {} has been freed while it "
                                        "is still mapped",
                                        site_of(params_.made)),
                            {},
                            cause});
  }
  for (Line& line : lines_of(offset, bytes)) {
    // Preserve the lines that the CPU already owns when the bounce buffer is copied back below.
    if (copy_ && params_.direction != RC1000_DMA_TO_DEVICE && line.owner == Owner::kCpu) {
      std::ranges::copy(bytes_of(line), copy_->bytes().begin() + offset_of(line));
    }
    if (line.used && has_changed(line)) {
      const bool between = last_dma_ended_clean_ || line.changed_while_idle;
      flag_line(between ? Rule::kMissingSync : Rule::kBufferChangedInFlight, line,
                "the CPU changed",
                between ? "after a DMA, without taking it back from the device"
                        : "while the device had it for a DMA",
                cause);
    }
    line.owner = covers(line, offset, bytes) ? Owner::kCpu : Owner::kShared;
  }
  last_sync_for_cpu_ = cause;
  if (copy_ && params_.direction != RC1000_DMA_TO_DEVICE) {
    std::memcpy(params_.buffer.data() + offset, copy_->bytes().data() + offset, bytes);
  }
}

void DmaMapping::sync_for_device(std::size_t offset, std::size_t bytes, const Cause& cause) {
  if (access_error()) return sync_for_cpu(offset, bytes, cause);  // which reports the error
  const std::span<Line> lines = lines_of(offset, bytes);
  for (Line& line : lines) {
    const bool whole = line.owner == Owner::kDevice || covers(line, offset, bytes);
    const Line before = std::exchange(line, {.owner = whole ? Owner::kDevice : Owner::kShared});
    line.fingerprint = fingerprint_of(line);
    line.rewritten = before.owner == Owner::kDevice && !before.changed_while_idle &&
                     (before.rewritten || before.fingerprint != line.fingerprint);
  }
  if (!lines.empty()) {
    unscanned_ = unscanned_.empty() ? lines
                                    : std::span(std::min(lines.begin(), unscanned_.begin()),
                                                std::max(lines.end(), unscanned_.end()));
  }
  last_sync_for_device_ = cause;
  if (copy_) std::memcpy(copy_->bytes().data() + offset, params_.buffer.data() + offset, bytes);
}

void DmaMapping::expect_dma(std::size_t& budget) {
  std::span<Line> lines = std::exchange(unscanned_, {});
  for (Line& line : lines) line.rewritten = false;
  if (params_.buffer.size() <= std::min(budget, kSmallBytes)) {
    budget -= params_.buffer.size();
    lines = lines_;
  }
  if (lines.empty() || access_error()) return;
  for (Line& line : lines) line.changed_while_idle = has_changed(line);
}

std::optional<pci::AbortInfo> DmaMapping::access_error() {
  if (verified_at_call_ == call_count_ || is_in_address_space(params_.buffer)) {
    verified_at_call_ = call_count_;
    return std::nullopt;
  }
  return pci::AbortInfo{
      false, Rule::kDmaAfterFree,
      fmt::format("lies in the buffer that was mapped at {}, which the program has "
                  "freed without unmapping it",
                  site_of(params_.made))};
}

void DmaMapping::before(const tlm::tlm_generic_payload& dma, std::size_t offset,
                        std::size_t bytes) {
  const bool writes = dma.is_write();
  const Cause cause = cause_of(dma);
  via_ = via_of(dma);
  if (!writes && params_.direction == RC1000_DMA_FROM_DEVICE) {
    flag(recorder_, {Rule::kDmaDirection,
                     fmt::format("a DMA reads the buffer that was mapped at {} as "
                                 "RC1000_DMA_FROM_DEVICE",
                                 site_of(params_.made)),
                     via_, cause});
  }
  last_dma_ended_clean_ = false;
  const char* access = writes ? "a DMA writes" : "a DMA reads";
  for (Line& line : lines_of(offset, bytes)) {
    if (line.owner == Owner::kCpu) {
      flag_line(Rule::kMissingSync, line, access,
                fmt::format("which {} handed to the CPU, and nothing has handed back",
                            site_of(last_sync_for_cpu_)),
                cause);
    } else if (line.rewritten) {
      flag_line(Rule::kBufferChangedInFlight, line, access,
                fmt::format("which the CPU changed, and {} synced, while the DMA was under way",
                            site_of(last_sync_for_device_)),
                cause);
      line.rewritten = false;
    } else if (has_changed(line)) {
      flag_line(line.changed_while_idle ? Rule::kMissingSync : Rule::kBufferChangedInFlight, line,
                access,
                line.changed_while_idle
                    ? fmt::format("which the CPU changed after {} had handed it to the device",
                                  site_of(last_sync_for_device_))
                    : "which the CPU has changed, or freed, while the DMA was under way",
                cause);
      line.fingerprint = fingerprint_of(line);
    }
    line.used = true;
  }
}

void DmaMapping::after(const tlm::tlm_generic_payload& dma, std::size_t offset, std::size_t bytes) {
  for (Line& line : dma.is_write() ? lines_of(offset, bytes) : std::span<Line>()) {
    line.fingerprint = fingerprint_of(line);
  }
  const std::size_t size = params_.buffer.size();
  if (offset + bytes == size && size <= kSmallBytes) check_for_changes_in_flight(cause_of(dma));
}

void DmaMapping::check_for_changes_in_flight(const Cause& cause) {
  last_dma_ended_clean_ = true;
  for (Line& line : lines_) {
    if (!line.used || line.changed_while_idle || !has_changed(line)) continue;
    flag_line(Rule::kBufferChangedInFlight, line, "the CPU changed", "while a DMA was using it",
              cause);
    line.fingerprint = fingerprint_of(line);
  }
}

void DmaMapping::flag_line(Rule rule, const Line& line, const std::string& before,
                           const std::string& after, const Cause& cause) const {
  flag(recorder_, {rule,
                   fmt::format("{} bytes {} to {} of the buffer that was mapped at {}, {}", before,
                               offset_of(line), offset_of(line) + bytes_of(line).size() - 1,
                               site_of(params_.made), after),
                   via_, cause});
}

}  // namespace rc1000::platform
