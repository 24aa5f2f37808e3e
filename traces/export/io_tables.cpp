#include "traces/export/io_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/units.h"

namespace rc1000::traces {
namespace {

constexpr std::size_t kShownRegisters = 5;
constexpr std::size_t kShownCalls = 6;
constexpr std::pair<std::string_view, Traffic DeviceIo::*> kTraffic[] = {
    {"Register reads", &DeviceIo::register_reads},
    {"Register writes", &DeviceIo::register_writes},
    {"SRAM reads", &DeviceIo::sram_reads},
    {"SRAM writes", &DeviceIo::sram_writes},
    {"DMA from the host", &DeviceIo::dma_from_host},
    {"DMA to the host", &DeviceIo::dma_to_host},
    {"DMA from other devices", &DeviceIo::dma_from_devices},
    {"DMA to other devices", &DeviceIo::dma_to_devices}};

template <typename T>
std::span<const T> first_of(const std::vector<T>& items, std::size_t count) {
  return std::span(items).first(std::min(count, items.size()));
}

IoSection::Table traffic_table(const DeviceIo& io) {
  IoSection::Table table{"lrrrr", {{"Traffic", "Count", "Bytes", "CPU time", "Bus time"}}};
  for (const auto& [title, member] : kTraffic) {
    const Traffic& traffic = io.*member;
    if (traffic.count == 0) continue;
    const bool is_dma = title.starts_with("DMA");
    const std::string time = format_time(traffic.time);
    table.rows.push_back({std::string(title), std::to_string(traffic.count),
                          format_bytes(traffic.bytes), is_dma ? "-" : time, is_dma ? time : "-"});
  }
  return table;
}

std::string interrupts_sentence(const DeviceIo& io) {
  if (io.interrupts == 0) return "Interrupts: none";
  std::string text = fmt::format("Interrupts: {}", io.interrupts);
  const auto add = [&text](const char* title, const Durations& durations) {
    if (durations.count == 0) return;
    text += fmt::format("; {} {}", title, format_time(durations.mean));
    if (durations.count > 1) text += fmt::format(" (at most {})", format_time(durations.max));
  };
  add("mean latency", io.interrupt_latency);
  add("mean time asserted", io.interrupt_asserted);
  return text;
}

IoSection device_section(const DeviceIo& io, bool shares_its_bus) {
  IoSection section{io.device.title + ": I/O over the whole run",
                    io.device.component,
                    {interrupts_sentence(io)},
                    {traffic_table(io)}};
  if (shares_its_bus) {
    section.sentences.push_back("Share of the bytes on the PCI bus: " +
                                format_percent(io.bus_share));
  }
  IoSection::Table registers{"lrrr", {{"Most used registers", "Reads", "Writes", "CPU time"}}};
  for (const RegisterUse& use : first_of(io.registers, kShownRegisters)) {
    registers.rows.push_back(
        {use.name, std::to_string(use.reads), std::to_string(use.writes), format_time(use.time)});
  }
  section.tables.push_back(std::move(registers));
  std::erase_if(section.tables, [](const auto& table) { return table.rows.size() == 1; });
  return section;
}

IoSection program_section(const std::vector<CallTotals>& calls, Picoseconds run_time) {
  IoSection::Table table{"llrrr", {{"Function", "Thread", "Calls", "Time", "Share of the run"}}};
  for (const CallTotals& call : first_of(calls, kShownCalls)) {
    table.rows.push_back({call.function, call.thread, std::to_string(call.count),
                          format_time(call.time), format_percent(share_of(call.time, run_time))});
  }
  return {"Program: the calls that took most time", "node0.host", {}, {std::move(table)}};
}

}  // namespace

std::vector<IoSection> io_sections(const Trace& trace, const Summary& summary) {
  const auto is_on_pci = [](const DeviceIo& io) { return io.device.is_on_pci(); };
  const bool pci_is_shared = std::ranges::count_if(summary.io, is_on_pci) > 1;
  std::vector<IoSection> sections;
  sections.reserve(summary.io.size() + 1);
  for (const DeviceIo& io : summary.io)
    sections.push_back(device_section(io, pci_is_shared && is_on_pci(io)));
  if (!summary.calls.empty()) sections.push_back(program_section(summary.calls, trace.end()));
  return sections;
}

std::vector<IoSection::Table> io_changes(const Summary& a, const Summary& b) {
  std::map<std::string, std::pair<DeviceIo, DeviceIo>> devices;
  for (const DeviceIo& io : a.io) devices[io.device.name].first = io;
  for (const DeviceIo& io : b.io) devices[io.device.name].second = io;
  std::vector<IoSection::Table> tables;
  for (const auto& [name, both] : devices) {
    const auto& [in_a, in_b] = both;
    const std::string& title = (in_a.device.title.empty() ? in_b : in_a).device.title;
    IoSection::Table table{"lrrr", {{title + ": I/O counts", "A", "B", "Change"}}};
    const auto add = [&table](std::string_view what, std::uint64_t before, std::uint64_t after) {
      if (before == after) return;
      table.rows.push_back({std::string(what), std::to_string(before), std::to_string(after),
                            fmt::format("{:+}", static_cast<std::int64_t>(after - before))});
    };
    for (const auto& [what, member] : kTraffic)
      add(what, (in_a.*member).count, (in_b.*member).count);
    add("Interrupts", in_a.interrupts, in_b.interrupts);
    if (table.rows.size() > 1) tables.push_back(std::move(table));
  }
  return tables;
}

}  // namespace rc1000::traces
