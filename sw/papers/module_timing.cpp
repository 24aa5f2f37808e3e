#include "sw/papers/module_timing.h"

#include <rc1000/ctr_module.h>

#include <array>
#include <vector>

#include "sw/jobs/bare_rtl.h"

namespace rc1000::papers {
namespace {

constexpr std::size_t kMessageBlocks = 241;
constexpr std::uint64_t kModulePeriodPs = 10'000;  // of both clocks, so that the banks keep up
constexpr std::uint64_t kModuleTimeoutPs = 100'000 * kModulePeriodPs;

// The two input banks, and the times at which the third is written.
class ModuleBanks {
 public:
  ModuleBanks() {
    const std::vector<std::uint8_t> zeros(kMessageBlocks * RC1000_BLOCK_BYTES);
    fill(RC1000_CTR_PUBLIC_BANK, [&](std::uint8_t* end) {
      end = rc1000_ctr_instruction(end, RC1000_CTR_ENCRYPT | RC1000_CTR_NEW_KEY, 0);
      end = rc1000_ctr_segment(end, RC1000_CTR_IV, zeros.data(), RC1000_CTR_IV_BYTES);
      return rc1000_ctr_segment(end, RC1000_CTR_PLAINTEXT | RC1000_CTR_LAST, zeros.data(),
                                zeros.size());
    });
    fill(RC1000_CTR_SECRET_BANK, [&](std::uint8_t* end) {
      end = rc1000_ctr_instruction(end, RC1000_CTR_LOAD_KEY, 0);
      return rc1000_ctr_segment(end, RC1000_CTR_KEY, zeros.data(), RC1000_CTR_KEY_BYTES);
    });
  }

  rc1000_sram sram() {
    return {this,
            [](void* self, const rc1000_sram_pins* pins) {
              const auto& streams = static_cast<ModuleBanks*>(self)->streams;
              for (unsigned bank = 0; bank < streams.size(); ++bank) {
                if (pins->addr[bank] >= streams[bank].size()) continue;
                pins->rdata[bank] = streams[bank][pins->addr[bank]];
              }
            },
            [](void* self, const rc1000_sram_pins* pins, std::uint64_t time_ps) {
              if ((pins->en >> RC1000_CTR_OUTPUT_BANK & 1U) != 0) {
                static_cast<ModuleBanks*>(self)->written_ps.push_back(time_ps);
              }
              return 0;
            }};
  }

  std::array<std::vector<std::uint32_t>, 2> streams;
  std::vector<std::uint64_t> written_ps;

 private:
  void fill(unsigned bank, const auto& write) {
    streams[bank].resize((kMessageBlocks + 2) * RC1000_BLOCK_BYTES / 4);
    auto* start = reinterpret_cast<std::uint8_t*>(streams[bank].data());
    streams[bank].resize((write(start) - start) / 4);
  }
};

}  // namespace

double time_ctr_module(const rc1000_design& design) {
  const jobs::BareRtl rtl(design);
  ModuleBanks banks;
  const rc1000_sram sram = banks.sram();
  const rc1000_clock clock{RC1000_S / kModulePeriodPs, 0};
  rc1000_board_pins pins{.mclk = clock, .vclk = clock, .reset = 1, .bank_gnt = 0xF};
  std::uint64_t now = rtl.clock(pins, sram, 0, 16 * kModulePeriodPs);
  const auto clock_until = [&](const std::uint8_t& transferred) {
    do {
      if (now >= kModuleTimeoutPs) rtl.fail("it does not respond");
      now = rtl.clock(pins, sram, now, kModuleTimeoutPs);
    } while (transferred == 0);
  };

  pins.reset = 0;
  pins.control_valid = pins.status_ready = 1;
  for (const std::vector<std::uint32_t>& stream : banks.streams) {
    for (const unsigned shift : {0, 8, 16}) {
      pins.control_data = stream.size() >> shift;
      clock_until(pins.control_taken);
    }
  }
  pins.control_valid = 0;
  clock_until(pins.status_given);
  const std::vector<std::uint64_t>& times = banks.written_ps;
  if (pins.status_data != RC1000_CTR_OK ||
      times.size() != banks.streams[RC1000_CTR_PUBLIC_BANK].size()) {
    rtl.fail("it rejects a valid message");
  }

  // From the first block's last word to the last block's.
  const std::size_t intervals = kMessageBlocks - 1;
  const std::uint64_t span = times.back() - times[times.size() - 1 - 4 * intervals];
  return static_cast<double>(span) / static_cast<double>(kModulePeriodPs * intervals);
}

}  // namespace rc1000::papers
