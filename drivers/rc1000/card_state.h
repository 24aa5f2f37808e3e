/* The state of one open card, which the functions of card.h and dma.h share. */
#ifndef RC1000_DRIVERS_RC1000_CARD_STATE_H
#define RC1000_DRIVERS_RC1000_CARD_STATE_H

#include <rc1000/card.h>
#include <rc1000/host.h>

typedef struct card {
  rc1000_node* node;
  rc1000_device* device;
  char title[16]; /* for messages: "the RC1000", or "card 1" if there are several */
  rc1000_bar* plx_bar;
  rc1000_bar* board_bar;
  /* The program's call that is in progress, which diagnostics cite. If `file` is null, they cite
   * the driver. */
  const char* file;
  int line;
  uint64_t retries; /* the maximum consecutive retries after a bus error or timeout */

  /* The chain of DMA descriptors that is being built, in coherent memory. */
  plx9080_descriptor* chain;
  uint64_t chain_address;
  size_t chain_length;
} card;

#ifndef CARD_SITE
#define CARD_SITE(card) \
  ((card)->file ? (card)->file : __FILE__), ((card)->file ? (card)->line : __LINE__)
#endif

#endif
