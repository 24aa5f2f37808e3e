/* The bytes that the FPGA's shell takes on the control port and sends on the status port.
 * docs/programming.md has the rules. Numbers are little-endian; keys and counters are in the order
 * in which they are written in hex. */
#ifndef RC1000_SHELL_PROTOCOL_H
#define RC1000_SHELL_PROTOCOL_H

#define RC1000_SHELL_VERSION 1U

/* Commands: what follows each, and its reply. A reply starts with the command's own byte. */
#define RC1000_SHELL_IDENTIFY 0x01U      /* reply: version, cipher, lanes, key sizes (ciphers.h) */
#define RC1000_SHELL_FIFO_DEPTH 0x02U    /* 1 byte: a power of two from 2 to 64 */
#define RC1000_SHELL_ACCESS_CYCLES 0x03U /* 1 byte: 1 to 16 memory clocks for an SRAM access */
#define RC1000_SHELL_READ_TIMERS 0x04U   /* reply: the timer of any lane, then of lanes 0 to 3 */
#define RC1000_SHELL_RESET 0x05U         /* reply: nothing more */
#define RC1000_SHELL_LOAD_KEY 0x10U      /* + key size; 16, 24 or 32 bytes */
#define RC1000_SHELL_ARM 0x20U   /* + lane; 16 bytes of counter, 3 of block count, up to a bank */
#define RC1000_SHELL_START 0x30U /* + mask of lanes */

#define RC1000_SHELL_IDENTITY_BYTES 4U
#define RC1000_SHELL_COUNT_BYTES 3U
#define RC1000_SHELL_TIMERS 5U
#define RC1000_SHELL_TIMER_BYTES 6U /* memory clocks since reset */
#define RC1000_SHELL_MAX_FIFO_DEPTH 64U
#define RC1000_SHELL_MAX_ACCESS_CYCLES 16U

/* Unsolicited status bytes, never sent inside a reply. The low four bits are the detail. */
#define RC1000_SHELL_DETAIL 0x0FU
#define RC1000_SHELL_DONE 0x80U  /* + mask of the lanes that have finished */
#define RC1000_SHELL_ERROR 0xE0U /* + one of the codes below; a rejected command has no effect */

#define RC1000_SHELL_UNKNOWN_COMMAND 1U
#define RC1000_SHELL_BAD_ARGUMENT 2U
#define RC1000_SHELL_LANE_BUSY 3U
#define RC1000_SHELL_NO_KEY 4U
#define RC1000_SHELL_NOT_ARMED 5U
#define RC1000_SHELL_DESIGN_FAULT 6U /* the RTL has stopped; load the design again */

#endif
