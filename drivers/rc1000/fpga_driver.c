#include "drivers/rc1000/fpga_driver.h"

#include <inttypes.h>
#include <rc1000/regs/board.h>
#include <stdlib.h>

#include "drivers/common/driver.h"
#include "drivers/rc1000/card.h"
#include "drivers/rc1000/dma.h"
#include "drivers/rc1000/shell.h"

/* The timeout allows this many core clocks for each cipher block. Renewed SHELL_EXTENSIONS times,
 * it is as long as the shell's own limits for a datapath to accept a block and to output it. */
#define SLOWEST_BLOCK_CYCLES 4096U
#define ACCESSES_PER_BLOCK 8U

struct fpga_driver {
  card board;
  shell_identity identity;
  fpga_config config;
  bool has_key;
  void* zeros; /* pads the last block */
  uint64_t zeros_address;
};

/* One call of fpga_crypt(). */
typedef struct chunk {
  rc1000_mapping* mapping;
  size_t bytes;
  uint8_t* counter;
  transfer_times* times;
  unsigned finished; /* a mask of the lanes that have finished */
} chunk;

/* Where a lane's share of a chunk starts. Blocks are divided evenly, so that a small job also
 * keeps every lane busy. */
static size_t start_of(const fpga_driver* self, size_t bytes, unsigned lane) {
  const size_t each = blocks_in(bytes) / self->identity.lanes;
  const size_t extra = blocks_in(bytes) % self->identity.lanes;
  return smaller(bytes, (lane * each + smaller(lane, extra)) * RC1000_BLOCK_BYTES);
}

static size_t share_of(const fpga_driver* self, size_t bytes, unsigned lane) {
  return start_of(self, bytes, lane + 1) - start_of(self, bytes, lane);
}

/* Returns a mask of the lanes that get at least one block. */
static unsigned lanes_for(const fpga_driver* self, size_t bytes) {
  return (1U << smaller(blocks_in(bytes), self->identity.lanes)) - 1;
}

static rc1000_time time_of(uint64_t clocks, uint64_t hz) {
  return (rc1000_time)((__uint128_t)clocks * RC1000_S / hz);
}

static rc1000_status configure_shell(fpga_driver* self) {
  return shell_configure(&self->board, (unsigned)self->config.fifo_depth,
                         (unsigned)self->config.access_cycles);
}

static rc1000_status set_clocks(fpga_driver* self) {
  TRY(rc1000_write32(self->board.board_bar, RC1000_BOARD_MCLK, (uint32_t)self->config.memory_hz));
  return rc1000_write32(self->board.board_bar, RC1000_BOARD_VCLK, (uint32_t)self->config.core_hz);
}

static rc1000_status bring_up(fpga_driver* self, rc1000_node* node, unsigned index) {
  card* board = &self->board;
  TRY(rc1000_setting(node, "fpga.memory_clock", &self->config.memory_hz));
  TRY(rc1000_setting(node, "fpga.core_clock", &self->config.core_hz));
  TRY(rc1000_setting(node, "fpga.fifo_depth", &self->config.fifo_depth));
  TRY(rc1000_setting(node, "sram.access_cycles", &self->config.access_cycles));
  TRY(is_overlapped(node, &self->config.overlaps));

  TRY(card_open(board, node, index));
  TRY(rc1000_dma_alloc(board->device, RC1000_BLOCK_BYTES, &self->zeros, &self->zeros_address));
  TRY(set_clocks(self));
  TRY(rc1000_load_design(board->device, NULL));
  rc1000_status status = configure_shell(self);
  if (status == RC1000_OK) status = shell_identify(board, &self->identity);
  if (status == RC1000_OK || status == RC1000_E_BUS) return status;
  return rc1000_fail(
      status,
      "the design does not answer as a shell does: %s. A board design with a protocol "
      "of its own needs a host program of its own",
      rc1000_error());
}

