/* The cards that a program has open, and their DMA channels. */
#ifndef RC1000_DRIVERS_PP1000_OPEN_CARD_H
#define RC1000_DRIVERS_PP1000_OPEN_CARD_H

#include <stdint.h>

#include "drivers/pp1000/frame.h"
#include "drivers/rc1000/card.h"

/* A DMA channel. Its token is the number that the program receives as a PP1000_CHANNEL. */
typedef struct transfer {
  struct transfer* next;
  uintptr_t token;
  void* buffer;
  size_t offset;
  size_t bytes;
  bool to_host;
} transfer;

typedef struct open_card {
  struct open_card* next;
  uintptr_t token;
  unsigned id; /* its index in bus order */
  card board;
  rc1000_time timeout;
  transfer* transfers;
} open_card;

extern open_card* open_cards;

/* Returns null if the handle is not that of an open card. */
open_card* card_of(PP1000_HANDLE handle);

/* Returns a value that no other handle or channel has had. */
uintptr_t new_token(void);

/* The body of a call that takes a card's handle. `call` may use `self`, the open_card. */
#define WITH_CARD(handle, call) WITH_CARD_AS(__func__, handle, call)
#define WITH_CARD_AS(function, handle, call)                                       \
  frame_enter(function);                                                           \
  open_card* const self = card_of(handle);                                         \
  if (self) return frame_leave(call);                                              \
  rc1000_fail(RC1000_E_ARGUMENT, "the card's handle is null, or has been closed"); \
  return frame_leave_with(PP1000_INVALID_HANDLE)

/* Returns from the calling function if a pointer argument is null. */
#define REQUIRE(pointer) \
  if (!(pointer)) return rc1000_fail(RC1000_E_ARGUMENT, "the argument `" #pointer "` is null")

#endif
