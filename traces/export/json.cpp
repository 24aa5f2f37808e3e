#include "traces/export/json.h"

#include <nlohmann/json.hpp>

#include "base/units.h"
#include "traces/analysis/rerun.h"

namespace rc1000::traces {
namespace {

using Json = nlohmann::ordered_json;

// The models nest details two levels deep. Writing JSON is recursive, so the depth that is accepted
// from a trace file must be limited.
constexpr int kMaxDetailsDepth = 8;

Json or_null(const std::optional<std::uint64_t>& number) {
  return number ? Json(*number) : Json();
}

Json or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

template <typename T, typename Convert>
Json array_of(const std::vector<T>& items, Convert convert) {
  Json array = Json::array();
  for (const T& item : items) array.push_back(convert(item));
  return array;
}

Json limit_json(const Limit& limit) {
  return {{"resource", limit.resource},
          {"busy_ps", limit.busy},
          {"ceiling_mibps", limit.ceiling > 0 ? Json(limit.ceiling) : Json()}};
}

Json bottleneck_of(const std::vector<Limit>& limits) {
  return limits.empty() ? Json() : Json(limits.front().resource);
}

Json phase_json(const Phase& phase) {
  return {{"name", phase.name},
          {"time_ps", phase.time},
          {"bytes", phase.bytes},
          {"bottleneck", bottleneck_of(phase.limits)},
          {"limits", array_of(phase.limits, limit_json)}};
}

Json lane_json(const LaneTotals& lane) {
  return {{"component", lane.component},
          {"blocks", lane.blocks},
          {"running_ps", lane.running},
          {"core_busy_ps", lane.core_busy},
          {"bank_busy_ps", lane.bank_busy},
          {"starved_cycles", lane.starved_cycles},
          {"blocked_cycles", lane.blocked_cycles},
          {"semaphore_wait_cycles", lane.semaphore_wait_cycles},
          {"first_stall_ps", or_null(lane.first_stall)}};
}

Json node_json(const NodeTotals& node) {
  const auto way_json = [](const NodeTotals::Way& way) {
    return Json{{"bytes", way.bytes}, {"busy_ps", way.busy}, {"queued_ps", way.queued}};
  };
  return {{"node", node.number},
          {"bytes", node.bytes},
          {"repeated_bytes", node.repeated_bytes},
          {"upload_ps", node.upload},
          {"processing_ps", node.processing},
          {"download_ps", node.download},
          {"sent", way_json(node.sent)},
          {"received", way_json(node.received)}};
}

Json io_json(const DeviceIo& io) {
  const auto traffic = [](const Traffic& each) {
    return Json{{"count", each.count}, {"bytes", each.bytes}, {"time_ps", each.time}};
  };
  const auto durations = [](const Durations& each) {
    return Json{{"count", each.count}, {"mean_ps", each.mean}, {"max_ps", each.max}};
  };
  const auto register_json = [](const RegisterUse& use) {
    return Json{
        {"name", use.name}, {"reads", use.reads}, {"writes", use.writes}, {"time_ps", use.time}};
  };
  return {{"device", io.device.name},
          {"title", io.device.title},
          {"kind", name_of(io.device.kind)},
          {"component", io.device.component},
          {"register_reads", traffic(io.register_reads)},
          {"register_writes", traffic(io.register_writes)},
          {"sram_reads", traffic(io.sram_reads)},
          {"sram_writes", traffic(io.sram_writes)},
          {"dma_from_host", traffic(io.dma_from_host)},
          {"dma_to_host", traffic(io.dma_to_host)},
          {"dma_from_devices", traffic(io.dma_from_devices)},
          {"dma_to_devices", traffic(io.dma_to_devices)},
          {"bus_share", io.bus_share},
          {"interrupts", io.interrupts},
          {"interrupt_latency", durations(io.interrupt_latency)},
          {"interrupt_asserted", durations(io.interrupt_asserted)},
          {"registers", array_of(io.registers, register_json)}};
}

Json kernel_json(const KernelTotals& kernel) {
  return {{"name", kernel.name},
          {"launches", kernel.launches},
          {"time_ps", kernel.time},
          {"longest_ps", kernel.longest},
          {"profile", Json::parse(kernel.profile)}};
}

Json call_json(const CallTotals& call) {
  return {{"thread", call.thread},
          {"function", call.function},
          {"count", call.count},
          {"time_ps", call.time}};
}

}  // namespace

Json details_of(const Transaction& transaction) {
  const auto shallow = [](int depth, Json::parse_event_t, const Json&) {
    return depth <= kMaxDetailsDepth;
  };
  Json details = Json::parse(transaction.details, shallow, false);
  return details.is_object() ? std::move(details) : Json::object();
}

Json json_of(const Transaction& transaction) {
  return {{"id", transaction.id},
          {"cause", or_null(transaction.cause)},
          {"component", transaction.component},
          {"kind", transaction.kind},
          {"name", transaction.name},
          {"action", or_null(transaction.action)},
          {"start_ps", transaction.start},
          {"end_ps", or_null(transaction.end)},
          {"address", or_null(transaction.address)},
          {"local_address", or_null(transaction.local_address)},
          {"bytes", or_null(transaction.bytes)},
          {"value", or_null(transaction.value)},
          {"details", details_of(transaction)}};
}

Json json_of(const DeviceSummary& device) {
  const auto resource_json = [&device](const Resource& resource) {
    Json stalls = Json::object();
    for (const auto& [name, time] : resource.stalls) stalls[name] = time;
    return Json{{"component", resource.component},
                {"title", resource.title},
                {"busy_ps", resource.busy},
                {"utilisation", share_of(resource.busy, device.span.length())},
                {"stalls_ps", stalls}};
  };
  Json repeated = {{"upload", 0}, {"processing", 0}, {"download", 0}};
  for (const Phase& phase : device.phases) {
    if (repeated.contains(phase.name)) repeated[phase.name] = phase.repeated_bytes;
  }
  return {
      {"device", device.name},
      {"title", device.title},
      {"kind", name_of(device.kind)},
      {"component", or_null(device.component)},
      {"model", device.model},
      {"nodes", device.nodes},
      {"start_ps", device.span.from},
      {"end_ps", device.span.to},
      {"bytes", device.bytes},
      {"repeated_bytes", repeated},
      {"rate_mibps", device.complete ? Json(rate_of(device.bytes, device.span.length())) : Json()},
      {"bottleneck", bottleneck_of(device.limits)},
      {"bottleneck_utilisation", bottleneck_utilisation(device)},
      {"limits", array_of(device.limits, limit_json)},
      {"phases", array_of(device.phases, phase_json)},
      {"resources", array_of(device.resources, resource_json)},
      {"lanes", array_of(device.lanes, lane_json)}};
}

Json json_of(const Trace& trace, const Summary& summary) {
  const auto convert = [](const auto& item) { return json_of(item); };
  return {{"file", trace.path()},
          {"command", rerun_command(trace)},
          {"state", summary.state},
          {"failure", or_null(trace.about("failure"))},
          {"end_ps", trace.end()},
          {"transactions", summary.transactions},
          {"devices", array_of(summary.devices, convert)},
          {"cards", summary.cards ? json_of(*summary.cards) : Json()},
          {"io", array_of(summary.io, io_json)},
          {"calls", array_of(summary.calls, call_json)},
          {"kernels", array_of(summary.kernels, kernel_json)},
          {"nodes", array_of(summary.nodes, node_json)},
          {"diagnostics", array_of(summary.diagnostics, convert)},
          {"unfinished_calls", array_of(summary.unfinished_calls, convert)}};
}

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace rc1000::traces