rc1000_status fpga_open(rc1000_node* node, unsigned index, fpga_driver** driver) {
  fpga_driver* self = calloc(1, sizeof *self);
  if (!self)
    return rc1000_fail(RC1000_E_MEMORY, "there is not enough memory for the FPGA's driver");
  const rc1000_status status = bring_up(self, node, index);
  if (status != RC1000_OK) {
    fpga_close(self);
    return status;
  }
  *driver = self;
  return RC1000_OK;
}

void fpga_close(fpga_driver* self) {
  if (!self) return;
  if (self->zeros) rc1000_dma_free(self->board.device, self->zeros);
  card_close(&self->board);
  free(self);
}

fpga_info fpga_get_info(const fpga_driver* self) {
  const unsigned lanes = self->identity.lanes;
  return (fpga_info){self->identity.cipher, lanes, (size_t)lanes * RC1000_CARD_BANK_BYTES};
}

/* Returns `status`. If it is an error, the board is reset to a known state first. */
static rc1000_status recovered(fpga_driver* self, rc1000_status status) {
  if (status == RC1000_OK) return status;
  self->has_key = false;
  if (card_reset(&self->board) == RC1000_OK) configure_shell(self);
  return status;
}

fpga_config fpga_get_config(const fpga_driver* self) {
  return self->config;
}

static rc1000_status check_range(const char* name, uint64_t value, uint64_t least, uint64_t most) {
  if (value >= least && value <= most) return RC1000_OK;
  return rc1000_fail(RC1000_E_ARGUMENT, "%s is from %" PRIu64 " to %" PRIu64 ", not %" PRIu64, name,
                     least, most, value);
}

rc1000_status fpga_set_config(fpga_driver* self, fpga_config config) {
  TRY(check_range("the memory clock in Hz", config.memory_hz, RC1000_CARD_MIN_CLOCK_HZ,
                  RC1000_CARD_MAX_CLOCK_HZ));
  TRY(check_range("the core clock in Hz", config.core_hz, RC1000_CARD_MIN_CLOCK_HZ,
                  RC1000_CARD_MAX_CLOCK_HZ));
  TRY(check_range("the number of clocks for an SRAM access", config.access_cycles, 1,
                  RC1000_SHELL_MAX_ACCESS_CYCLES));
  TRY(check_range("the FIFOs' depth", config.fifo_depth, 2, RC1000_SHELL_MAX_FIFO_DEPTH));
  if ((config.fifo_depth & (config.fifo_depth - 1)) != 0) {
    return rc1000_fail(RC1000_E_ARGUMENT, "the FIFOs' depth is a power of two, not %" PRIu64,
                       config.fifo_depth);
  }
  self->config = config;
  const rc1000_status status = set_clocks(self);
  return recovered(self, status == RC1000_OK ? configure_shell(self) : status);
}

rc1000_status fpga_set_key(fpga_driver* self, const uint8_t* key, size_t bytes) {
  TRY(check_key_length(bytes));
  if (self->identity.key_sizes == 0) return RC1000_OK;
  if ((self->identity.key_sizes >> RC1000_KEY_SIZE(bytes) & 1U) == 0) {
    return rc1000_fail(RC1000_E_UNSUPPORTED, "the design does not take %zu-bit keys", 8 * bytes);
  }
  self->has_key = true;
  return recovered(self, shell_load_key(&self->board, key, bytes));
}

/* Moves these lanes' shares between the buffer and the start of each lane's bank. */
static rc1000_status transfer(fpga_driver* self, chunk* work, unsigned lanes, bool to_host) {
  card* board = &self->board;
  const rc1000_time start = rc1000_now(board->node);
  for (unsigned lane = 0; lane < self->identity.lanes; ++lane) {
    if ((lanes >> lane & 1U) == 0) continue;
    const size_t bank = (size_t)lane * RC1000_CARD_BANK_BYTES;
    const size_t share = share_of(self, work->bytes, lane);
    const size_t padding = blocks_in(share) * RC1000_BLOCK_BYTES - share;
    TRY(dma_link_buffer(board, work->mapping, start_of(self, work->bytes, lane), bank, share));
    if (!to_host && padding != 0) dma_link(board, self->zeros_address, bank + share, padding);
  }
  TRY(card_take_banks(board, lanes));
  TRY(dma_run(board, work->mapping, to_host));
  TRY(card_release_banks(board, lanes));
  *(to_host ? &work->times->download : &work->times->upload) += rc1000_now(board->node) - start;
  return RC1000_OK;
}

