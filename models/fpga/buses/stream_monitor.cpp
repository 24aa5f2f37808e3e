// The rules and the frames of AXI4-Stream.
#include <fmt/format.h>

#include "models/fpga/buses/bus_monitor.h"

namespace rc1000::fpga {
namespace {

// A longer frame is recorded in several parts.
constexpr std::size_t kRecordBytes = 4096;

class StreamMonitor final : public BusMonitor {
 public:
  using BusMonitor::BusMonitor;

  void flush() override {
    if (part_.beats.enables.empty()) return;
    time_ = last_beat_;
    record(std::exchange(part_, {}), "frame");
  }

  void describe_waits(std::vector<std::string>& sentences) const override {
    BusMonitor::describe_waits(sentences);
    const auto* last = channels_[0].field(Role::kLast);
    if (!bus_.is_master || channels_[0].is_stalled) return;
    if (beats_ == 0) {
      sentences.push_back(fmt::format("{} is low", channels_[0].info.valid));
    } else if (last != nullptr) {
      sentences.push_back(fmt::format("the frame on {} has had {} beats, none with {}", bus_.name,
                                      beats_, last->port));
    }
  }

 private:
  void offered(const BusChannel& channel) override {
    if (!channel.is_stalled || !channel.info.ready.empty()) return;
    flag(Rule::kBusProtocol, channel.info.valid, "overflow",
         fmt::format(
             "a beat on {} is lost: the stream has no TREADY, and the bridge's queue of 1024 "
             "beats is full",
             bus_.name),
         "give the stream a TREADY, or lower fpga.core_clock");
  }

  void transferred(const BusChannel& channel) override {
    const bool is_last = channel.number(Role::kLast) != 0;
    beats_ = is_last ? 0 : beats_ + 1;
    state_.latest = {this, "a beat on", time_};
    if (!track_) return;
    if (part_.beats.enables.empty()) {
      part_ = {.start = channel.since, .cause = cause()};
      for (const BusChannel::Field& field : channel.info.fields) {
        if (field.role == Role::kId || field.role == Role::kOther)
          part_.details.add(field.name, channel.value_text(field));
      }
    }
    part_.beats.add(channel, Role::kData, bus_.data_bytes, false);
    last_beat_ = time_;
    if (is_last) part_.details.add("last", 1);
    if (is_last || part_.beats.data.size() >= kRecordBytes) flush();
  }

  // A lost beat has been reported already.
  bool may_drop(const BusChannel& channel, const BusChannel& /*next*/) override {
    return channel.info.ready.empty();
  }

  std::uint64_t beats_ = 0;  // of the frame in progress
  Transaction part_;
  Picoseconds last_beat_ = 0;
};

}  // namespace

std::unique_ptr<BusMonitor> make_stream_monitor(const Interfaces::Bus& bus, BusState& state) {
  return std::make_unique<StreamMonitor>(bus, state);
}

}  // namespace rc1000::fpga
