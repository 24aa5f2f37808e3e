#include "sw/fastaes/node_devices.h"

#include "drivers/gpu/gpu_driver.h"
#include "drivers/rc1000/fpga_driver.h"
#include "sw/fastaes/card_group.h"
#include "sw/fastaes/reference.h"

namespace rc1000::fastaes {
namespace {

template <typename Driver>
using Owned = std::unique_ptr<Driver, void (*)(Driver*)>;

template <typename Driver>
Owned<Driver> open_driver(rc1000_node* node, unsigned index,
                          rc1000_status (*open)(rc1000_node*, unsigned, Driver**),
                          void (*close)(Driver*)) {
  Driver* driver = nullptr;
  check(open(node, index, &driver));
  return {driver, close};
}

Verification verification_on(rc1000_node* node) {
  const char* fidelity = nullptr;
  check(rc1000_setting_text(node, "simulation.fidelity", &fidelity));
  return std::string_view(fidelity) == "fast" ? Verification::kOnlyTheTransfers
                                              : Verification::kAgainstTheReference;
}

std::uint64_t setting_of(rc1000_node* node, const char* key) {
  std::uint64_t value = 0;
  check(rc1000_setting(node, key, &value));
  return value;
}

// Returns null if the parameter is not a numeric field of fpga_config.
std::uint64_t* number_in(fpga_config& config, fastaes_parameter parameter) {
  switch (parameter) {
    case FASTAES_CORE_CLOCK_HZ:
      return &config.core_hz;
    case FASTAES_MEMORY_CLOCK_HZ:
      return &config.memory_hz;
    case FASTAES_FIFO_DEPTH:
      return &config.fifo_depth;
    case FASTAES_ACCESS_CYCLES:
      return &config.access_cycles;
    default:
      return nullptr;
  }
}

bool as_overlapped(std::uint64_t value) {
  if (value > 1) throw Error(RC1000_E_ARGUMENT, "FASTAES_OVERLAPPED is 0 or 1");
  return value != 0;
}

class Fpga : public Device {
 public:
  Fpga(rc1000_node* node, unsigned card)
      : node_(node),
        driver_(open_driver(node, card, fpga_open, fpga_close)),
        info_(fpga_get_info(driver_.get())) {
    if (info_.cipher >= kCiphers.size()) {
      throw Error(RC1000_E_UNSUPPORTED, "the FPGA's design has a cipher that is unknown here");
    }
  }

  std::size_t chunk_bytes() const override { return info_.chunk_bytes; }
  unsigned cipher() const override { return info_.cipher; }
  Verification verification() const override {
    return info_.cipher == RC1000_CIPHER_NONE ? Verification::kNoCipher : verification_on(node_);
  }
  std::uint64_t get(fastaes_parameter parameter) const override {
    fpga_config config = fpga_get_config(driver_.get());
    if (const std::uint64_t* number = number_in(config, parameter)) return *number;
    return parameter == FASTAES_OVERLAPPED ? std::uint64_t{config.overlaps}
                                           : Device::get(parameter);
  }
  void set(fastaes_parameter parameter, std::uint64_t value) override {
    fpga_config config = fpga_get_config(driver_.get());
    if (std::uint64_t* number = number_in(config, parameter)) {
      *number = value;
    } else if (parameter == FASTAES_OVERLAPPED) {
      config.overlaps = as_overlapped(value);
    } else {
      Device::set(parameter, value);
    }
    check(fpga_set_config(driver_.get(), config));
  }
  void set_key(std::span<const std::uint8_t> key) override {
    check(fpga_set_key(driver_.get(), key.data(), key.size()));
  }
  void crypt(Counter& counter, std::span<std::uint8_t> data, transfer_times& times) override {
    check(fpga_crypt(driver_.get(), counter.data(), data.data(), data.size(), &times));
  }
  Timers read_timers() override {
    fpga_timers timers{};
    check(fpga_read_timers(driver_.get(), &timers));
    return {timers.any_lane, {timers.lane, timers.lane + info_.lanes}, {}};
  }

