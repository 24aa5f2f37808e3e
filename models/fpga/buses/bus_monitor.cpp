#include "models/fpga/buses/bus_monitor.h"

#include <fmt/format.h>

#include <cstring>

#include "base/units.h"

namespace rc1000::fpga {

BusMonitor::BusMonitor(const Interfaces::Bus& bus, BusState& state)
    : bus_(bus),
      state_(state),
      track_(state.recorder.track(fmt::format("{}.{}", state.path, bus.name), "bus")),
      channels_(bus.channels.begin(), bus.channels.end()) {}

void BusMonitor::sample(unsigned number, const rc1000_bus_sample& sample) {
  BusChannel& channel = channels_[number];
  time_ = sample.time_ps;
  const bool is_new = !channel.is_stalled;
  if (!is_new) check_stall(channel, sample);
  channel.is_stalled = sample.valid != 0 && sample.ready == 0;
  if (sample.valid == 0) return;
  channel.store(sample.payload);
  if (is_new) {
    channel.since = time_;
    offered(channel);
  }
  if (sample.ready != 0) transferred(channel);
}

void BusMonitor::check_stall(const BusChannel& channel, const rc1000_bus_sample& sample) {
  const Interfaces::Channel& info = channel.info;
  // The bridge abandons a request only after a response that has been reported as too early.
  const bool is_response = info.name == "b" || info.name == "r" || info.name == "response";
  if ((bus_.is_master == is_response && info.name != "cycle") || info.name == "stray") return;
  const bool is_axi = bus_.protocol <= Protocol::kAxi;
  const BusChannel::Field* changed = channel.changed_field(sample.payload);
  if (sample.valid != 0 && changed == nullptr && is_axi) return;

  BusChannel next(info);
  next.store(sample.payload);
  const std::string until = info.name == "request" ? fmt::format("{} is low", info.ready)
                                                   : fmt::format("{} is high", info.ready);
  if (sample.valid == 0) {
    if (may_drop(channel, next)) return;
    flag(Rule::kBusProtocol, info.valid, "drop",
         fmt::format("{} dropped with no transfer; it had been high since {}", info.valid,
                     format_instant(channel.since)),
         fmt::format("hold {} high until a rising clock edge at which {}", info.valid, until));
  } else if (changed != nullptr) {
    const bool hides = changed->role == Role::kData && is_secret();
    flag(Rule::kBusProtocol, changed->port, "change",
         fmt::format("{} changed{} during a stall; {} had been high with no transfer since {}",
                     changed->port,
                     hides ? ""
                           : fmt::format(" from {} to {}", channel.value_text(*changed),
                                         next.value_text(*changed)),
                     info.valid, format_instant(channel.since)),
         fmt::format("while {} is high, hold {} constant until a rising clock edge at which {}",
                     info.valid, changed->port, until));
  } else {
    stays(channel, next);
  }
}

void BusMonitor::describe_waits(std::vector<std::string>& sentences) const {
  for (const BusChannel& channel : channels_) {
    if (!channel.is_stalled || channel.info.ready.empty()) continue;
    sentences.push_back(fmt::format("{} has been high since {}, but {} is {}", channel.info.valid,
                                    format_instant(channel.since), channel.info.ready,
                                    channel.info.name == "request" ? "high" : "low"));
  }
}

void BusMonitor::Beats::add(const BusChannel& channel, Role role, unsigned lanes, bool keeps_all) {
  const std::span<const std::uint8_t> bytes = channel.bytes(channel.field(role));
  for (unsigned lane = 0; lane < bytes.size(); ++lane) {
    if (keeps_all || channel.enables(lane)) data.push_back(bytes[lane]);
  }
  std::string text = channel.enables_text(lanes);
  if (enables.empty() || enables.back().first != text) enables.emplace_back(std::move(text), 0);
  ++enables.back().second;
}

BusMonitor::Transaction BusMonitor::begin(const BusChannel& channel, bool writes) {
  Transaction transaction{writes, channel.number(Role::kAddress) << bus_.address_shift,
                          channel.since, cause()};
  if (writes || !is_slave()) state_.latest = {this, writes ? "a write on" : "a read on", time_};
  if (is_slave() || transaction.address < RC1000_CARD_SRAM_BYTES) return transaction;
  flag(Rule::kBusError, channel.field(Role::kAddress)->port, "outside",
       fmt::format("{} is outside the banks, so it has failed", describe(transaction)),
       fmt::format("keep a master's addresses from 0 to {:#x}", RC1000_CARD_SRAM_BYTES - 1));
  return transaction;
}

std::string BusMonitor::describe(const Transaction& transaction) const {
  return fmt::format("the {} {} {:#x} on {}", transaction.writes ? "write to" : "read of",
                     is_slave() ? "offset" : "address", bus_.window_offset + transaction.address,
                     bus_.name);
}

void BusMonitor::record(Transaction transaction, const char* name) {
  track_.add(transaction.cause, [&] {
    const std::vector<std::uint8_t>& data = transaction.beats.data;
    Record record{.name = name, .start = transaction.start, .end = time_, .bytes = data.size()};
    record.details = std::move(transaction.details);
    if (bus_.protocol == Protocol::kAxiStream) {
      record.action = bus_.is_master ? "out" : "in";
    } else {
      record.action = transaction.writes ? "write" : "read";
      if (is_slave()) record.details.add("offset", bus_.window_offset + transaction.address);
      if (!is_slave()) record.local_address = transaction.address;
    }
    const bool hides = transaction.cause.is_secret || state_.recorder.redacts_data();
    record.details.add("data", hides ? "redacted" : fmt::format("{:02x}", fmt::join(data, "")));
    if (std::uint32_t value = 0; !hides && !data.empty() && data.size() <= sizeof value &&
                                 bus_.protocol != Protocol::kAxiStream) {
      std::memcpy(&value, data.data(), data.size());
      record.value = value;
    }
    std::vector<std::string> runs;
    runs.reserve(transaction.beats.enables.size());
    for (const auto& [text, count] : transaction.beats.enables)
      runs.push_back(count > 1 ? fmt::format("{}*{}", text, count) : text);
    record.details.add("enables", fmt::format("{}", fmt::join(runs, " ")));
    return record;
  });
}

void BusMonitor::flag(Rule rule, const std::string& port, const char* check, std::string message,
                      std::string fix) {
  // An error response belongs to one access of the host, which may handle it and go on.
  const bool answers_the_host = rule == Rule::kBusError && is_slave();
  if (!answers_the_host && !reported_.emplace(port, check).second) return;
  const Cause origin = cause();
  state_.violations.emplace_back(
      Violation{rule, std::move(message), port,
                is_slave() ? origin : Cause{.id = origin.id, .thread = origin.thread},
                std::move(fix)},
      time_);
}

void BusMonitor::flag_error_response(const Transaction& transaction, const std::string& port,
                                     std::string_view response) {
  if (!is_slave()) return;  // begin() has reported the address
  flag(Rule::kBusError, port, "response",
       fmt::format("the design answered {} with {}", describe(transaction), response), {});
}

}  // namespace rc1000::fpga
