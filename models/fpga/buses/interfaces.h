// What a bus design's ports are connected to. The build describes it in JSON
// (rc1000_verilate/descriptions.py).
#pragma once

#include <rc1000/device.h>

#include <cstdint>
#include <string>
#include <vector>

namespace rc1000::fpga {

enum class Protocol { kAxiStream, kAxiLite, kAxi, kWishbone, kPipelinedWishbone, kApb };

// The meaning of a signal in a channel. kData goes with the request, and kReadData with the
// response of the same channel.
enum class Role {
  kOther,
  kData,
  kStrobes,
  kKeep,
  kLast,
  kAddress,
  kLength,
  kSize,
  kBurst,
  kId,
  kResponse,
  kWrite,
  kEnable,
  kCycle,
  kReadData,
  kError,
  kRetry,
  kRoles
};

struct Interfaces {
  struct Field {
    Role role;
    std::string name;  // such as "addr"
    std::string port;
    unsigned low;  // its position in the channel's payload, a multiple of 8
    unsigned bits;
  };
  // One handshake, and the signals that it transfers.
  struct Channel {
    std::string name;   // such as "aw"
    std::string valid;  // the names of ports. `ready` is empty if there is none
    std::string ready;
    std::vector<Field> fields;
  };
  struct Bus {
    std::string name;
    Protocol protocol;
    bool is_master;  // the design starts the transactions, or sends the stream
    unsigned data_bytes;
    unsigned address_shift;  // from an address on the bus to a window offset or an SRAM address
    std::vector<Channel> channels;
    std::vector<std::string> ports;
    std::uint64_t window_offset = 0;  // these three are a slave's
    std::uint64_t window_bytes = 0;
    RegisterMap map;

    bool can(bool write) const;
    bool has_strobes() const;
  };
  // A port that belongs to no bus, and its place among the bridge's registers.
  struct Port {
    std::string name;
    std::uint32_t offset;
    unsigned bits;
  };

  // Throws Error if the text is not such a description.
  static Interfaces parse(const char* text);

  // Returns the slave at this offset in the window, or null.
  const Bus* slave_at(std::uint64_t offset) const;

  std::string instance;  // the name of the user's top module in the waveform
  std::vector<Bus> buses;
  std::vector<Port> ports;
  std::vector<std::string> other_ports;  // those, and the clocks, resets and tied inputs
};

}  // namespace rc1000::fpga
