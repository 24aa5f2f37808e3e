// The rules and the transactions of AXI4 and AXI4-Lite. The bridges answer in order, and the window
// has one access at a time, so responses are always in the order of their requests.
#include <fmt/format.h>

#include <bit>
#include <deque>

#include "base/units.h"
#include "models/fpga/buses/bus_monitor.h"

namespace rc1000::fpga {
namespace {

constexpr std::uint64_t kBoundaryBytes = 4096;
enum BurstType { kFixed, kIncrementing, kWrapping, kReserved };
constexpr const char* kBurstNames[] = {"FIXED", "INCR", "WRAP", "reserved"};
constexpr const char* kResponseNames[] = {"OKAY", "EXOKAY", "SLVERR", "DECERR"};

class AxiMonitor final : public BusMonitor {
 public:
  using BusMonitor::BusMonitor;

  void describe_waits(std::vector<std::string>& sentences) const override {
    BusMonitor::describe_waits(sentences);
    if (!sentences.empty()) return;
    if (!unfilled_.empty()) {
      const Burst& burst = unfilled_.front();
      sentences.push_back(fmt::format("{} began at {}, and has had {} of its {} beats",
                                      describe(burst), format_instant(burst.start), burst.done,
                                      burst.length));
    }
    for (const BusChannel& channel : channels_) {
      const auto& waiting = channel.info.name == "b" ? written_ : reads_;
      if (channel.info.name.size() > 1 || channel.info.name == "w" || waiting.empty()) continue;
      sentences.push_back(fmt::format("{} was accepted at {}, but {} has stayed low",
                                      describe(waiting.front()),
                                      format_instant(waiting.front().start), channel.info.valid));
    }
  }

 private:
  struct Burst : Transaction {
    unsigned length = 1;
    unsigned done = 0;
    std::uint64_t beat_bytes = 0;
    BurstType type = kIncrementing;
    std::uint64_t id = 0;
    unsigned response = 0;

    std::uint64_t beat_address() const {
      const std::uint64_t next = (address & -beat_bytes) + (type == kFixed ? 0 : done * beat_bytes);
      const std::uint64_t span = length * beat_bytes;
      return type == kWrapping ? address / span * span + next % span : next;
    }
  };

  void offered(const BusChannel& channel) override {
    const char letter = channel.info.name[0];
    if ((letter != 'b' || !written_.empty()) && (letter != 'r' || !reads_.empty())) return;
    flag(Rule::kBusProtocol, channel.info.valid, "early",
         fmt::format("{} rose, but no {} is waiting for a response", channel.info.valid,
                     letter == 'b' ? "write" : "read"),
         fmt::format("raise {} once for each request, after the {}", channel.info.valid,
                     letter == 'b' ? "transfers of its address and its last data"
                                   : "transfer of its address"));
  }

  void transferred(const BusChannel& channel) override {
    const std::string& name = channel.info.name;
    if (name[0] == 'a' && name[1] == 'r') {
      reads_.push_back(begin_burst(channel, false));
    } else if (name[0] == 'a') {
      unfilled_.push_back(begin_burst(channel, true));
      for (; !early_data_.empty() && !unfilled_.empty(); early_data_.pop_front())
        take_write_data(early_data_.front());
    } else if (name[0] == 'w' && unfilled_.empty()) {
      early_data_.push_back(channel);
    } else if (name[0] == 'w') {
      take_write_data(channel);
    } else if (std::deque<Burst>& waiting = name[0] == 'b' ? written_ : reads_; !waiting.empty()) {
      take_response(channel, waiting);
    }
  }

  Burst begin_burst(const BusChannel& channel, bool writes) {
    const unsigned full_size = std::countr_zero(bus_.data_bytes);
    Burst burst{begin(channel, writes)};
    burst.length = channel.number(Role::kLength) % 256 + 1;
    burst.beat_bytes = 1U << channel.number(Role::kSize, full_size) % 8;
    burst.type = static_cast<BurstType>(channel.number(Role::kBurst, kIncrementing) % 4);
    burst.id = channel.number(Role::kId);
    if (!is_slave()) check_burst(channel, burst);
    return burst;
  }

