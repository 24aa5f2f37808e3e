/* The RC1000 as hardware, whatever design is loaded: banks, ports and chained DMA. */
#ifndef RC1000_DRIVERS_RC1000_CARD_H
#define RC1000_DRIVERS_RC1000_CARD_H

#include <rc1000/card.h>
#include <rc1000/host.h>
#include <stdbool.h>

typedef struct card {
  rc1000_node* node;
  rc1000_device* device;
  rc1000_bar* plx;
  rc1000_bar* board;

  /* The chain that is being built, in coherent memory. */
  plx9080_descriptor* chain;
  uint64_t chain_address;
  size_t chain_length;
} card;

/* A chain may have a link for each page of the SRAM, and this many more. */
#define CARD_SPARE_LINKS 16U

/* `self` starts zeroed. Close it even if opening fails. */
rc1000_status card_open(card* self, rc1000_node* node);
void card_close(card* self);

/* Stops DMA, resets the design, empties the ports and gives up the host's banks. */
rc1000_status card_reset(card* self);

/* Masks have bit n for bank n. Taking waits for the grant. */
rc1000_status card_take_banks(card* self, unsigned banks);
rc1000_status card_release_banks(card* self, unsigned banks);

/* Sends bytes to the control port, each when the FPGA has taken the one before. */
rc1000_status card_send(card* self, const uint8_t* bytes, size_t count);

/* One byte from the status port: polled for a byte that is about to come, or slept for. */
rc1000_status card_receive(card* self, uint8_t* byte);
rc1000_status card_await_byte(card* self, rc1000_time timeout, uint8_t* byte);

rc1000_status card_read_gpi(card* self, bool* level);

/* Adds a block to the chain. */
void card_link(card* self, uint64_t bus_address, size_t sram_offset, size_t bytes);

/* Runs the chain on DMA channel 0, waits for it, and begins a new one. The host holds the banks. */
rc1000_status card_run_chain(card* self, bool to_host);

#endif
