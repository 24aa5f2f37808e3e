// The rules and the transactions of Wishbone and APB. Classic Wishbone and APB have one channel,
// whose transfer has both the request and the response. Pipelined Wishbone has one for each, and a
// third for CYC. Wishbone's last channel is a master's STB, or a slave's ACK, outside a request.
#include <fmt/format.h>

#include <deque>

#include "base/units.h"
#include "models/fpga/buses/bus_monitor.h"

namespace rc1000::fpga {
namespace {

class CycleMonitor final : public BusMonitor {
 public:
  using BusMonitor::BusMonitor;

  void describe_waits(std::vector<std::string>& sentences) const override {
    BusMonitor::describe_waits(sentences);
    if (const BusChannel& last = channels_.back();
        is_stray(last) && last.is_stalled && !is_slave()) {
      sentences.push_back(fmt::format("{} has been high since {}, but CYC is low", last.info.valid,
                                      format_instant(last.since)));
    }
    if (requests_.empty()) return;
    sentences.push_back(
        fmt::format("{} was accepted at {}, but {} has stayed low", describe(requests_.front()),
                    format_instant(requests_.front().start), channels_[kResponse].info.valid));
  }

 private:
  enum { kRequest, kResponse, kCycle };

  bool is_pipelined() const { return bus_.protocol == Protocol::kPipelinedWishbone; }

  static bool is_stray(const BusChannel& channel) { return channel.info.name == "stray"; }

  // A slave without wait states may hold ACK high all the time.
  void check_stray_acknowledge(const std::string& port) {
    if (!is_slave() || !had_wait_states_) return;
    flag(Rule::kBusProtocol, port, "stray",
         fmt::format("{} is high after the request has ended, so the slave may have taken that "
                     "request twice",
                     port),
         fmt::format("if the slave is pipelined, build it with --bus wishbone-pipelined:{}; "
                     "otherwise ignore STB while {} is high",
                     bus_.name, port));
  }

  void offered(const BusChannel& channel) override {
    if (is_stray(channel)) return check_stray_acknowledge(channel.info.valid);
    if (channel.number(Role::kEnable) == 0 || channel.info.valid == enable_port(channel)) return;
    flag(Rule::kBusProtocol, enable_port(channel), "setup",
         fmt::format("{} is high in the first cycle of a transfer, so there is no setup phase",
                     enable_port(channel)),
         fmt::format("raise {} one cycle after {}, and lower it after each transfer",
                     enable_port(channel), channel.info.valid));
  }

  void stays(const BusChannel& channel, const BusChannel& next) override {
    if (channel.number(Role::kEnable) <= next.number(Role::kEnable)) return;
    flag(Rule::kBusProtocol, enable_port(channel), "drop",
         fmt::format("{} dropped with no transfer", enable_port(channel)),
         fmt::format("hold it high until a rising clock edge at which {} is high",
                     channel.info.ready));
  }

  // A pipelined master may abandon its requests by ending the cycle.
  bool may_drop(const BusChannel& channel, const BusChannel& next) override {
    if (!is_pipelined()) return false;
    if (&channel != &channels_[kCycle]) return next.number(Role::kCycle, 1) == 0;
    requests_.clear();
    return true;
  }

  void transferred(const BusChannel& channel) override {
    if (&channel == &channels_[kRequest]) {
      Transaction& request =
          requests_.emplace_back(begin(channel, channel.number(Role::kWrite) != 0));
      if (track_ && request.writes) request.beats.add(channel, Role::kData, bus_.data_bytes, true);
      if (is_pipelined()) return;
      had_wait_states_ = channel.since != time_;
    }
    if (requests_.empty()) {
      return flag(Rule::kBusProtocol, channel.info.valid, "early",
                  fmt::format("{} is high, but no request is waiting for it", channel.info.valid),
                  "end each request exactly once, in the cycle that accepts it or later");
    }
    Transaction request = std::move(requests_.front());
    requests_.pop_front();
    const char* response = "OK";
    for (const auto& [role, name] :
         {std::pair(Role::kError, "ERR"), std::pair(Role::kRetry, "RTY")}) {
      if (channel.number(role) == 0) continue;
      response = bus_.protocol == Protocol::kApb ? "SLVERR" : name;
      flag_error_response(request, channel.field(role)->port, response);
    }
    if (!track_) return;
    if (!request.writes) {
      request.beats.add(channel, Role::kReadData, bus_.data_bytes, true);
      request.beats.enables = {
          {BusChannel(Interfaces::Channel()).enables_text(bus_.data_bytes), 1}};
    }
    request.details.add("response", response);
    record(std::move(request), "transfer");
  }

  static const std::string& enable_port(const BusChannel& channel) {
    return channel.field(Role::kEnable)->port;
  }

  std::deque<Transaction> requests_;
  bool had_wait_states_ = false;  // in the latest classic cycle
};

}  // namespace

std::unique_ptr<BusMonitor> make_cycle_monitor(const Interfaces::Bus& bus, BusState& state) {
  return std::make_unique<CycleMonitor>(bus, state);
}

}  // namespace rc1000::fpga