/* Uploads these lanes' shares, and starts the lanes together. Lanes must be started in ascending
 * order, because each one advances the counter. */
static rc1000_status begin(fpga_driver* self, chunk* work, unsigned lanes) {
  TRY(transfer(self, work, lanes, false));
  for (unsigned lane = 0; lane < self->identity.lanes; ++lane) {
    if ((lanes >> lane & 1U) == 0) continue;
    const size_t blocks = blocks_in(share_of(self, work->bytes, lane));
    TRY(shell_arm(&self->board, lane, work->counter, blocks));
    advance_counter(work->counter, blocks);
  }
  return shell_start(&self->board, lanes);
}

/* Waits for these lanes, and downloads their shares. */
static rc1000_status collect(fpga_driver* self, chunk* work, unsigned lanes) {
  const size_t most_blocks = blocks_in(share_of(self, work->bytes, 0));
  const rc1000_time slowest_block =
      time_of(SLOWEST_BLOCK_CYCLES, self->config.core_hz) +
      time_of(ACCESSES_PER_BLOCK * self->config.access_cycles, self->config.memory_hz);
  /* A lane also waits for its bank. */
  const rc1000_time timeout =
      (1 + self->board.retries) * POLL_TIMEOUT + most_blocks * slowest_block;
  TRY(shell_await(&self->board, lanes, timeout, &work->finished));
  return transfer(self, work, lanes, true);
}

static rc1000_status crypt_serially(fpga_driver* self, chunk* work) {
  const unsigned lanes = lanes_for(self, work->bytes);
  TRY(begin(self, work, lanes));
  return collect(self, work, lanes);
}

/* Each lane starts as soon as its own bank is full, and works while the bus fills and drains the
 * others. The bus is never idle, unless a lane takes longer than three banks take to move. */
static rc1000_status crypt_overlapped(fpga_driver* self, chunk* work) {
  const unsigned lanes = lanes_for(self, work->bytes);
  for (unsigned lane = 1; lane <= lanes; lane <<= 1) TRY(begin(self, work, lane));
  for (unsigned lane = 1; lane <= lanes; lane <<= 1) TRY(collect(self, work, lane));
  return RC1000_OK;
}

rc1000_status fpga_crypt(fpga_driver* self, uint8_t counter[RC1000_BLOCK_BYTES], void* data,
                         size_t bytes, transfer_times* times) {
  if (bytes == 0) return RC1000_OK;
  if (bytes > fpga_get_info(self).chunk_bytes) {
    return rc1000_fail(RC1000_E_ARGUMENT, "%zu bytes do not fit in the design's %u banks", bytes,
                       self->identity.lanes);
  }
  if (!self->has_key && self->identity.key_sizes != 0) {
    return rc1000_fail(RC1000_E_ARGUMENT, "no key has been set");
  }
  chunk work = {.bytes = bytes, .counter = counter, .times = times};
  TRY(rc1000_dma_map(self->board.device, data, bytes, RC1000_DMA_BIDIRECTIONAL, &work.mapping));
  /* After an error, DMA is stopped before the buffer is unmapped. */
  const rc1000_status status = recovered(
      self, self->config.overlaps ? crypt_overlapped(self, &work) : crypt_serially(self, &work));
  const rc1000_status unmapped = rc1000_dma_unmap(work.mapping);
  return status != RC1000_OK ? status : unmapped;
}

rc1000_status fpga_read_timers(fpga_driver* self, fpga_timers* timers) {
  uint64_t clocks[RC1000_SHELL_TIMERS] = {0};
  TRY(recovered(self, shell_read_timers(&self->board, clocks)));
  timers->any_lane = time_of(clocks[0], self->config.memory_hz);
  for (unsigned lane = 0; lane < RC1000_CARD_BANKS; ++lane) {
    timers->lane[lane] = time_of(clocks[1 + lane], self->config.memory_hz);
  }
  return RC1000_OK;
}
