#include "traces/analysis/summary.h"

#include <fmt/format.h>
#include <rc1000/card.h>
#include <rc1000/design.h>

#include <algorithm>
#include <span>

#include "base/units.h"
#include "traces/analysis/devices.h"
#include "traces/analysis/work.h"

namespace rc1000::traces {
namespace {

// A lane (one copy of the datapath) is limited by its FIFOs if it stalls for more than this share
// of its time, and its SRAM bank is also idle for more than this share.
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

// Fills in the phases, resources and limits of a device's summary. Its span and bytes must already
// be set.
class Survey {
 public:
  // `other_masters` are the components of the other devices on the PCI bus.
  Survey(const Trace& trace, const Work& work, const Exchange& exchange,
         std::vector<std::string> other_masters, DeviceSummary& summary)
      : trace_(trace),
        work_(work),
        exchange_(exchange),
        other_masters_(std::move(other_masters)),
        summary_(summary) {}

  void of_card();
  void of_cards(std::span<const DeviceSummary> cards);
  void of_users_device();
  void of_gpu();
  void of_cpu();

 private:
  // A counter's sum within the span. The counter must measure time, so a sample at either end is
  // limited to its overlap with the span.
  Picoseconds total(const std::string& component, std::string_view counter) const;
  Picoseconds time_in(const std::string& component, std::string_view kind) const;
  std::string part(std::string_view path) const {
    return fmt::format("{}.{}", summary_.component, path);
  }
  std::string part(std::string_view path, unsigned number) const {
    return part(path) + std::to_string(number);
  }
  Resource pci_bus() const;
  // These count the DMA of other devices too, since it takes bus time from this one.
  Limit pci_limit(const Activity& transfer) const;
  Limit pci_limit_of_span() const;
  LaneTotals lane(unsigned number) const;
  struct LaneLimits {
    Limit cores, banks, fifos, design;
  };

  LaneLimits survey_lanes();
  // Returns the time of the scatter and the gather.
  Picoseconds add_network(std::vector<Limit>& limits);
  void finish(std::vector<Limit> limits);

