/* A function for each command of the shell (rc1000/shell_protocol.h). The shell is the FPGA logic
 * around a cipher datapath. It feeds each lane (one cipher core) from that lane's SRAM bank. */
#ifndef RC1000_DRIVERS_RC1000_SHELL_H
#define RC1000_DRIVERS_RC1000_SHELL_H

#include <rc1000/shell_protocol.h>

#include "drivers/rc1000/card.h"

typedef struct shell_identity {
  unsigned cipher;
  unsigned lanes;
  unsigned key_sizes;
} shell_identity;

/* An error in a command without a reply is reported by the next command that has a reply. */
rc1000_status shell_identify(card* board, shell_identity* identity);
rc1000_status shell_configure(card* board, unsigned fifo_depth, unsigned access_cycles);
rc1000_status shell_load_key(card* board, const uint8_t* key, size_t bytes);
/* Sets a lane's first counter block and its number of blocks, ready for shell_start(). */
rc1000_status shell_arm(card* board, unsigned lane, const uint8_t counter[16], size_t blocks);

/* Starts the lanes in the mask together. */
rc1000_status shell_start(card* board, unsigned lanes);

/* shell_await() sleeps until every lane in the mask `lanes` has finished. It sets a lane's bit in
 * `*finished` when that lane reports. While the GPI pin shows a busy lane, the timeout is renewed,
 * at most SHELL_EXTENSIONS times. */
#define SHELL_EXTENSIONS 32U
rc1000_status shell_await(card* board, unsigned lanes, rc1000_time timeout, unsigned* finished);

rc1000_status shell_read_timers(card* board, uint64_t clocks[RC1000_SHELL_TIMERS]);

#endif
