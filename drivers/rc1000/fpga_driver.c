#include "drivers/rc1000/fpga_driver.h"

#include <rc1000/regs/board.h>
#include <stdlib.h>

#include "drivers/rc1000/card.h"
#include "drivers/rc1000/shell.h"

/* The timeout allows a block this many core clocks. With its extensions, that is as long as the
 * shell allows for taking a block and for giving it back. */
#define SLOWEST_BLOCK_CYCLES 4096U
#define ACCESSES_PER_BLOCK 8U

struct fpga_driver {
  card board;
  shell_identity identity;
  uint64_t memory_hz;
  uint64_t core_hz;
  uint64_t fifo_depth;
  uint64_t access_cycles;
  void* zeros; /* pads the last block */
  uint64_t zeros_address;
};

/* The bytes of a chunk that one lane gets. Blocks are dealt out evenly, so that a small job also
 * keeps every lane busy. */
static size_t share_of(const fpga_driver* self, size_t bytes, unsigned lane) {
  const size_t each = blocks_in(bytes) / self->identity.lanes;
  const size_t extra = blocks_in(bytes) % self->identity.lanes;
  const size_t start = smaller(bytes, (lane * each + smaller(lane, extra)) * AES_BLOCK_BYTES);
  return smaller((each + (lane < extra ? 1 : 0)) * AES_BLOCK_BYTES, bytes - start);
}

static unsigned lanes_for(const fpga_driver* self, size_t bytes) {
  return (1U << smaller(blocks_in(bytes), self->identity.lanes)) - 1;
}

static rc1000_time time_of(uint64_t clocks, uint64_t hz) {
  return (rc1000_time)((__uint128_t)clocks * RC1000_S / hz);
}

static rc1000_status configure_shell(fpga_driver* self) {
  return shell_configure(&self->board, (unsigned)self->fifo_depth, (unsigned)self->access_cycles);
}

static rc1000_status bring_up(fpga_driver* self, rc1000_node* node) {
  card* board = &self->board;
  TRY(rc1000_setting(node, "fpga.memory_clock", &self->memory_hz));
  TRY(rc1000_setting(node, "fpga.core_clock", &self->core_hz));
  TRY(rc1000_setting(node, "fpga.fifo_depth", &self->fifo_depth));
  TRY(rc1000_setting(node, "sram.access_cycles", &self->access_cycles));

  TRY(card_open(board, node));
  TRY(rc1000_dma_alloc(board->device, AES_BLOCK_BYTES, &self->zeros, &self->zeros_address));
  TRY(rc1000_write32(board->board, RC1000_BOARD_MCLK, (uint32_t)self->memory_hz));
  TRY(rc1000_write32(board->board, RC1000_BOARD_VCLK, (uint32_t)self->core_hz));
  TRY(rc1000_load_design(board->device, NULL));
  rc1000_status status = configure_shell(self);
  if (status == RC1000_OK) status = shell_identify(board, &self->identity);
  if (status == RC1000_OK) return status;
  return rc1000_fail(
      status,
      "the design does not answer as a shell does: %s. A board design with a protocol "
      "of its own needs a host program of its own",
      rc1000_error());
}

