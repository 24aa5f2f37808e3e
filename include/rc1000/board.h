/* The board library: a ready-made driver for one RC1000 (docs/buses.md). It is part of librc1000,
 * and uses only the host API.
 *
 * Slaves, ports, interrupts and streams need a bus design. The other calls work with any design.
 * One thread at a time may use a board. Each call is a macro that passes the caller's file and
 * line, as in host.h. */
#ifndef RC1000_BOARD_H
#define RC1000_BOARD_H

#include <rc1000/host.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rc1000_board rc1000_board;

/* Opens the node's index-th card, and resets its design. */
RC1000_API rc1000_status rc1000_board_open_at(RC1000_SITE, rc1000_node* node, unsigned index,
                                              rc1000_board** board);
/* Completes posted writes, and frees the board even if it returns an error. Null is allowed. */
RC1000_API rc1000_status rc1000_board_close_at(RC1000_SITE, rc1000_board* board);
#define rc1000_board_open(...) rc1000_board_open_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_board_close(...) rc1000_board_close_at(RC1000_HERE, __VA_ARGS__)

/* The card, for calls of the host API. It lives as long as the machine. */
RC1000_API rc1000_status rc1000_board_device(rc1000_board* board, rc1000_device** device);

/* `design` is as for rc1000_load_design(). The design starts at once, with its input ports at 0. */
RC1000_API rc1000_status rc1000_board_load_at(RC1000_SITE, rc1000_board* board, const char* design);
/* Resets the design, and discards queued frames. The input ports and the banks are unchanged. */
RC1000_API rc1000_status rc1000_board_reset_at(RC1000_SITE, rc1000_board* board);
#define rc1000_board_load(...) rc1000_board_load_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_board_reset(...) rc1000_board_reset_at(RC1000_HERE, __VA_ARGS__)

/* ---- The control and status ports of a board design or a datapath ---- */

/* Sends each byte when the design has taken the one before. */
RC1000_API rc1000_status rc1000_board_write_control_at(RC1000_SITE, rc1000_board* board,
                                                       const void* data, size_t bytes);
RC1000_API rc1000_status rc1000_board_read_status_at(RC1000_SITE, rc1000_board* board,
                                                     rc1000_time timeout, uint8_t* byte);
#define rc1000_board_write_control(...) rc1000_board_write_control_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_board_read_status(...) rc1000_board_read_status_at(RC1000_HERE, __VA_ARGS__)

/* ---- The design's slaves. `offset` counts bytes in the register window. A write is posted. ----
 */

RC1000_API rc1000_status rc1000_board_read_at(RC1000_SITE, unsigned bytes, rc1000_board* board,
                                              uint32_t offset, uint32_t* value);
RC1000_API rc1000_status rc1000_board_write_at(RC1000_SITE, unsigned bytes, rc1000_board* board,
                                               uint32_t offset, uint32_t value);
#define rc1000_board_read8(...) rc1000_board_read_at(RC1000_HERE, 1, __VA_ARGS__)
#define rc1000_board_read16(...) rc1000_board_read_at(RC1000_HERE, 2, __VA_ARGS__)
#define rc1000_board_read32(...) rc1000_board_read_at(RC1000_HERE, 4, __VA_ARGS__)
#define rc1000_board_write8(...) rc1000_board_write_at(RC1000_HERE, 1, __VA_ARGS__)
#define rc1000_board_write16(...) rc1000_board_write_at(RC1000_HERE, 2, __VA_ARGS__)
#define rc1000_board_write32(...) rc1000_board_write_at(RC1000_HERE, 4, __VA_ARGS__)

/* ---- Ports that belong to no bus ----
 *
 * A value is `bytes` bytes, the least significant first, so it may be an ordinary integer. It is an
 * error if the value does not fit in the port, or the port's value in `bytes`. All the bits of a
 * port change, or are sampled, in the same cycle. */

RC1000_API rc1000_status rc1000_board_set_port_at(RC1000_SITE, rc1000_board* board,
                                                  const char* name, const void* value,
                                                  size_t bytes);
RC1000_API rc1000_status rc1000_board_get_port_at(RC1000_SITE, rc1000_board* board,
                                                  const char* name, void* value, size_t bytes);
