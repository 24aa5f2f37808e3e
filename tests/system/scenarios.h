// Scenarios that are sensitive to any change in the machine's timing. Each returns its
// observations, for tests that compare two ways of simulating the machine.
#pragma once

#include "tests/support/card.h"

namespace rc1000::test {

using Times = std::vector<std::uint64_t>;

inline std::string random_settings(unsigned seed) {
  std::minstd_rand random(seed * 7919);
  const auto from = [&random](unsigned min, unsigned max) {
    return std::to_string(min + random() % (max - min + 1));
  };
  std::string settings = "seed=" + from(0, 999);
  settings += ",fpga.core_clock=" + from(5000, 100000) + "kHz";
  settings += ",fpga.memory_clock=" + from(5, 100) + "MHz";
  settings += ",fpga.fifo_depth=" + std::to_string(2 << random() % 6);
  settings += ",sram.access_cycles=" + from(1, 3);
  settings += ",pci.clock=" + from(10, 66) + "MHz";
  settings += ",pci.latency_timer=" + from(0, 40);
  settings += ",host.memory_latency=" + from(0, 900) + "ns";
  settings += ",host.burst_boundary=" + std::to_string(16 << random() % 7);
  return settings;
}

inline void add(Times& times, const fastaes::Result& result) {
  times.insert(times.end(), {result.start, result.total, result.transfers.upload,
                             result.transfers.download, result.processing.busy});
  times.insert(times.end(), result.processing.lanes.begin(), result.processing.lanes.end());
}

// The FPGA and the GPU work at once, while a third thread polls the card and watches the buffer.
inline Times polled_job(const Arrangement& arrangement, std::size_t size, rc1000_time poll_period) {
  Card card(arrangement);
  const Bytes input = noise(size);
  std::array<Bytes, 2> outputs;
  std::array jobs = {card.job(Kind::kFpga, input, outputs[0]),
                     card.job(Kind::kGpu, input, outputs[1])};

  Times seen;
  std::span<const std::uint8_t> buffer;
  jobs[0].read = [&, read = jobs[0].read](std::uint64_t offset, std::span<std::uint8_t> chunk) {
    buffer = chunk.first(read(offset, chunk));
    return buffer.size();
  };
  jobs[0].write = [&, write = jobs[0].write](std::span<const std::uint8_t> data) {
    buffer = {};
    write(data);
  };
  bool finished = false;
  std::function<void()> poll = [&] {
    while (!finished) {
      EXPECT_OK(rc1000_delay(card.node(), poll_period));
      seen.push_back(common_prefix(buffer, input));
      seen.push_back(Card::get(card.plx, PLX9080_DMALADR0));
      seen.push_back(Card::get(card.board, RC1000_BOARD_BANK_STATUS));
      seen.push_back(card.now());
    }
  };
  rc1000_thread* poller = card.start(poll);
  for (const auto& result : fastaes::run(card.node(), jobs)) add(seen, result);
  finished = true;
  EXPECT_OK(rc1000_thread_join(poller));
  EXPECT_TRUE(outputs[0] == outputs[1] && outputs[0].size() == size);
  return seen;
}

// main() polls the memory that a DMA writes, with no bus access that would split the bursts.
inline Times watched_from_main(const Arrangement& arrangement) {
  Card card(arrangement);
  void* memory = nullptr;
  std::uint64_t address = 0;
  EXPECT_OK(rc1000_dma_alloc(card.device, 64 * kKiB, &memory, &address));
  const std::span bytes(static_cast<std::uint8_t*>(memory), 64 * kKiB);
  std::ranges::fill(bytes, 1);
  Card::set(card.board, RC1000_BOARD_BANK_REQUEST, 1);
  while (Card::get(card.board, RC1000_BOARD_BANK_STATUS) != 1) continue;
  Card::set(card.plx, PLX9080_DMAPADR0, address);
  Card::set(card.plx, PLX9080_DMASIZ0, bytes.size());
  Card::set(card.plx, PLX9080_DMADPR0, PLX9080_DMADPR_TO_PCI);
  EXPECT_OK(rc1000_write8(card.plx, PLX9080_DMACSR0, PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START));
  Times bytes_written;
  for (unsigned step = 0; step < 200; ++step) {
    EXPECT_OK(rc1000_delay(card.node(), step * 40 * RC1000_NS));  // on and between bus clock edges
    bytes_written.push_back(zeros_in(bytes));
  }
  EXPECT_GT(bytes_written.back(), 4096);
  return bytes_written;
}

// Resets the FPGA during a job. Returns the bank's contents, and the times of a later job.
inline std::pair<Times, Times> reset_in_mid_run(Arrangement arrangement) {
  arrangement.assignments += ",check.command-refused=warn";
  Card card(arrangement);
  const Bytes input = noise(16 * kKiB);
  card.crypt(Kind::kFpga, noise(16));
  Times bank;
  std::function<void()> interfere = [&] {
    while ((Card::get(card.board, RC1000_BOARD_BANK_STATUS) & RC1000_BOARD_BANK_STATUS_FPGA) == 0)
      continue;
    EXPECT_OK(rc1000_delay(card.node(), 30 * RC1000_US));
    Card::set(card.board, RC1000_BOARD_FPGA_RESET, 1);
    rc1000_bar* sram = nullptr;
    EXPECT_OK(rc1000_map_bar(card.device, RC1000_CARD_BAR_SRAM, &sram));
    Card::set(card.board, RC1000_BOARD_BANK_REQUEST, 1);
    while (Card::get(card.board, RC1000_BOARD_BANK_STATUS) != 1) continue;
    for (unsigned offset = 0; offset < 4096; offset += 16) bank.push_back(Card::get(sram, offset));
    // A rejected command wakes the driver, which would otherwise wait for its timeout.
    Card::set(card.board, RC1000_BOARD_FPGA_RESET, 0);
    Card::set(card.board, RC1000_BOARD_CONTROL, 0xFF);
  };
  rc1000_thread* interfering_thread = card.start(interfere);
  EXPECT_THROW(card.crypt(Kind::kFpga, input), Error);
  EXPECT_OK(rc1000_thread_join(interfering_thread));
  Times times;
  add(times, card.crypt(Kind::kFpga, input).result);
  return {bank, times};
}

}  // namespace rc1000::test
