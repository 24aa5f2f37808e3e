#include "platform/guest/qemu_proxy.h"

#include <poll.h>
#include <sys/mman.h>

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

Transport::Access checked(const Transport::Access& access) {
  if (std::has_single_bit(access.bytes) && access.bytes <= sizeof(std::uint64_t)) return access;
  throw unknown_protocol(fmt::format("an access of {} bytes", access.bytes));
}

}  // namespace

struct QemuProxy::Message {
  ~Message() {
    for (const int file : files) close(file);
  }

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
  std::vector<int> files;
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

std::optional<Transport::Access> QemuProxy::next_access(std::chrono::milliseconds timeout) {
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
  has_disconnected_ = !receive(link_->socket, message);
  has_connected_ = true;
  return has_disconnected_ ? std::nullopt : handle_message(message);
}

// File descriptors arrive with the first byte of a header.
bool QemuProxy::receive(const SocketPair& link, Message& message) {
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMaxRanges * sizeof(int))> control{};
  iovec header{&message.header, sizeof message.header};
  msghdr parts{.msg_iov = &header,
               .msg_iovlen = 1,
               .msg_control = control.data(),
               .msg_controllen = control.size()};
  const ssize_t got = recvmsg(link.near_end(), &parts, MSG_CMSG_CLOEXEC);
  if (got <= 0) return false;
  if (const cmsghdr* files = CMSG_FIRSTHDR(&parts);
      files != nullptr && files->cmsg_type == SCM_RIGHTS) {
    message.files.resize((files->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    std::memcpy(message.files.data(), CMSG_DATA(files), message.files.size() * sizeof(int));
  }
  if (!link.receive(static_cast<char*>(header.iov_base) + got, header.iov_len - got)) return false;
  if (message.header.bytes > message.payload.size()) throw message.bad_message_error();
  return link.receive(message.payload.data(), message.header.bytes);
}

std::optional<Transport::Access> QemuProxy::handle_message(const Message& message) {
  using enum LinkCommand;
  const LinkCommand command = message.header.command;
  const auto if_written = [command](std::uint64_t value) {
    return command == kConfigWrite || command == kBarWrite ? std::optional(value) : std::nullopt;
  };
  switch (command) {
    case kConfigWrite:
    case kConfigRead: {
      const auto access = message.payload_as<LinkConfigAccess>();
      return checked({link_->slot, true, access.offset, access.bytes, if_written(access.value)});
    }
    case kBarWrite:
    case kBarRead: {
      const auto access = message.payload_as<LinkBarAccess>();
      return checked({link_->slot, false, access.address, access.bytes, if_written(access.value)});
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

// If the reply arrived before the interrupt line fell, the guest would take the interrupt again.
void QemuProxy::complete(std::uint64_t value_read) {
  await_qtest();
  reply(value_read);
}

void QemuProxy::reply(std::uint64_t value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(LinkReply)>>(LinkReply{.value = value});
  if (!link_->socket.send({bytes.data(), bytes.size()})) has_disconnected_ = true;
}

void QemuProxy::set_interrupt(unsigned line, bool level) {
  if (std::exchange(levels_[line], level) == level) return;
  ++unanswered_;
  if (!qtest_.send(fmt::format("set_irq_in ioapic unnamed-gpio-in {} {:d}\n",
                               kFirstIoApicInput + line, level)))
    has_disconnected_ = true;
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
  unmap_ram();
  for (std::size_t i = 0; i < message.files.size(); ++i) {
    void* start = mmap(nullptr, map.sizes[i], PROT_READ | PROT_WRITE, MAP_SHARED, message.files[i],
                       static_cast<off_t>(map.offsets[i]));
    if (start == MAP_FAILED)
      throw Error(RC1000_E_MEMORY, "the guest's RAM cannot be mapped: {}", std::strerror(errno));
    ram_.push_back({map.addresses[i], {static_cast<std::uint8_t*>(start), map.sizes[i]}});
  }
}

void QemuProxy::unmap_ram() {
  for (const Range& range : std::exchange(ram_, {})) munmap(range.bytes.data(), range.bytes.size());
}

std::span<std::uint8_t> QemuProxy::ram_from(std::uint64_t address) {
  for (const auto& [start, bytes] : ram_) {
    if (address - start < bytes.size()) return bytes.subspan(address - start);
  }
  return {};
}

}  // namespace rc1000::platform