/* Sets a one-bit input for exactly one cycle. */
RC1000_API rc1000_status rc1000_board_pulse_port_at(RC1000_SITE, rc1000_board* board,
                                                    const char* name);
RC1000_API rc1000_status rc1000_board_port_bits_at(RC1000_SITE, rc1000_board* board,
                                                   const char* name, unsigned* bits);
#define rc1000_board_set_port(...) rc1000_board_set_port_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_board_get_port(...) rc1000_board_get_port_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_board_pulse_port(...) rc1000_board_pulse_port_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_board_port_bits(...) rc1000_board_port_bits_at(RC1000_HERE, __VA_ARGS__)

/* ---- The banks, by DMA. Each call requests the banks that it needs, and releases them. ---- */

RC1000_API rc1000_status rc1000_board_upload_at(RC1000_SITE, rc1000_board* board, uint32_t address,
                                                const void* data, size_t bytes);
RC1000_API rc1000_status rc1000_board_download_at(RC1000_SITE, rc1000_board* board,
                                                  uint32_t address, void* data, size_t bytes);
#define rc1000_board_upload(...) rc1000_board_upload_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_board_download(...) rc1000_board_download_at(RC1000_HERE, __VA_ARGS__)

/* ---- Interrupts ---- */

/* Returns when an interrupt output is active, or has pulsed since this last returned. */
RC1000_API rc1000_status rc1000_board_wait_irq_at(RC1000_SITE, rc1000_board* board,
                                                  rc1000_time timeout);
#define rc1000_board_wait_irq(...) rc1000_board_wait_irq_at(RC1000_HERE, __VA_ARGS__)

/* ---- Streams ----
 *
 * `stream` is a name that `design build` printed, or null if the design has one stream in that
 * direction. Frames of any length pass through buffers at the end of each bank. The library
 * queues them, and moves them during its calls. A call fails with RC1000_E_TIMEOUT if no stream
 * makes progress for fpga.silence_limit. */

typedef struct rc1000_frame {
  const uint8_t* data; /* valid until the board's next call */
  size_t bytes;
  int is_complete; /* otherwise the next frame continues this one */
} rc1000_frame;

/* Sends one frame, and receives one. Without an output stream, the result is empty. */
RC1000_API rc1000_status rc1000_board_stream_at(RC1000_SITE, rc1000_board* board, const void* data,
                                                size_t bytes, rc1000_frame* result);
/* Queues a copy of the bytes, and does not wait. With `is_last` 0, the next call continues the
 * frame. */
RC1000_API rc1000_status rc1000_board_send_at(RC1000_SITE, rc1000_board* board, const char* stream,
                                              const void* data, size_t bytes, int is_last);
/* Waits until the design has taken all but `backlog` bytes of what has been sent. */
RC1000_API rc1000_status rc1000_board_drain_at(RC1000_SITE, rc1000_board* board, size_t backlog);
/* Waits for the end of a frame, or for `limit` bytes of it. With `waits` 0, it returns what has
 * arrived. Without TLAST, a frame ends when the input is drained and the output has been quiet for
 * 65,536 core clocks. */
RC1000_API rc1000_status rc1000_board_receive_at(RC1000_SITE, rc1000_board* board,
                                                 const char* stream, size_t limit, int waits,
                                                 rc1000_frame* frame);
#define rc1000_board_stream(...) rc1000_board_stream_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_board_send(...) rc1000_board_send_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_board_drain(...) rc1000_board_drain_at(RC1000_HERE, __VA_ARGS__)
#define rc1000_board_receive(...) rc1000_board_receive_at(RC1000_HERE, __VA_ARGS__)

/* Totals since the board was opened. */
typedef struct rc1000_board_times {
  rc1000_time upload; /* of DMA, with its set-up */
  rc1000_time download;
  rc1000_time quiet;      /* of waiting for the end of frames that have no TLAST */
  uint64_t stream_cycles; /* core clocks in which a stream was valid, and no output was stalled */
} rc1000_board_times;

RC1000_API rc1000_status rc1000_board_get_times(rc1000_board* board, rc1000_board_times* times);

#ifdef __cplusplus
}
#endif

#endif
