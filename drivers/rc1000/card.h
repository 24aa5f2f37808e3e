/* Access to the RC1000's banks and ports, for any design. dma.h has the DMA functions.
 *
 * An interrupt may be spurious, lost, or from another device on a shared line. The registers are
 * therefore read after every wake-up, and periodically during a long sleep. */
#ifndef RC1000_DRIVERS_RC1000_CARD_H
#define RC1000_DRIVERS_RC1000_CARD_H

#include <stdbool.h>

#include "drivers/rc1000/card_state.h"

/* Opens the node's index-th card. `self` starts zeroed. Close it even if opening fails. */
rc1000_status card_open(card* self, rc1000_node* node, unsigned index);
void card_close(card* self);

/* Stops DMA, resets the design, empties the ports and releases the host's banks. */
rc1000_status card_reset(card* self);

/* In `banks`, bit n is SRAM bank n. card_take_banks() polls with a short timeout, so use it only
 * when the FPGA is about to release the banks. */
rc1000_status card_take_banks(card* self, unsigned banks);
rc1000_status card_release_banks(card* self, unsigned banks);

/* Sends bytes to the control port, each after the FPGA has read the previous one.
 * card_send_secret() also marks the bytes as secret, so that the trace redacts them. */
rc1000_status card_send(card* self, const uint8_t* bytes, size_t count);
rc1000_status card_send_secret(card* self, const uint8_t* bytes, size_t count);

/* Polls for a status byte, with a short timeout. */
rc1000_status card_receive(card* self, uint8_t* byte);

/* These sleep until, respectively, a status byte arrives, the control port is empty, the host is
 * granted the banks that it requested, or a bus design interrupts. After a timeout they return
 * RC1000_E_TIMEOUT, and the caller decides whether to report it with rc1000_timed_out(). */
rc1000_status card_await_byte(card* self, rc1000_time timeout, uint8_t* byte);
rc1000_status card_await_room(card* self, rc1000_time timeout);
rc1000_status card_await_banks(card* self, rc1000_time timeout);
rc1000_status card_await_design(card* self, rc1000_time timeout);

/* GPI is a general-purpose pin from the FPGA to the host, and GPO is one in the other direction. */
rc1000_status card_read_gpi(card* self, bool* level);
/* Returns when the level has reached the FPGA. */
rc1000_status card_write_gpo(card* self, bool level);

#endif
