/* The state of an open board, and the functions that the library's files share. */
#ifndef RC1000_DRIVERS_BOARD_BOARD_STATE_H
#define RC1000_DRIVERS_BOARD_BOARD_STATE_H

#include <rc1000/board.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/bridge.h>

#include "drivers/board/frame_queue.h"
#include "drivers/common/driver.h"
#include "drivers/rc1000/card.h"

/* Diagnostics cite the line of the program, not of the library. */
#undef RC1000_HERE
#define RC1000_HERE CARD_SITE(&self->card)

#define MAX_STREAMS 16U

/* A line of the bridge's directory (models/board/bridge.rdl). */
typedef struct item {
  char kind;
  unsigned bits;
  unsigned number;
  unsigned flags;
  const char* name;
} item;

enum { STREAM_HAS_KEEP = 1, STREAM_HAS_LAST = 2 };

/* A stream has two buffers in different banks. The design uses one while DMA uses the other. */
typedef struct stream_state {
  const item* info; /* null if the design has no such stream */
  bool is_output;
  unsigned rank; /* among the streams of its direction */
  frame_queue queue;
  unsigned buffer; /* the one that was started last */
  bool is_active;
  size_t active_bytes; /* of an input: in the active buffer, and waiting in the other */
  size_t staged_bytes;
  bool staged_is_last;
  size_t frame_bytes; /* queued so far, of the frame in progress */
} stream_state;

struct rc1000_board {
  card card;
  rc1000_board* next; /* in the list of open boards */
  uint64_t silence_limit;
  uint32_t window_base;
  uint32_t uploaded_end[RC1000_CARD_BANKS]; /* the program's uploads end at these offsets */
  uint32_t recent_end[RC1000_CARD_BANKS];   /* and those since the latest load at these */
  rc1000_board_times times;

  /* What is known of the loaded design. */
  bool has_window;
  char* directory; /* null until it has been read */
  item* items;
  size_t item_count;
  stream_state streams[MAX_STREAMS];
  bool streams_are_started;
  uint32_t stream_cycles; /* the register's value when it was last read */
};

/* Starts a call of the library. Fails if `self` is not an open board. */
rc1000_status board_enter(rc1000_board* self, const char* file, int line);

/* An access to the bridge's registers. It fails if the design is not a bus design. */
rc1000_status bridge_read(rc1000_board* self, uint32_t offset, uint32_t* value);
rc1000_status bridge_write(rc1000_board* self, uint32_t offset, uint32_t value);
/* Sleeps until one of these bits of IRQ_STATUS is set. A timeout is not reported. */
rc1000_status bridge_await(rc1000_board* self, uint32_t conditions, rc1000_time timeout);

rc1000_status board_transfer(rc1000_board* self, uint32_t address, void* data, size_t bytes,
                             bool to_host);

/* Reads the directory, unless it has been read. */
rc1000_status directory_read(rc1000_board* self);
void directory_forget(rc1000_board* self);
size_t directory_count(const rc1000_board* self, char kind);
/* Finds an item whose kind is in `kinds`. A null name means the only one. `noun` is for messages.
 */
rc1000_status directory_find(rc1000_board* self, const char* kinds, const char* noun,
                             const char* name, const item** found);

/* Whether input is queued that only a later streams_serve() can give to the design. */
bool streams_have_backlog(const rc1000_board* self);
/* Handles every buffer that is done, without waiting. */
rc1000_status streams_serve(rc1000_board* self);
void streams_forget(rc1000_board* self);

#endif
