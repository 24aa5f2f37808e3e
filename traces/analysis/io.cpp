#include "traces/analysis/io.h"

#include <fmt/core.h>
#include <rc1000/card.h>
#include <rc1000/regs/pci.h>

#include <algorithm>
#include <map>

namespace rc1000::traces {
namespace {

constexpr unsigned kMaxRegisters = 10;
constexpr unsigned kBars = 6;
constexpr std::uint64_t kBarAddressMask = 0xFFFF'FFF0;
constexpr std::uint64_t kAllOnes = 0xFFFF'FFFF;

struct Bar {
  DeviceIo* owner = nullptr;
  bool is_sram = false;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
};

std::string host_calls(const Trace& trace) {
  return trace.condition({{"node0.host"}, {"call"}});
}

// Replays enumeration, which writes all ones to a BAR, reads its size and then assigns its address.
void add_bars(const Trace& trace, DeviceIo& io, std::vector<Bar>& bars) {
  Statement row = trace.database().query(
      "SELECT ((details ->> 'offset') - ?1) / 4, action = 'write', value FROM records WHERE " +
          trace.condition({{io.device.config}, {"register"}}) +
          " AND details ->> 'offset' BETWEEN ?1 AND ?2 ORDER BY id",
      RC1000_PCI_BAR0, RC1000_PCI_BAR0 + 4 * (kBars - 1));
  std::map<std::uint64_t, std::uint64_t> written;
  std::map<std::uint64_t, std::uint64_t> sizes;
  while (row.step()) {
    const std::uint64_t number = row.number(0);
    const std::uint64_t address = row.number(2) & kBarAddressMask;
    if (row.number(1) == 0) {
      if (written[number] == kAllOnes) sizes[number] = -address & kAllOnes;
      continue;
    }
    written[number] = row.number(2);
    if (written[number] != kAllOnes && address != 0) {
      const bool is_sram = io.device.kind == DeviceKind::kCard && number == RC1000_CARD_BAR_SRAM;
      bars.push_back({&io, is_sram, address, sizes[number]});
    }
  }
}

const Bar* bar_at(const std::vector<Bar>& bars, std::uint64_t address) {
  const auto found = std::ranges::find_if(
      bars, [address](const Bar& bar) { return address - bar.address < bar.bytes; });
  return found != bars.end() ? &*found : nullptr;
}

void add_accesses(const Trace& trace, const std::vector<Bar>& bars) {
  Statement row = trace.database().query(
      "SELECT address, name LIKE '%write%', bytes, end_ps - start_ps FROM records WHERE " +
      host_calls(trace) + " AND address IS NOT NULL");
  while (row.step()) {
    const Bar* bar = bar_at(bars, row.number(0));
    if (bar == nullptr) continue;
    DeviceIo& io = *bar->owner;
    Traffic& reads = bar->is_sram ? io.sram_reads : io.register_reads;
    Traffic& writes = bar->is_sram ? io.sram_writes : io.register_writes;
    (row.number(1) != 0 ? writes : reads).add(row.number(2), row.number(3));
  }
}

// Adds the device's DMA to the totals. Returns the bytes that it moved to or from other devices.
std::uint64_t add_dma(const Trace& trace, const std::vector<Bar>& bars, DeviceIo& io) {
  const char* kind = io.device.kind == DeviceKind::kUser ? "dma" : "descriptor";
  Statement row = trace.database().query(
      "SELECT address, action = 'download', bytes, details ->> 'bus_ps' FROM records WHERE " +
      trace.condition({{io.device.component}, {kind}}) +
      " AND action IS NOT NULL AND end_ps IS NOT NULL");
  std::uint64_t peer_bytes = 0;
  while (row.step()) {
    const bool sends = row.number(1) != 0;
    const std::uint64_t bytes = row.number(2);
    const Picoseconds time = row.number(3);
    const Bar* peer = bar_at(bars, row.number(0));
    if (peer == nullptr) {
      (sends ? io.dma_to_host : io.dma_from_host).add(bytes, time);
      continue;
    }
    (sends ? io : *peer->owner).dma_to_devices.add(bytes, time);
    (sends ? *peer->owner : io).dma_from_devices.add(bytes, time);
    peer_bytes += bytes;
  }
  return peer_bytes;
}

void add_registers(const Trace& trace, DeviceIo& io) {
  Statement row = trace.database().query(
      fmt::format("SELECT access.name, sum(access.action = 'read'), sum(access.action = 'write'), "
                  "sum(call.end_ps - call.start_ps) "
                  "FROM (SELECT * FROM records WHERE {} AND NOT ({})) AS access "
                  "CROSS JOIN (SELECT * FROM records WHERE {}) AS call ON call.id = access.cause "
                  "GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?",
                  trace.condition({{io.device.component}, {"register"}}),
                  trace.condition({{io.device.config}, {"register"}}), host_calls(trace)),
      kMaxRegisters);
  while (row.step())
    io.registers.push_back({row.text(0), row.number(1), row.number(2), row.number(3)});
}

void add_interrupts(const Trace& trace, DeviceIo& io) {
  const std::string interrupts = trace.condition({{io.device.component}, {"interrupt"}});
  Statement row = trace.database().query(
      "SELECT count(*), count(time), CAST(avg(time) AS INTEGER), max(time) FROM "
      "(SELECT end_ps - start_ps AS time FROM records WHERE " +
      interrupts + ")");
  if (!row.step() || row.number(0) == 0) return;
  io.interrupts = row.number(0);
  io.interrupt_asserted = {row.number(1), row.number(2), row.number(3)};
  // A wait names the interrupt that ended it. A handler's calls have the interrupt as their cause.
  Statement latency = trace.database().query(fmt::format(
      "SELECT count(time), CAST(avg(time) AS INTEGER), max(time) FROM ("
      "SELECT min(response.at) - start_ps AS time FROM ("
      "SELECT ifnull(details ->> 'interrupt', cause) AS source, "
      "iif(details ->> 'interrupt' IS NULL, start_ps, end_ps) AS at FROM records WHERE {}"
      ") AS response CROSS JOIN records ON id = source WHERE {} GROUP BY id)",
      host_calls(trace), interrupts));
  if (latency.step())
    io.interrupt_latency = {latency.number(0), latency.number(1), latency.number(2)};
}

Traffic total_of(const DeviceIo& io) {
  Traffic total;
  for (const Traffic& each :
       {io.register_reads, io.register_writes, io.sram_reads, io.sram_writes, io.dma_from_host,
        io.dma_to_host, io.dma_from_devices, io.dma_to_devices}) {
    total.count += each.count;
    total.bytes += each.bytes;
  }
  return total;
}

}  // namespace

std::vector<DeviceIo> io_of(const Trace& trace, const std::vector<Device>& devices) {
  std::vector<DeviceIo> all;
  for (const Device& device : devices) {
    if (device.kind != DeviceKind::kCpu) all.push_back({device});
  }
  std::vector<Bar> bars;
  for (DeviceIo& io : all) add_bars(trace, io, bars);
  add_accesses(trace, bars);
  std::uint64_t peer_bytes = 0;
  for (DeviceIo& io : all) {
    peer_bytes += add_dma(trace, bars, io);
    add_registers(trace, io);
    add_interrupts(trace, io);
  }
  std::erase_if(all, [](const DeviceIo& io) { return total_of(io).count + io.interrupts == 0; });

  std::uint64_t on_pci = 0;
  for (const DeviceIo& io : all) on_pci += io.device.is_on_pci() ? total_of(io).bytes : 0;
  // A peer-to-peer transfer is in the totals of both devices, but crosses the bus once.
  on_pci -= std::min(on_pci, peer_bytes);
  for (DeviceIo& io : all) {
    const std::uint64_t own = total_of(io).bytes;
    const std::uint64_t on_bus = io.device.is_on_pci() ? std::max(on_pci, own) : own;
    if (own > 0) io.bus_share = static_cast<double>(own) / static_cast<double>(on_bus);
  }
  return all;
}

std::vector<CallTotals> calls_of(const Trace& trace) {
  Statement row = trace.database().query(
      "SELECT component, name, count(*), sum(ifnull(end_ps, ?) - start_ps) "
      "FROM records JOIN tracks ON tracks.id = track WHERE " +
          host_calls(trace) + " GROUP BY track, name ORDER BY 4 DESC, track, name",
      trace.end());
  std::vector<CallTotals> calls;
  while (row.step()) {
    const std::string component = row.text(0);
    calls.push_back(
        {component.substr(component.rfind('.') + 1), row.text(1), row.number(2), row.number(3)});
  }
  return calls;
}

}  // namespace rc1000::traces
