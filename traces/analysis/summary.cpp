#include "traces/analysis/summary.h"

#include <fmt/core.h>
#include <rc1000/card.h>
#include <rc1000/design.h>

#include <algorithm>

#include "base/units.h"
#include "traces/analysis/devices.h"
#include "traces/analysis/work.h"

namespace rc1000::traces {
namespace {

// Lanes that stall for more than this share of their time, while their banks idle for more than it
// too, are waiting for nothing but their FIFOs.
constexpr double kSlack = 0.05;

std::vector<Limit> ranked(std::vector<Limit> limits, std::uint64_t bytes) {
  std::erase_if(limits, [](const Limit& limit) { return limit.busy == 0; });
  for (Limit& limit : limits) limit.ceiling = rate_of(bytes, limit.busy);
  std::ranges::stable_sort(limits, std::greater(), &Limit::busy);
  return limits;
}

Phase phase_of(const char* name, const Activity& activity, std::vector<Limit> limits) {
  return {name, activity.coverage.time, activity.bytes, ranked(std::move(limits), activity.bytes),
          activity.repeated};
}

// Fills in one device's summary, whose span and bytes are known.
class Survey {
 public:
  Survey(const Trace& trace, const Work& work, const Exchange& exchange, DeviceSummary& summary)
      : trace_(trace), work_(work), exchange_(exchange), summary_(summary) {}

  void of_board();
  void of_gpu();
  void of_cpu();

 private:
  // A counter's sum within the span. Of a time, no sample can have more than its overlap with it.
  Picoseconds total(const std::string& component, std::string_view counter) const;
  Picoseconds time_in(const std::string& component, std::string_view kind) const;
  LaneTotals lane(unsigned number) const;
  struct LaneLimits {
    Limit cores, banks, fifos, design;
  };

  LaneLimits survey_lanes();
  // Returns the time that it has taken.
  Picoseconds add_network(std::vector<Limit>& limits);
  void finish(std::vector<Limit> limits);