rc1000_status fpga_open(rc1000_node* node, fpga_driver** driver) {
  fpga_driver* self = calloc(1, sizeof *self);
  if (!self) return rc1000_fail(RC1000_E_MEMORY, "there is not enough memory");
  const rc1000_status status = bring_up(self, node);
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

/* Passes a status on, but first brings the board back to a known state if it is an error. */
static rc1000_status recovered(fpga_driver* self, rc1000_status status) {
  if (status != RC1000_OK && card_reset(&self->board) == RC1000_OK) configure_shell(self);
  return status;
}

rc1000_status fpga_set_key(fpga_driver* self, const uint8_t* key, size_t bytes) {
  TRY(check_key_length(bytes));
  if (self->identity.key_sizes == 0) return RC1000_OK;
  if ((self->identity.key_sizes >> shell_key_size(bytes) & 1U) == 0) {
    return rc1000_fail(RC1000_E_UNSUPPORTED, "the design does not take %zu-bit keys", 8 * bytes);
  }
  return recovered(self, shell_load_key(&self->board, key, bytes));
}

/* Moves each lane's share between the mapping and the start of that lane's bank. */
static rc1000_status transfer(fpga_driver* self, rc1000_mapping* mapping, size_t bytes,
                              bool to_host) {
  const rc1000_dma_segment* segment = NULL;
  size_t segments = 0;
  TRY(rc1000_dma_segments(mapping, &segment, &segments));

  size_t used = 0; /* of the present segment */
  for (unsigned lane = 0; lane < self->identity.lanes; ++lane) {
    size_t place = (size_t)lane * RC1000_CARD_BANK_BYTES;
    const size_t end = place + share_of(self, bytes, lane);
    while (place < end) {
      if (used == segment->bytes) {
        ++segment;
        used = 0;
      }
      const size_t piece = smaller(end - place, segment->bytes - used);
      card_link(&self->board, segment->bus_address + used, place, piece);
      used += piece;
      place += piece;
    }
    if (!to_host && end % AES_BLOCK_BYTES != 0) {
      card_link(&self->board, self->zeros_address, end, AES_BLOCK_BYTES - end % AES_BLOCK_BYTES);
    }
  }

  TRY(card_take_banks(&self->board, lanes_for(self, bytes)));
  TRY(card_run_chain(&self->board, to_host));
  return card_release_banks(&self->board, lanes_for(self, bytes));
}

static rc1000_status process(fpga_driver* self, uint8_t counter[AES_BLOCK_BYTES], size_t bytes) {
  const size_t most_blocks = blocks_in(share_of(self, bytes, 0));
  for (unsigned lane = 0; lane < self->identity.lanes; ++lane) {
    const size_t blocks = blocks_in(share_of(self, bytes, lane));
    if (blocks == 0) break;
    TRY(shell_arm(&self->board, lane, counter, blocks));
    advance_counter(counter, blocks);
  }
  const rc1000_time slowest_block =
      time_of(SLOWEST_BLOCK_CYCLES, self->core_hz) +
      time_of(ACCESSES_PER_BLOCK * self->access_cycles, self->memory_hz);
  return shell_run(&self->board, lanes_for(self, bytes),
                   20 * RC1000_MS + most_blocks * slowest_block);
}

static rc1000_status crypt_mapped(fpga_driver* self, uint8_t counter[AES_BLOCK_BYTES],
                                  rc1000_mapping* mapping, size_t bytes, transfer_times* times) {
  rc1000_node* node = self->board.node;
  rc1000_time start = rc1000_now(node);
  TRY(transfer(self, mapping, bytes, false));
  times->upload += rc1000_now(node) - start;

  TRY(process(self, counter, bytes));

  start = rc1000_now(node);
  TRY(transfer(self, mapping, bytes, true));
  times->download += rc1000_now(node) - start;
  return RC1000_OK;
}

rc1000_status fpga_crypt(fpga_driver* self, uint8_t counter[AES_BLOCK_BYTES], void* data,
                         size_t bytes, transfer_times* times) {
  if (bytes == 0) return RC1000_OK;
  if (bytes > fpga_get_info(self).chunk_bytes) {
    return rc1000_fail(RC1000_E_ARGUMENT, "%zu bytes do not fit in the design's %u banks", bytes,
                       self->identity.lanes);
  }
  rc1000_mapping* mapping = NULL;
  TRY(rc1000_dma_map(self->board.device, data, bytes, RC1000_DMA_BIDIRECTIONAL, &mapping));
  /* DMA is stopped before its buffer goes. */
  const rc1000_status status = recovered(self, crypt_mapped(self, counter, mapping, bytes, times));
  rc1000_dma_unmap(mapping);
  return status;
}

rc1000_status fpga_read_timers(fpga_driver* self, fpga_timers* timers) {
  uint64_t clocks[RC1000_SHELL_TIMERS] = {0};
  TRY(recovered(self, shell_read_timers(&self->board, clocks)));
  timers->any_lane = time_of(clocks[0], self->memory_hz);
  for (unsigned lane = 0; lane < RC1000_CARD_BANKS; ++lane) {
    timers->lane[lane] = time_of(clocks[1 + lane], self->memory_hz);
  }
  return RC1000_OK;
}
