/* The streams of the designs aes-ctr-module and aes-ctr-module-hls. docs/ctr-module.md describes
 * them.
 *
 * A stream is words of four bytes, the most significant at the lowest address. */
#ifndef RC1000_CTR_MODULE_H
#define RC1000_CTR_MODULE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { RC1000_CTR_PUBLIC_BANK = 0, RC1000_CTR_SECRET_BANK = 1, RC1000_CTR_OUTPUT_BANK = 2 };

/* The first byte of an instruction or of a segment's header: one of these, and perhaps its flag. */
enum {
  RC1000_CTR_LOAD_KEY = 0xC0,
  RC1000_CTR_DECRYPT = 0xD0,
  RC1000_CTR_ENCRYPT = 0xE0,
  RC1000_CTR_NEW_KEY = 0x01, /* the message takes the secret stream's next key */

  RC1000_CTR_IV = 0x10,
  RC1000_CTR_PLAINTEXT = 0x20,
  RC1000_CTR_CIPHERTEXT = 0x30,
  RC1000_CTR_KEY = 0x40,
  RC1000_CTR_LAST = 0x01 /* the segment ends its message */
};

enum { RC1000_CTR_IV_BYTES = 12, RC1000_CTR_KEY_BYTES = 16 };

/* The byte with which the design answers. */
enum {
  RC1000_CTR_OK = 0,
  RC1000_CTR_BAD_INSTRUCTION = 1,
  RC1000_CTR_BAD_IV_HEADER = 2,
  RC1000_CTR_BAD_DATA_HEADER = 3,
  RC1000_CTR_RAGGED_SEGMENT = 4,
  RC1000_CTR_NO_KEY = 5,
  RC1000_CTR_BAD_KEY = 6,
  RC1000_CTR_CUT_SHORT = 7
};

/* Each of these functions writes at `stream`, and returns a pointer to the next free byte. */

static inline uint8_t* rc1000_ctr_instruction(uint8_t* stream, unsigned opcode, uint16_t tag) {
  stream[0] = (uint8_t)opcode;
  stream[1] = 0;
  stream[2] = (uint8_t)(tag >> 8);
  stream[3] = (uint8_t)tag;
  return stream + 4;
}

/* A header, and the data padded with zeros to a whole word. */
static inline uint8_t* rc1000_ctr_segment(uint8_t* stream, unsigned type, const void* data,
                                          uint16_t bytes) {
  const size_t padded = ((size_t)bytes + 3) / 4 * 4;
  stream = rc1000_ctr_instruction(stream, type, bytes); /* a header has the same form */
  memset(stream, 0, padded);
  if (bytes > 0) memcpy(stream, data, bytes);
  return stream + padded;
}

#endif