 private:
  rc1000_node* node_;
  Owned<fpga_driver> driver_;
  fpga_info info_;
};

class Gpu : public Device {
 public:
  explicit Gpu(rc1000_node* node)
      : node_(node), driver_(open_driver(node, 0, gpu_open, gpu_close)) {}

  std::size_t chunk_bytes() const override { return gpu_batch_bytes(driver_.get()); }
  Verification verification() const override { return verification_on(node_); }
  std::uint64_t get(fastaes_parameter parameter) const override {
    if (parameter == FASTAES_CHUNK_BYTES) return gpu_chunk_bytes(driver_.get());
    if (parameter == FASTAES_OVERLAPPED) return gpu_overlaps(driver_.get()) ? 1 : 0;
    return parameter == FASTAES_CORE_CLOCK_HZ ? setting_of(node_, "gpu.clock")
                                              : Device::get(parameter);
  }
  void set(fastaes_parameter parameter, std::uint64_t value) override {
    if (parameter == FASTAES_OVERLAPPED)
      return check(gpu_set_overlaps(driver_.get(), as_overlapped(value)));
    if (parameter != FASTAES_CHUNK_BYTES) return Device::set(parameter, value);
    check(gpu_set_chunk_bytes(driver_.get(), value));
  }
  void set_key(std::span<const std::uint8_t> key) override {
    check(gpu_set_key(driver_.get(), key.data(), key.size()));
  }
  void crypt(Counter& counter, std::span<std::uint8_t> data, transfer_times& times) override {
    check(gpu_crypt(driver_.get(), counter.data(), data.data(), data.size(), &times));
  }
  Timers read_timers() override {
    Timers timers;
    check(gpu_read_timer(driver_.get(), &timers.busy));
    return timers;
  }

 private:
  rc1000_node* node_;
  Owned<gpu_driver> driver_;
};

// OpenSSL computes the output. The thread then waits for the time that the profile's CPU would
// take.
class Cpu : public Device {
 public:
  explicit Cpu(rc1000_node* node)
      : node_(node),
        clock_hz_(setting_of(node, "cpu.clock")),
        cycles_per_block_(setting_of(node, "cpu.cycles_per_block")) {}

  std::size_t chunk_bytes() const override { return std::size_t{8} << 20; }
  Verification verification() const override { return Verification::kIsOpenSsl; }
  std::uint64_t get(fastaes_parameter parameter) const override {
    return parameter == FASTAES_CORE_CLOCK_HZ ? clock_hz_ : Device::get(parameter);
  }
  void set_key(std::span<const std::uint8_t> key) override {
    check(check_key_length(key.size()));
    key_.assign(key.begin(), key.end());
  }
  void crypt(Counter& counter, std::span<std::uint8_t> data, transfer_times& /*times*/) override {
    constexpr std::uint64_t kProfiledRounds = 10;
    open_reference(RC1000_CIPHER_AES, key_, counter)(data, data.data());
    const std::uint64_t blocks = blocks_in(data.size());
    advance_counter(counter.data(), blocks);

    const std::uint64_t rounds = key_.size() / 4 + 6;
    const __uint128_t cycles = blocks * cycles_per_block_ * rounds / kProfiledRounds;
    const auto duration = static_cast<rc1000_time>(cycles * RC1000_S / clock_hz_);
    check(rc1000_delay(node_, duration));
    busy_ += duration;
  }
  Timers read_timers() override { return {busy_, {}, {}}; }

 private:
  rc1000_node* node_;
  std::uint64_t clock_hz_;
  std::uint64_t cycles_per_block_;
  std::vector<std::uint8_t> key_;
  rc1000_time busy_ = 0;
};

}  // namespace

std::unique_ptr<Device> open_device(rc1000_node* node, Kind kind) {
  if (kind == Kind::kFpga) {
    return open_cards(node, setting_of(node, "pci.cards"),
                      [node](unsigned card) { return std::make_unique<Fpga>(node, card); });
  }
  if (kind == Kind::kGpu) return std::make_unique<Gpu>(node);
  return std::make_unique<Cpu>(node);
}

}  // namespace rc1000::fastaes
