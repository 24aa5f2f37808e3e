/* The ports of a bus design that belong to no bus. */
#include "drivers/board/board_state.h"

#define WORD_BYTES 4U
#define PULSE (1U << 31)

static rc1000_status find_port(rc1000_board* self, const char* name, bool is_set,
                               const item** port) {
  if (!name) {
    rc1000_fail(RC1000_E_ARGUMENT, "the port's name is null");
    return RC1000_E_ARGUMENT; /* the static analyser cannot see what that call returns */
  }
  if (streams_have_backlog(self)) TRY(streams_serve(self));
  TRY(directory_find(self, "io", "port", name, port));
  if (!is_set || (*port)->kind == 'i') return RC1000_OK;
  return rc1000_fail(RC1000_E_ARGUMENT, "the port %s is an output, so it cannot be set", name);
}

rc1000_status rc1000_board_set_port_at(RC1000_SITE, rc1000_board* self, const char* name,
                                       const void* value, size_t bytes) {
  const item* port = NULL;
  TRY(board_enter(self, file, line));
  TRY(find_port(self, name, true, &port));
  if (!value) return rc1000_fail(RC1000_E_ARGUMENT, "the pointer for the value is null");
  const uint8_t* given = value;
  for (size_t i = port->bits / 8; i < bytes; ++i) {
    if (given[i] >> (i == port->bits / 8 ? port->bits % 8 : 0) == 0) continue;
    return rc1000_fail(RC1000_E_ARGUMENT,
                       "the value does not fit in the port %s, which has %u bit%s", name,
                       port->bits, port->bits == 1 ? "" : "s");
  }
  for (uint32_t at = 0; 8 * at < port->bits; at += WORD_BYTES) {
    uint32_t word = 0;
    if (at < bytes) memcpy(&word, given + at, smaller(WORD_BYTES, bytes - at));
    TRY(bridge_write(self, port->number + at, word));
  }
  return RC1000_OK;
}

rc1000_status rc1000_board_get_port_at(RC1000_SITE, rc1000_board* self, const char* name,
                                       void* value, size_t bytes) {
  const item* port = NULL;
  TRY(board_enter(self, file, line));
  TRY(find_port(self, name, false, &port));
  if (!value) return rc1000_fail(RC1000_E_ARGUMENT, "the pointer for the value is null");
  if (bytes < (port->bits + 7) / 8) {
    return rc1000_fail(RC1000_E_ARGUMENT, "the port %s has %u bits, which do not fit in %zu bytes",
                       name, port->bits, bytes);
  }
  memset(value, 0, bytes);
  for (uint32_t at = 0; 8 * at < port->bits; at += WORD_BYTES) {
    uint32_t word = 0;
    TRY(bridge_read(self, port->number + at, &word));
    memcpy((uint8_t*)value + at, &word, smaller(WORD_BYTES, bytes - at));
  }
  return RC1000_OK;
}

rc1000_status rc1000_board_pulse_port_at(RC1000_SITE, rc1000_board* self, const char* name) {
  const item* port = NULL;
  TRY(board_enter(self, file, line));
  TRY(find_port(self, name, true, &port));
  if (port->bits == 1) return bridge_write(self, port->number, PULSE | 1U);
  return rc1000_fail(RC1000_E_ARGUMENT, "the port %s has %u bits, and only one bit can be pulsed",
                     name, port->bits);
}

rc1000_status rc1000_board_port_bits_at(RC1000_SITE, rc1000_board* self, const char* name,
                                        unsigned* bits) {
  const item* port = NULL;
  TRY(board_enter(self, file, line));
  TRY(find_port(self, name, false, &port));
  if (!bits) return rc1000_fail(RC1000_E_ARGUMENT, "the pointer for the width is null");
  *bits = port->bits;
  return RC1000_OK;
}