  const Trace& trace_;
  const Work& work_;
  const Exchange& exchange_;
  std::vector<std::string> other_masters_;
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

Resource Survey::pci_bus() const {
  const std::string bus = "node0.pci";
  return {bus,
          "PCI bus",
          total(bus, "busy"),
          {{"waiting_for_targets", total(bus, "target_wait")},
           {"waiting_for_grants", total(bus, "arbitration_wait")}}};
}

Limit Survey::pci_limit(const Activity& transfer) const {
  const Picoseconds others = bus_time_within(trace_, other_masters_, transfer.coverage);
  return {"PCI bus",
          transfer.bus + std::min(others, earlier_by(transfer.coverage.time, transfer.bus))};
}

Limit Survey::pci_limit_of_span() const {
  Activity all{.bus = work_.upload.bus + work_.download.bus};
  if (all.bus > 0) all.coverage.add(summary_.span.from, summary_.span.to);
  return pci_limit(all);
}

LaneTotals Survey::lane(unsigned number) const {
  const std::string component = part("fpga.lane", number);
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
          total(part("bank", number), "fpga_busy"),
          row.number(1),
          row.number(2),
          row.number(3),
          row.maybe(4)};
}

// Lanes run in parallel, so the limits are those of the busiest core and the busiest bank.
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
  // A board design replaces all of the FPGA's logic, so only its pins are visible in a trace. Such
  // a design is the limit unless it saturates a bank.
  Limit design{"design"};
  for (unsigned number = 0; number < RC1000_CARD_BANKS; ++number) {
    const Picoseconds held = time_in(part("fpga.bank", number), "work");
    if (held == 0) continue;
    const Picoseconds busy = total(part("bank", number), "fpga_busy");
    banks.busy = std::max(banks.busy, busy);
    design.busy = std::max(design.busy, held);
  }
  if (design.busy == 0 && cores.busy == 0) design.busy = work_.processing.coverage.time;
  if (design.busy > 0) summary_.resources.push_back({part("fpga"), "Design", design.busy});
  if (share_of(banks.busy, design.busy) >= 1 - kSlack) design.busy = 0;
  return {cores, banks, fifos, design};
}

void Survey::of_card() {
  const Activity& up = work_.upload;
  const Activity& down = work_.download;
  summary_.resources = {pci_bus(), {part("plx"), "Local bus", up.local_bus + down.local_bus}};
  for (const char* channel : {"0", "1"}) {
    const std::string component = part("plx.dma") + channel;
    const Picoseconds busy = time_in(component, "dma");
    if (busy > 0)
      summary_.resources.push_back({component, fmt::format("DMA channel {}", channel), busy});
  }
  Picoseconds busiest_bank = 0;
  for (unsigned number = 0; number < RC1000_CARD_BANKS; ++number) {
    const std::string bank = part("bank", number);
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
  // A slower local bus leaves the PCI bus idle between bursts, so the busier one is the limit.
  const auto buses = [this](const Activity& transfer) {
    return std::vector<Limit>{pci_limit(transfer), {"local bus", transfer.local_bus}};
  };
  summary_.phases = {phase_of("upload", up, buses(up)),
                     phase_of("processing", work_.processing, {cores, banks, fifos, design}),
                     phase_of("download", down, buses(down))};
  finish({pci_limit_of_span(),
          {"local bus", up.local_bus + down.local_bus},
          cores,
          {"banks", busiest_bank},
          fifos,
          design});
}

// The cards share only the PCI bus. So for every other resource, the limit is the longest busy time
// on any card.
void Survey::of_cards(std::span<const DeviceSummary> cards) {
  const auto merge = [](std::vector<Limit>& all, const std::vector<Limit>& own) {
    for (const Limit& limit : own) {
      if (limit.resource == "PCI bus" || limit.resource == "driver") continue;
      auto found = std::ranges::find(all, limit.resource, &Limit::resource);
      if (found == all.end()) found = all.insert(found, limit);
      found->busy = std::max(found->busy, limit.busy);
    }
  };
  const auto phase = [&](const char* name, const Activity& activity, std::vector<Limit> limits) {
    for (const DeviceSummary& card : cards)
      merge(limits, std::ranges::find(card.phases, name, &Phase::name)->limits);
    return phase_of(name, activity, std::move(limits));
  };
  summary_.resources = {pci_bus()};
  summary_.phases = {phase("upload", work_.upload, {pci_limit(work_.upload)}),
                     phase("processing", work_.processing, {}),
                     phase("download", work_.download, {pci_limit(work_.download)})};
  std::vector<Limit> limits = {pci_limit_of_span()};
  for (const DeviceSummary& card : cards) merge(limits, card.limits);
  finish(std::move(limits));
}

void Survey::of_users_device() {
  const Limit device{"device", work_.processing.coverage.time};
  summary_.resources = {pci_bus(), {part("dma"), "DMA", time_in(part("dma"), "dma")}};
  Activity processing = work_.processing;
  if (device.busy > 0) processing.bytes = summary_.bytes;
  summary_.phases = {phase_of("upload", work_.upload, {pci_limit(work_.upload)}),
                     phase_of("processing", processing, {device}),
                     phase_of("download", work_.download, {pci_limit(work_.download)})};
  finish({pci_limit_of_span(), device});
}

void Survey::of_gpu() {
  const std::string link = "node0.pcie";
  const std::string compute = part("compute");
  const Limit kernel{"kernel", work_.processing.coverage.time};
  summary_.resources = {{link + ".to_device", "PCIe to the GPU", total(link, "to_device_busy")},
                        {link + ".to_host", "PCIe to the host", total(link, "to_host_busy")},
                        {part("copy"), "Copy engine", time_in(part("copy"), "command")},
                        {compute,
                         "Compute units",
                         kernel.busy,
                         {{"launching", earlier_by(time_in(compute, "command"), kernel.busy)}}}};
  summary_.phases = {phase_of("upload", work_.upload, {{"PCIe link", work_.upload.bus}}),
                     phase_of("processing", work_.processing, {kernel}),
                     phase_of("download", work_.download, {{"PCIe link", work_.download.bus}})};
  // One copy engine serves both directions, so their times add up.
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

// The data of a cluster's job is scattered and gathered over the root node's link.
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

Work work_of(const Trace& trace, const std::vector<std::string>& components) {
  Work work;
  survey_work(trace, components, [&work](std::string_view) -> Work& { return work; });
  return work;
}

bool is_card(const Device& device) {
  return device.kind == DeviceKind::kCard;
}

// Summarises the devices of one trace.
class Analysis {
 public:
  Analysis(const Trace& trace, const std::vector<Device>& devices)
      : trace_(trace), devices_(devices), job_is_shared_(cards_share_a_job(trace, devices)) {}

  // Returns nullopt if the device had no job and did no work.
  std::optional<DeviceSummary> of_device(const Device& device) const;
  DeviceSummary of_cards(std::span<const DeviceSummary> cards) const;

 private:
  Window span_in_use(const Device& device, const Window& working) const;
  std::string model_of(const Device& device, Picoseconds until) const;
  // Sets the span and the bytes from the jobs of this name. Returns false if there are none.
  bool apply_jobs(const std::string& name, DeviceSummary& summary) const;

  const Trace& trace_;
  const std::vector<Device>& devices_;
  bool job_is_shared_;
};

// The span of a run with no job: from the set-up before the device's first work to its last use.
// The loading of designs is excluded, on any card, because a program usually loads them all first.
Window Analysis::span_in_use(const Device& device, const Window& working) const {
  if (working.from > working.to) return working;
  Statement row = trace_.database().query(
      "SELECT min(start_ps), max(ifnull(end_ps, ?)) FROM records WHERE " +
          trace_.condition({{device.component}, {"configuration", "register", "handover"}}) +
          " AND NOT (" + trace_.condition({{device.config}}) + ")",
      trace_.end());
  if (!row.step() || !row.maybe(0)) return working;
  Window span{row.number(0), std::max(working.to, row.number(1))};
  if (is_card(device)) {
    Statement loaded = trace_.database().query(
        "SELECT max(end_ps) FROM records WHERE end_ps <= ? AND " +
            trace_.condition({components_of(devices_, is_card), {"configuration"}}),
        working.from);
    if (loaded.step()) span.from = std::max(span.from, loaded.number(0));
  }
  return {std::min(working.from, span.from), span.to};
}

std::string Analysis::model_of(const Device& device, Picoseconds until) const {
  if (device.kind == DeviceKind::kUser) return "from pci.devices";
  std::string model;
  for (const SettingValue& setting : trace_.settings()) {
    if (setting.key == device.model_setting) model = setting.value;
  }
  if (is_card(device) && trace_.count({{}, {"job"}}) == 0) model = "no design";
  // A program may have loaded a design other than fpga.design.
  Cursor loads = trace_.select({{device.component}, {"configuration"}, {0, until}});
  loads.each([&model](const Transaction& load) { model = load.name; });
  return model;
}

// A benchmark has many jobs, and they count as one.
bool Analysis::apply_jobs(const std::string& name, DeviceSummary& summary) const {
  Statement jobs = trace_.database().query(
      "SELECT min(start_ps), max(ifnull(end_ps, ?)), sum(bytes) FROM records WHERE name = ? AND " +
          trace_.condition({{}, {"job"}}),
      trace_.end(), name);
  if (!jobs.step() || !jobs.maybe(0)) return false;
  summary.span = {jobs.number(0), jobs.number(1)};
  summary.bytes = jobs.number(2);
  summary.complete = true;
  return true;
}

std::optional<DeviceSummary> Analysis::of_device(const Device& device) const {
  Work work = work_of(trace_, {device.component});
  if (is_card(device) && work.processing.coverage.intervals.empty())
    add_slave_times(trace_, device.component, work);
  const bool has_worked = work.any.span.from <= work.any.span.to;
  const bool has_a_share = job_is_shared_ && is_card(device);
  if (!has_worked && has_a_share) return std::nullopt;
  if (has_worked && device.kind == DeviceKind::kUser)
    add_response_times(trace_, device.component, work);

  DeviceSummary summary{device.name, device.title, {}, span_in_use(device, work.any.span)};
  summary.kind = device.kind;
  summary.component = device.component;
  summary.complete = trace_.about("state") == "finished";
  const std::uint64_t own_bytes =
      std::max({work.upload.bytes, work.processing.bytes, work.download.bytes});
  summary.bytes = own_bytes;
  const Exchange exchange = exchange_of(trace_, has_a_share ? "fpga" : device.name);
  if (has_a_share) {
    apply_jobs("fpga", summary);
    summary.bytes = own_bytes;
  } else if (!apply_jobs(device.name, summary) && has_worked) {
    for (const Window& calls : {exchange.scatter.coverage.span, exchange.gather.coverage.span})
      summary.span = {std::min(summary.span.from, calls.from), std::max(summary.span.to, calls.to)};
    summary.bytes += exchange.scatter.bytes;
  }
  if (summary.span.from > summary.span.to) return std::nullopt;
  summary.model = model_of(device, summary.span.to);

  const auto is_other_master = [&device](const Device& other) {
    return other.is_on_pci() && other.name != device.name;
  };
  Survey survey(trace_, work, exchange, components_of(devices_, is_other_master), summary);
  switch (device.kind) {
    case DeviceKind::kCard:
      survey.of_card();
      break;
    case DeviceKind::kUser:
      survey.of_users_device();
      break;
    case DeviceKind::kGpu:
      survey.of_gpu();
      break;
    case DeviceKind::kCpu:
      survey.of_cpu();
      break;
  }
  return summary;
}

DeviceSummary Analysis::of_cards(std::span<const DeviceSummary> cards) const {
  const Work work = work_of(trace_, components_of(devices_, is_card));
  DeviceSummary all{"cards", fmt::format("{} cards together", cards.size()), {}, {kForever, 0}};
  all.complete = std::ranges::all_of(cards, &DeviceSummary::complete);
  std::vector<std::string> models;
  for (const DeviceSummary& card : cards) {
    all.span = {std::min(all.span.from, card.span.from), std::max(all.span.to, card.span.to)};
    all.bytes += card.bytes;
    if (std::ranges::count(models, card.model) == 0) models.push_back(card.model);
  }
  all.model = fmt::format("{}", fmt::join(models, ", "));
  if (job_is_shared_) apply_jobs("fpga", all);
  const Exchange exchange = job_is_shared_ ? exchange_of(trace_, "fpga") : Exchange{};
  const auto is_users = [](const Device& device) { return device.kind == DeviceKind::kUser; };
  Survey(trace_, work, exchange, components_of(devices_, is_users), all).of_cards(cards);
  return all;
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

const DeviceSummary* all_cards(const Summary& summary) {
  if (summary.cards) return &*summary.cards;
  const auto card = std::ranges::find(summary.devices, DeviceKind::kCard, &DeviceSummary::kind);
  return card != summary.devices.end() ? &*card : nullptr;
}

Summary summarise(const Trace& trace) {
  const std::string state = trace.about("state");
  Summary summary{state.empty() ? "unclosed" : state, trace.count({})};
  const std::vector<Device> devices = devices_in(trace);
  const Analysis analysis(trace, devices);
  for (const Device& device : devices) {
    if (auto found = analysis.of_device(device)) summary.devices.push_back(std::move(*found));
  }
  const auto cards = std::ranges::count(summary.devices, DeviceKind::kCard, &DeviceSummary::kind);
  if (cards > 1) summary.cards = analysis.of_cards(std::span(summary.devices).first(cards));
  summary.io = io_of(trace, devices);
  summary.calls = calls_of(trace);
  summary.kernels = kernels_of(trace);
  summary.nodes = totals_of_nodes(trace);
  summary.diagnostics = all_of(trace.select({{}, {"diagnostic"}}));
  summary.unfinished_calls =
      all_of(trace.where("end_ps IS NULL AND kind = 'call' ORDER BY start_ps"));
  return summary;
}

}  // namespace rc1000::traces