  void check_burst(const BusChannel& channel, const Burst& burst) {
    const auto reject = [&](Role role, const char* check, const std::string& problem,
                            const char* fix) {
      const auto* field = channel.field(role);
      flag(Rule::kBusProtocol, field != nullptr ? field->port : channel.info.valid, check,
           fmt::format("{} {}", describe(burst), problem), fix);
    };
    const std::uint64_t start = burst.address & -burst.beat_bytes;
    const std::uint64_t bytes = burst.length * burst.beat_bytes;
    if (burst.beat_bytes > bus_.data_bytes) {
      reject(
          Role::kSize, "size",
          fmt::format("has beats of {} bytes, on a bus of {}", burst.beat_bytes, bus_.data_bytes),
          "set the size to the base-2 logarithm of the bytes in a beat");
    } else if (burst.type == kReserved) {
      reject(Role::kBurst, "type", "has the reserved burst type 3",
             "use 0 for FIXED, 1 for INCR or 2 for WRAP");
    } else if (burst.type == kIncrementing && start % kBoundaryBytes + bytes > kBoundaryBytes) {
      reject(Role::kLength, "boundary",
             fmt::format("is a burst of {} beats of {} bytes, which crosses the 4 KiB boundary at "
                         "{:#x}",
                         burst.length, burst.beat_bytes, (start | (kBoundaryBytes - 1)) + 1),
             "end a burst at each multiple of 4096 bytes, and start another there");
    } else if (burst.type != kIncrementing &&
               (burst.length > 16 || (burst.type == kWrapping &&
                                      (burst.length == 1 || !std::has_single_bit(burst.length))))) {
      reject(Role::kLength, "length",
             fmt::format("is a {} burst of {} beats", kBurstNames[burst.type], burst.length),
             "give a WRAP burst 2, 4, 8 or 16 beats, and a FIXED burst at most 16; the length "
             "signal is the number of beats minus 1");
    } else if (burst.type == kWrapping && start != burst.address) {
      reject(Role::kAddress, "alignment", "is a WRAP burst from an unaligned address",
             "start a WRAP burst at a multiple of the size of its beats");
    }
  }

  void check_last(const BusChannel& channel, const Burst& burst) {
    const bool is_last = burst.done + 1 == burst.length;
    if ((channel.number(Role::kLast, is_last ? 1 : 0) != 0) == is_last) return;
    const std::string& port = channel.field(Role::kLast)->port;
    flag(Rule::kBusProtocol, port, "last",
         fmt::format("{} is {} in beat {} of {}, which has a length of {}", port,
                     is_last ? "low" : "high", burst.done + 1, describe(burst), burst.length),
         fmt::format("raise {} in the last beat only; the length signal is the number of beats "
                     "minus 1",
                     port));
  }

  void check_strobes(const BusChannel& channel, const Burst& burst) {
    const auto* strobes = channel.field(Role::kStrobes);
    if (burst.beat_bytes >= bus_.data_bytes || strobes == nullptr || is_slave()) return;
    const std::uint64_t first = burst.beat_address() % bus_.data_bytes;
    for (unsigned lane = 0; lane < bus_.data_bytes; ++lane) {
      if (!channel.enables(lane) || lane - first < burst.beat_bytes) continue;
      flag(Rule::kBusProtocol, strobes->port, "lanes",
           fmt::format("{} is {} in beat {} of {}, whose address and size select only the byte "
                       "lanes {} to {}",
                       strobes->port, channel.value_text(*strobes), burst.done + 1, describe(burst),
                       first, first + burst.beat_bytes - 1),
           "in a narrow transfer, enable only the lanes of the beat's address; or raise the size");
    }
  }

  void take_write_data(const BusChannel& channel) {
    Burst& burst = unfilled_.front();
    check_last(channel, burst);
    check_strobes(channel, burst);
    if (track_) burst.beats.add(channel, Role::kData, bus_.data_bytes, true);
    state_.latest = {this, "a write on", time_};
    if (++burst.done < burst.length) return;
    const bool has_response = channels_.size() > 2 && channels_[2].info.name == "b";
    if (has_response) {
      written_.push_back(std::move(burst));
    } else {
      end_burst(std::move(burst));
    }
    unfilled_.pop_front();
  }

  void take_response(const BusChannel& channel, std::deque<Burst>& waiting) {
    Burst& burst = waiting.front();
    const unsigned response = channel.number(Role::kResponse) % 4;
    burst.response = std::max(burst.response, response);
    if (response >= 2)
      flag_error_response(burst, channel.field(Role::kResponse)->port, kResponseNames[response]);
    if (const auto* id = channel.field(Role::kId); is_slave() && channel.number(Role::kId) != 0) {
      flag(Rule::kBusProtocol, id->port, "id",
           fmt::format("{} is {}, but {} has the id 0", id->port, channel.value_text(*id),
                       describe(burst)),
           "return the id of the request with its response");
    }
    if (!burst.writes) {
      check_last(channel, burst);
      if (track_) burst.beats.add(channel, Role::kData, bus_.data_bytes, true);
      if (++burst.done < burst.length) return;
    }
    end_burst(std::move(burst));
    waiting.pop_front();
  }

  void end_burst(Burst burst) {
    if (!track_) return;
    const bool is_full = bus_.protocol == Protocol::kAxi;
    if (is_full) {
      burst.details.add("beats", burst.length)
          .add("beat_bytes", burst.beat_bytes)
          .add("burst", kBurstNames[burst.type])
          .add("id", burst.id);
    }
    burst.details.add("response", kResponseNames[burst.response]);
    record(std::move(burst), is_full ? "burst" : "transfer");
  }

  std::deque<Burst> unfilled_;  // writes that lack data
  std::deque<Burst> written_;   // writes that lack only their response
  std::deque<Burst> reads_;
  std::deque<BusChannel> early_data_;  // beats that came before their address
};

}  // namespace

std::unique_ptr<BusMonitor> make_axi_monitor(const Interfaces::Bus& bus, BusState& state) {
  return std::make_unique<AxiMonitor>(bus, state);
}

}  // namespace rc1000::fpga
