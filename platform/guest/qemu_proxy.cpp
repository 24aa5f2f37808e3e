#include "platform/guest/qemu_proxy.h"

#include <poll.h>

#include <algorithm>
#include <bit>

namespace rc1000::platform {

enum class LinkCommand : std::uint32_t {
  kMapRam,
  kReply,
  kConfigWrite,
  kConfigRead,
  kBarWrite,
  kBarRead,
  kInterruptEvents,
  kReset
};

struct LinkHeader {
  LinkCommand command;
  std::uint32_t padding;
  std::uint64_t bytes;
};

namespace {

// On a microvm with one I/O APIC, the four PCI interrupt lines start at this input.
constexpr unsigned kFirstIoApicInput = 12;
constexpr std::size_t kMaxRanges = 8;
// After an access, the card is simulated for kFirstSlice before the next check for a guest access,
// and then for twice as long each time. A short operation thus gains little extra time, and a long
// one needs few checks.
constexpr Picoseconds kFirstSlice = kSecond / 10'000'000;
constexpr Picoseconds kMaxSlice = 256 * kFirstSlice;
// While the card is idle, the recording is flushed and Ctrl-C is checked at this interval.
constexpr std::chrono::milliseconds kIdleTick{50};

struct LinkReply {
  LinkHeader header{LinkCommand::kReply, 0, sizeof value};
  std::uint64_t value;
};
struct LinkConfigAccess {
  std::uint32_t offset;
  std::uint32_t value;
  std::uint32_t bytes;
};
struct LinkBarAccess {
  std::uint64_t address;
  std::uint64_t value;
  std::uint32_t bytes;
  std::uint8_t is_memory;
};
struct LinkRamMap {
  std::array<std::uint64_t, kMaxRanges> addresses;
  std::array<std::uint64_t, kMaxRanges> sizes;
  std::array<std::uint64_t, kMaxRanges> offsets;  // in each range's own file
};

Error unknown_protocol(std::string_view what) {
  return {RC1000_E_DEVICE, "QEMU has sent {}; its protocol is not that of versions 7.2 and 10.0",
          what};
}

GuestBus::Access checked(const GuestBus::Access& access) {
  if (std::has_single_bit(access.bytes) && access.bytes <= sizeof(std::uint64_t)) return access;
  throw unknown_protocol(fmt::format("an access of {} bytes", access.bytes));
}

}  // namespace

struct QemuProxy::Message {
  template <typename Layout>
  Layout payload_as() const {
    if (header.bytes != sizeof(Layout)) throw bad_message_error();
    Layout layout{};
    std::memcpy(&layout, payload.data(), sizeof layout);
    return layout;
  }
  Error bad_message_error() const {
    return unknown_protocol(fmt::format("command {} with {} bytes",
                                        static_cast<unsigned>(header.command), header.bytes));
  }

