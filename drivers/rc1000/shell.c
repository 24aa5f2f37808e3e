#include "drivers/rc1000/shell.h"

#include <rc1000/ciphers.h>

#include "drivers/common/driver.h"

static rc1000_status send_byte(card* board, unsigned value) {
  const uint8_t byte = (uint8_t)value;
  return card_send(board, &byte, 1);
}

static rc1000_status unexpected(uint8_t byte) {
  static const char* const kErrors[RC1000_SHELL_DETAIL + 1] = {
      [RC1000_SHELL_UNKNOWN_COMMAND] = "an unknown command",
      [RC1000_SHELL_BAD_ARGUMENT] = "a bad argument",
      [RC1000_SHELL_LANE_BUSY] = "a command for a busy lane",
      [RC1000_SHELL_NO_KEY] = "a start with no key",
      [RC1000_SHELL_NOT_ARMED] = "a start of a lane that is not armed",
      [RC1000_SHELL_DESIGN_FAULT] = "that its design has stopped"};
  const char* error = kErrors[byte & RC1000_SHELL_DETAIL];
  if ((byte & ~RC1000_SHELL_DETAIL) == RC1000_SHELL_ERROR && error) {
    return rc1000_fail(RC1000_E_DEVICE, "the FPGA reports %s", error);
  }
  return rc1000_fail(RC1000_E_DEVICE, "the FPGA sent the unexpected status byte 0x%02x", byte);
}

/* Sends a command and reads its reply, which starts with an echo of the command. */
static rc1000_status ask(card* board, unsigned command, uint8_t* reply, size_t count) {
  uint8_t first = 0;
  TRY(send_byte(board, command));
  TRY(card_receive(board, &first));
  if (first != command) return unexpected(first);
  for (size_t i = 0; i < count; ++i) TRY(card_receive(board, &reply[i]));
  return RC1000_OK;
}

rc1000_status shell_identify(card* board, shell_identity* identity) {
  uint8_t reply[RC1000_SHELL_IDENTITY_BYTES] = {0};
  TRY(ask(board, RC1000_SHELL_IDENTIFY, reply, sizeof reply));
  *identity = (shell_identity){.cipher = reply[1], .lanes = reply[2], .key_sizes = reply[3]};
  if (reply[0] != RC1000_SHELL_VERSION || reply[2] == 0 || reply[2] > RC1000_CARD_BANKS) {
    return rc1000_fail(RC1000_E_UNSUPPORTED,
                       "the design has shell version %u and %u lanes, which this driver cannot use",
                       reply[0], reply[2]);
  }
  return RC1000_OK;
}

rc1000_status shell_configure(card* board, unsigned fifo_depth, unsigned access_cycles) {
  const uint8_t commands[] = {RC1000_SHELL_FIFO_DEPTH, (uint8_t)fifo_depth,
                              RC1000_SHELL_ACCESS_CYCLES, (uint8_t)access_cycles};
  return card_send(board, commands, sizeof commands);
}

rc1000_status shell_load_key(card* board, const uint8_t* key, size_t bytes) {
  TRY(send_byte(board, RC1000_SHELL_LOAD_KEY + RC1000_KEY_SIZE(bytes)));
  return card_send_secret(board, key, bytes);
}

rc1000_status shell_arm(card* board, unsigned lane, const uint8_t counter[16], size_t blocks) {
  TRY(send_byte(board, RC1000_SHELL_ARM + lane));
  /* The counter may be derived from a password. Anyone who read it in a trace could then test
   * guesses of that password, so it is sent as a secret. */
  TRY(card_send_secret(board, counter, RC1000_BLOCK_BYTES));
  for (unsigned i = 0; i < RC1000_SHELL_COUNT_BYTES; ++i) {
    TRY(send_byte(board, (uint8_t)(blocks >> (8 * i))));
  }
  return RC1000_OK;
}

static rc1000_status await_lanes(card* board, rc1000_time timeout, uint8_t* byte) {
  rc1000_status status = card_await_byte(board, timeout, byte);
  bool busy = true;
  for (unsigned i = 0; status == RC1000_E_TIMEOUT && busy && i < SHELL_EXTENSIONS; ++i) {
    TRY(card_read_gpi(board, &busy));
    /* If the lanes are idle, their status byte may still be in transit. */
    status = card_await_byte(board, busy ? timeout : RC1000_MS, byte);
  }
  if (status != RC1000_E_TIMEOUT) return status;
  return rc1000_timed_out(board->node, "%s timed out before the design finished its work",
                          board->title);
}

rc1000_status shell_start(card* board, unsigned lanes) {
  return send_byte(board, RC1000_SHELL_START + lanes);
}

rc1000_status shell_await(card* board, unsigned lanes, rc1000_time timeout, unsigned* finished) {
  while ((lanes & ~*finished) != 0) {
    uint8_t byte = 0;
    TRY(await_lanes(board, timeout, &byte));
    if ((byte & ~RC1000_SHELL_DETAIL) != RC1000_SHELL_DONE) return unexpected(byte);
    *finished |= byte & RC1000_SHELL_DETAIL;
  }
  return RC1000_OK;
}

rc1000_status shell_read_timers(card* board, uint64_t clocks[RC1000_SHELL_TIMERS]) {
  uint8_t reply[RC1000_SHELL_TIMERS * RC1000_SHELL_TIMER_BYTES] = {0};
  TRY(ask(board, RC1000_SHELL_READ_TIMERS, reply, sizeof reply));
  for (unsigned timer = 0; timer < RC1000_SHELL_TIMERS; ++timer) {
    clocks[timer] = 0;
    for (unsigned i = RC1000_SHELL_TIMER_BYTES; i-- > 0;) {
      clocks[timer] = clocks[timer] << 8 | reply[timer * RC1000_SHELL_TIMER_BYTES + i];
    }
  }
  return RC1000_OK;
}