  const Trace& trace_;
  const Work& work_;
  const Exchange& exchange_;
  DeviceSummary& summary_;
};

Picoseconds Survey::total(const std::string& component, std::string_view counter) const {
  Statement row = trace_.database().query(
      "SELECT sum(min(value, min(start_ps + ?1, ?3) - max(start_ps, ?2))) FROM samples WHERE "
      "counter = (SELECT id FROM counters WHERE component = ?4 AND name = ?5) AND "
      "start_ps + ?1 > ?2 AND start_ps < ?3",
      trace_.interval(), summary_.span.from, summary_.span.to, component, counter);
  return row.step() ? row.number(0) : 0;
}

Picoseconds Survey::time_in(const std::string& component, std::string_view kind) const {
  Statement row =
      trace_.database().query("SELECT sum(ifnull(end_ps, ?) - start_ps) FROM records WHERE " +
                                  trace_.condition({{component}, {std::string(kind)}}),
                              trace_.end());
  return row.step() ? row.number(0) : 0;
}

LaneTotals Survey::lane(unsigned number) const {
  const std::string component = fmt::format("node0.board.fpga.lane{}", number);
  Statement row = trace_.database().query(
      "SELECT sum(details ->> 'blocks'), sum(details ->> 'starved_cycles'), "
      "sum(details ->> 'blocked_cycles'), sum(details ->> 'semaphore_wait_cycles'), "
      "min(details ->> 'first_stall_ps'), sum(ifnull(end_ps, ?) - start_ps) FROM records WHERE " +
          trace_.condition({{component}, {"lane"}}),
      trace_.end());
  row.step();
  return {component,
          row.number(0),
          row.number(5),
          total(component, "core_busy"),
          total(fmt::format("node0.board.bank{}", number), "fpga_busy"),
          row.number(1),
          row.number(2),
          row.number(3),
          row.maybe(4)};
}

// Lanes work side by side, so the busiest core and the busiest bank are what count.
Survey::LaneLimits Survey::survey_lanes() {
  Limit cores{"cores"};
  Limit banks{"banks"};
  Limit fifos{"FIFOs"};
  for (unsigned number = 0; number < RC1000_MAX_LANES; ++number) {
    const LaneTotals totals = lane(number);
    if (totals.running == 0) continue;
    summary_.lanes.push_back(totals);
    const Picoseconds starved = total(totals.component, "starved");
    const Picoseconds blocked = total(totals.component, "blocked");
    summary_.resources.push_back({totals.component,
                                  fmt::format("Core {}", number),
                                  totals.core_busy,
                                  {{"starved", starved}, {"blocked", blocked}}});
    cores.busy = std::max(cores.busy, totals.core_busy);
    banks.busy = std::max(banks.busy, totals.bank_busy);
    const Picoseconds streaming = std::min(totals.running, totals.core_busy + starved + blocked);
    if (share_of(starved + blocked, streaming) > kSlack &&
        share_of(totals.bank_busy, streaming) < 1 - kSlack) {
      fifos.busy = std::max(fifos.busy, streaming);
    }
  }
  // Of a board design only the pins are seen. Where it does not keep a bank busy, it is the limit.
  Limit design{"design"};
  for (unsigned number = 0; number < RC1000_CARD_BANKS; ++number) {
    const Picoseconds held = time_in(fmt::format("node0.board.fpga.bank{}", number), "work");
    if (held == 0) continue;
    const Picoseconds busy = total(fmt::format("node0.board.bank{}", number), "fpga_busy");
    banks.busy = std::max(banks.busy, busy);
    design.busy = std::max(design.busy, held);
  }
  if (design.busy > 0) summary_.resources.push_back({"node0.board.fpga", "Design", design.busy});
  if (share_of(banks.busy, design.busy) >= 1 - kSlack) design.busy = 0;
  return {cores, banks, fifos, design};
}

void Survey::of_board() {
  const std::string bus = "node0.pci";
  const Activity& up = work_.upload;
  const Activity& down = work_.download;
  summary_.resources = {{bus,
                         "PCI bus",
                         total(bus, "busy"),
                         {{"waiting_for_targets", total(bus, "target_wait")},
                          {"waiting_for_grants", total(bus, "arbitration_wait")}}},
                        {"node0.board.plx", "Local bus", up.local_bus + down.local_bus}};
  for (const char* channel : {"0", "1"}) {
    const std::string component = fmt::format("node0.board.plx.dma{}", channel);
    const Picoseconds busy = time_in(component, "dma");
    if (busy > 0)
      summary_.resources.push_back({component, fmt::format("DMA channel {}", channel), busy});
  }
  Picoseconds busiest_bank = 0;
  for (unsigned number = 0; number < RC1000_CARD_BANKS; ++number) {
    const std::string bank = fmt::format("node0.board.bank{}", number);
    Statement waited =
        trace_.database().query("SELECT sum(details ->> 'waited_ps') FROM records WHERE " +
                                trace_.condition({{bank}, {"handover"}}));
    const Picoseconds busy = total(bank, "host_busy") + total(bank, "fpga_busy");
    summary_.resources.push_back({bank,
                                  fmt::format("Bank {}", number),
                                  busy,
                                  {{"waiting_for_grants", waited.step() ? waited.number(0) : 0}}});
    busiest_bank = std::max(busiest_bank, busy);
  }

  const auto [cores, banks, fifos, design] = survey_lanes();
  // Behind a slower local bus the PCI bus is idle between bursts, so the busier of the two rules.
  const auto buses = [](const Activity& transfer) {
    return std::vector<Limit>{{"PCI bus", transfer.bus}, {"local bus", transfer.local_bus}};
  };
  summary_.phases = {phase_of("upload", up, buses(up)),
                     phase_of("processing", work_.processing, {cores, banks, fifos, design}),
                     phase_of("download", down, buses(down))};
  finish({{"PCI bus", up.bus + down.bus},
          {"local bus", up.local_bus + down.local_bus},
          cores,
          {"banks", busiest_bank},
          fifos,
          design});
}

void Survey::of_gpu() {
  const std::string link = "node0.pcie";
  const std::string compute = "node0.gpu.compute";
  const Limit kernel{"kernel", work_.processing.coverage.time};
  summary_.resources = {{link + ".to_device", "PCIe to the GPU", total(link, "to_device_busy")},
                        {link + ".to_host", "PCIe to the host", total(link, "to_host_busy")},
                        {"node0.gpu.copy", "Copy engine", time_in("node0.gpu.copy", "command")},
                        {compute,
                         "Compute units",
                         kernel.busy,
                         {{"launching", earlier_by(time_in(compute, "command"), kernel.busy)}}}};
  summary_.phases = {phase_of("upload", work_.upload, {{"PCIe link", work_.upload.bus}}),
                     phase_of("processing", work_.processing, {kernel}),
                     phase_of("download", work_.download, {{"PCIe link", work_.download.bus}})};
  // One copy engine serves both directions, so they take turns.
  finish({{"PCIe link", work_.upload.bus + work_.download.bus}, kernel});
}

void Survey::of_cpu() {
  summary_.phases = {{"processing"}};
  std::vector<Limit> limits;
  const Picoseconds busy = earlier_by(summary_.span.length(), add_network(limits));
  *std::ranges::find(summary_.phases, "processing", &Phase::name) = {
      "processing", busy, summary_.bytes, ranked({{"CPU", busy}}, summary_.bytes)};
  limits.push_back({"CPU", busy});
  summary_.limits = ranked(std::move(limits), summary_.bytes);
}

// All of a cluster's job goes out over the root's link, and comes back over it.
Picoseconds Survey::add_network(std::vector<Limit>& limits) {
  if (exchange_.nodes < 2) return 0;
  summary_.nodes = exchange_.nodes;
  const std::string link = "network.link0";
  const auto phase = [&](const char* name, const char* way, const Activity& calls,
                         const char* title) {
    const Picoseconds time = calls.coverage.time;
    const std::uint64_t bytes = calls.bytes;
    const Picoseconds busy = total(link, std::string(way) + "_busy");
    summary_.resources.push_back({link + "." + way, title, busy});
    return Phase{name, time, bytes, ranked({{"network", std::min(busy, time)}}, bytes)};
  };
  const Phase scatter = phase("scatter", "to_switch", exchange_.scatter, "Link to the switch");
  const Phase gather = phase("gather", "to_node", exchange_.gather, "Link from the switch");
  summary_.phases.insert(summary_.phases.begin(), scatter);
  summary_.phases.push_back(gather);
  Limit& network = limits.emplace_back(Limit{"network"});
  for (const Phase& each : {scatter, gather})
    network.busy += each.limits.empty() ? 0 : each.limits.front().busy;
  return scatter.time + gather.time;
}

void Survey::finish(std::vector<Limit> limits) {
  const Picoseconds outside =
      earlier_by(summary_.span.length(), work_.any.time + add_network(limits));
  summary_.phases.push_back({"driver", outside});
  limits.push_back({"driver", outside});
  summary_.limits = ranked(std::move(limits), summary_.complete ? summary_.bytes : 0);
}

// For a run that names no job: from the device's set-up before its first work to its last use.
Window span_in_use(const Trace& trace, const Device& device, const Window& working) {
  if (working.from > working.to) return working;
  Statement row = trace.database().query(
      "SELECT max(iif(kind = 'configuration' AND end_ps <= ?1, end_ps, 0)), min(start_ps), "
      "max(ifnull(end_ps, ?2)) "
      "FROM records JOIN tracks ON tracks.id = track WHERE component NOT LIKE '%.config' AND " +
          trace.condition({{device.component}, {"configuration", "register", "handover"}}),
      working.from, trace.end());
  if (!row.step() || !row.maybe(1)) return working;
  return {std::min(working.from, std::max(row.number(0), row.number(1))),
          std::max(working.to, row.number(2))};
}

std::optional<DeviceSummary> summary_of(const Trace& trace, const Device& device) {
  Work work;
  survey_work(trace, {device.component}, [&work](std::string_view) -> Work& { return work; });
  DeviceSummary summary{device.name, device.title, {}, span_in_use(trace, device, work.any.span)};
  summary.complete = trace.about("state") == "finished";
  summary.bytes = std::max({work.upload.bytes, work.processing.bytes, work.download.bytes});
  const Exchange exchange = exchange_of(trace, device.name);
  // A benchmark has many jobs, and they count as one.
  Statement jobs = trace.database().query(
      "SELECT min(start_ps), max(ifnull(end_ps, ?)), sum(bytes) FROM transactions "
      "WHERE kind = 'job' AND name = ?",
      trace.end(), device.name);
  if (jobs.step() && jobs.maybe(0)) {
    summary.span = {jobs.number(0), jobs.number(1)};
    summary.bytes = jobs.number(2);
    summary.complete = true;
  } else if (summary.span.from <= summary.span.to) {
    for (const Window& calls : {exchange.scatter.coverage.span, exchange.gather.coverage.span})
      summary.span = {std::min(summary.span.from, calls.from), std::max(summary.span.to, calls.to)};
    summary.bytes += exchange.scatter.bytes;
  }
  if (summary.span.from > summary.span.to) return std::nullopt;
  for (const SettingValue& setting : trace.settings()) {
    if (setting.key == device.model_setting) summary.model = setting.value;
  }
  // A program may have loaded another design than the settings name.
  Cursor loads = trace.select({{device.component}, {"configuration"}, {0, summary.span.to}});
  loads.each([&summary](const Transaction& load) { summary.model = load.name; });

  Survey survey(trace, work, exchange, summary);
  if (device.name == "fpga") {
    survey.of_board();
  } else if (device.name == "gpu") {
    survey.of_gpu();
  } else {
    survey.of_cpu();
  }
  return summary;
}

std::vector<Transaction> all_of(Cursor cursor) {
  std::vector<Transaction> all;
  cursor.each([&all](const Transaction& transaction) { all.push_back(transaction); });
  return all;
}

}  // namespace

double share_of(Picoseconds part, Picoseconds whole) {
  return whole == 0 ? 0 : std::min(1.0, static_cast<double>(part) / static_cast<double>(whole));
}

double bottleneck_utilisation(const DeviceSummary& device) {
  if (device.limits.empty()) return 0;
  const Limit& limit = device.limits.front();
  const std::string_view bus = limit.resource == "PCI bus"     ? "node0.pci"
                               : limit.resource == "PCIe link" ? "node0.pcie."
                               : limit.resource == "network"   ? "network.link0."
                                                               : "";
  Picoseconds busy = bus.empty() ? limit.busy : 0;
  for (const Resource& resource : device.resources) {
    if (!bus.empty() && resource.component.starts_with(bus)) busy += resource.busy;
  }
  return share_of(busy, device.span.length());
}

Summary summarise(const Trace& trace) {
  const std::string state = trace.about("state");
  Summary summary{state.empty() ? "unclosed" : state, trace.count({})};
  for (const Device& device : devices()) {
    if (auto found = summary_of(trace, device)) summary.devices.push_back(std::move(*found));
  }
  summary.nodes = totals_of_nodes(trace);
  summary.diagnostics = all_of(trace.select({{}, {"diagnostic"}}));
  summary.unfinished_calls =
      all_of(trace.where("end_ps IS NULL AND kind = 'call' ORDER BY start_ps"));
  return summary;
}

}  // namespace rc1000::traces