  LinkHeader header{};
  std::array<char, sizeof(LinkRamMap)> payload{};
  std::vector<Descriptor> files;
};

std::vector<std::string> QemuProxy::arguments(std::uint64_t ram_bytes) const {
  const std::uint64_t mib = ram_bytes >> 20;
  std::vector<std::string> arguments = {
      "-machine", "microvm,acpi=on,pcie=on,ioapic2=off,rtc=on,memory-backend=ram",
      "-accel",   "tcg",
      "-smp",     "1",
      "-m",       fmt::format("{}M", mib),
      "-object",  fmt::format("memory-backend-memfd,id=ram,size={}M,share=on", mib),
      "-chardev", fmt::format("socket,id=irq,fd={}", qtest_.far_end()),
      "-object",  "qtest,id=qtest,chardev=irq,log=none"};
  for (const auto& [slot, socket] : links_) {
    arguments.insert(arguments.end(),
                     {"-device", fmt::format("x-pci-proxy-dev,id=slot{0},addr={0:x},fd={1}", slot,
                                             socket.far_end())});
  }
  return arguments;
}

std::vector<SocketPair*> QemuProxy::sockets() {
  std::vector<SocketPair*> all = {&qtest_};
  for (Link& link : links_) all.push_back(&link.socket);
  return all;
}

void QemuProxy::serve(GuestBus& bus) {
  for (Picoseconds slice = kFirstSlice; !has_disconnected_ && bus.keep_running();) {
    const bool is_idle = is_paused_() || !bus.next_activity();
    if (const auto access = next_access(is_idle ? kIdleTick : kIdleTick.zero())) {
      const bool is_debugger = is_paused_();
      const std::uint64_t value =
          is_debugger && !access->value ? bus.peek(*access) : bus.perform(*access);
      if (!bus.keep_running()) return;
      set_interrupts(bus.interrupt_levels());
      // If the reply arrived before the interrupt line fell, the guest would take the interrupt
      // again. A debugger's access blocks the thread that serves qtest.
      if (!is_debugger) await_qtest();
      reply(value);
      slice = kFirstSlice;
    } else if (!is_idle) {
      bus.run_until(bus.time() + slice);
      set_interrupts(bus.interrupt_levels());
      slice = std::min(2 * slice, kMaxSlice);
    }
  }
}

std::optional<GuestBus::Access> QemuProxy::next_access(std::chrono::milliseconds timeout) {
  std::vector<pollfd> sockets;
  sockets.reserve(links_.size());
  for (const Link& link : links_) sockets.push_back({link.socket.near_end(), POLLIN, 0});
  if (has_disconnected_ ||
      poll(sockets.data(), sockets.size(), static_cast<int>(timeout.count())) <= 0) {
    return std::nullopt;
  }
  // The first link has priority, so its RAM maps are applied before any later access.
  const auto ready =
      std::ranges::find_if(sockets, [](const pollfd& one) { return one.revents != 0; });
  link_ = &links_[ready - sockets.begin()];
  Message message;
  has_disconnected_ = !link_->socket.receive(&message.header, sizeof message.header, message.files);
  has_connected_ = true;
  if (has_disconnected_) return std::nullopt;
  if (message.header.bytes > message.payload.size()) throw message.bad_message_error();
  has_disconnected_ = !link_->socket.receive(message.payload.data(), message.header.bytes);
  return has_disconnected_ ? std::nullopt : handle_message(message);
}

std::optional<GuestBus::Access> QemuProxy::handle_message(const Message& message) {
  using enum LinkCommand;
  const LinkCommand command = message.header.command;
  const auto if_written = [command](std::uint64_t value) {
    return command == kConfigWrite || command == kBarWrite ? std::optional(value) : std::nullopt;
  };
  switch (command) {
    case kConfigWrite:
    case kConfigRead: {
      const auto access = message.payload_as<LinkConfigAccess>();
      return checked({link_->slot, access.offset, access.bytes, if_written(access.value)});
    }
    case kBarWrite:
    case kBarRead: {
      const auto access = message.payload_as<LinkBarAccess>();
      return checked({std::nullopt, access.address, access.bytes, if_written(access.value)});
    }
    case kMapRam:
      if (link_ == &links_.front()) map_ram(message);  // every link gets a copy
      return std::nullopt;
    case kReset:
      // This arrives once, at power-on, because a guest that reboots is terminated. QEMU handles
      // nothing else until the reply, so waiting for qtest here would deadlock.
      reply(0);
      return std::nullopt;
    case kInterruptEvents:  // for KVM
      return std::nullopt;
    default:
      throw message.bad_message_error();
  }
}

void QemuProxy::reply(std::uint64_t value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(LinkReply)>>(LinkReply{.value = value});
  if (!link_->socket.send({bytes.data(), bytes.size()})) has_disconnected_ = true;
}

void QemuProxy::set_interrupts(unsigned levels) {
  const unsigned changed = std::exchange(levels_, levels) ^ levels;
  for (unsigned line = 0; changed >> line != 0; ++line) {
    if ((changed >> line & 1) == 0) continue;
    ++unanswered_;
    if (!qtest_.send(fmt::format("set_irq_in ioapic unnamed-gpio-in {} {}\n",
                                 kFirstIoApicInput + line, levels >> line & 1)))
      has_disconnected_ = true;
  }
}

void QemuProxy::await_qtest() {
  for (; unanswered_ > 0 && !has_disconnected_; --unanswered_) {
    std::array<char, 3> answer{};
    has_disconnected_ = !qtest_.receive(answer.data(), answer.size());
    if (!has_disconnected_ && answer != std::array{'O', 'K', '\n'})
      throw unknown_protocol("an error in reply to the card's interrupt");
  }
}

// Each message replaces the whole map.
void QemuProxy::map_ram(const Message& message) {
  const auto map = message.payload_as<LinkRamMap>();
  ram_.clear();
  for (std::size_t i = 0; i < message.files.size(); ++i) {
    const std::span file = files_.contents_of(message.files[i]);
    if (map.offsets[i] > file.size() || map.sizes[i] > file.size() - map.offsets[i])
      throw unknown_protocol("a range of RAM that is outside its file");
    ram_.push_back({map.addresses[i], file.subspan(map.offsets[i], map.sizes[i])});
  }
}

std::span<std::uint8_t> QemuProxy::ram_from(std::uint64_t address) {
  for (const auto& [start, bytes] : ram_) {
    if (address - start < bytes.size()) return bytes.subspan(address - start);
  }
  return {};
}

}  // namespace rc1000::platform
