/* The host program for the AES-CTR module: encrypts the three AES-128 examples of RFC 3686 in one
 * run, each with a different key, and checks the output. docs/ctr-module.md explains it. */
#include <pp1000.h>
#include <rc1000/card.h>
#include <rc1000/ctr_module.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct example {
  const char* key;
  const char* iv; /* the RFC's nonce, then its IV */
  const char* plaintext;
  const char* ciphertext;
} example;

static const example kExamples[] = {
    {"ae6852f8121067cc4bf7a5765577f39e", "000000300000000000000000",
     "53696e676c6520626c6f636b206d7367", "e4095d4fb7a7b3792d6175a3261311b8"},
    {"7e24067817fae0d743d6ce1f32539163", "006cb6dbc0543b59da48d90b",
     "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f",
     "5104a106168a72d9790d41ee8edad388eb2e1efc46da57c8fce630df9141be28"},
    {"7691be035e5020a8ac6e618529f9a0dc", "00e0017b27777f3f4a1786f0",
     "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f20212223",
     "c1cf48a89f2ffdd9cf4652e9efdb72d74540a42bde6d7836d59a5ceaaef3105325b2072f"}};
enum { EXAMPLES = 3, SEGMENT_BYTES = 16, STREAM_BYTES = 256 };

static PP1000_HANDLE card;

static void on_error(char* function, PP1000_STATUS status) {
  char reason[512];
  PP1000StatusToString(status, reason, sizeof reason);
  fprintf(stderr, "ctr_module_host: %s: %s\n", function, reason);
  exit(1);
}

/* Appends a segment that holds the first `bytes` bytes of the hex string `digits`. */
static uint8_t* put_segment(uint8_t* stream, unsigned type, const char* digits, size_t bytes) {
  uint8_t data[SEGMENT_BYTES];
  for (size_t i = 0; i < bytes; ++i) {
    const char pair[] = {digits[2 * i], digits[2 * i + 1], '\0'};
    data[i] = (uint8_t)strtoul(pair, NULL, 16);
  }
  return rc1000_ctr_segment(stream, type, data, (uint16_t)bytes);
}

/* Appends a message, with one segment for each block. Input and output have the same format. */
static uint8_t* put_message(uint8_t* stream, uint16_t tag, unsigned type, const char* digits) {
  stream = rc1000_ctr_instruction(stream, RC1000_CTR_ENCRYPT | RC1000_CTR_NEW_KEY, tag);
  stream = put_segment(stream, RC1000_CTR_IV, kExamples[tag].iv, RC1000_CTR_IV_BYTES);
  for (; strlen(digits) / 2 > SEGMENT_BYTES; digits += 2 * SEGMENT_BYTES) {
    stream = put_segment(stream, type, digits, SEGMENT_BYTES);
  }
  return put_segment(stream, type | RC1000_CTR_LAST, digits, strlen(digits) / 2);
}

static void move(uint8_t* stream, size_t bytes, unsigned bank, int direction) {
  PP1000_CHANNEL channel = 0;
  PP1000SetupDMAChannel(card, stream, bank * RC1000_CARD_BANK_BYTES, bytes, direction, &channel);
  PP1000RequestMemoryBank(card, 1U << bank);
  PP1000DoDMA(channel);
  PP1000ReleaseMemoryBank(card, 1U << bank);
  PP1000CloseDMAChannel(channel);
}

static void send_length(size_t bytes) {
  for (int shift = 0; shift < 24; shift += 8)
    PP1000WriteControl(card, (uint8_t)(bytes / 4 >> shift));
}

int main(int argc, char** argv) {
  static _Alignas(4) uint8_t secret[STREAM_BYTES], input[STREAM_BYTES], expected[STREAM_BYTES],
      output[STREAM_BYTES];
  uint8_t *secret_end = secret, *input_end = input, *expected_end = expected;
  for (unsigned n = 0; n < EXAMPLES; ++n) {
    secret_end = rc1000_ctr_instruction(secret_end, RC1000_CTR_LOAD_KEY, 0);
    secret_end = put_segment(secret_end, RC1000_CTR_KEY, kExamples[n].key, RC1000_CTR_KEY_BYTES);
    input_end = put_message(input_end, n, RC1000_CTR_PLAINTEXT, kExamples[n].plaintext);
    expected_end = put_message(expected_end, n, RC1000_CTR_CIPHERTEXT, kExamples[n].ciphertext);
  }
  const size_t bytes = input_end - input;

  PP1000InstallErrorHandler(on_error);
  PP1000OpenFirstCard(&card);
  PP1000ConfigureFromFile(card, argc > 1 ? argv[1] : "aes-ctr-module");
  move(input, bytes, RC1000_CTR_PUBLIC_BANK, PP1000_PCI2LOCAL);
  move(secret, secret_end - secret, RC1000_CTR_SECRET_BANK, PP1000_PCI2LOCAL);
  send_length(bytes);
  send_length(secret_end - secret);
  unsigned char answer = 0;
  PP1000ReadStatus(card, &answer);
  if (answer == RC1000_CTR_OK) move(output, bytes, RC1000_CTR_OUTPUT_BANK, PP1000_LOCAL2PCI);
  PP1000CloseCard(card);
  if (answer != RC1000_CTR_OK) {
    fprintf(stderr, "ctr_module_host: the module rejected its input with error %u\n", answer);
    return 1;
  }

  for (size_t i = 0; i < bytes; ++i) {
    printf("%02x%s", output[i], i % 40 == 39 || i + 1 == bytes ? "\n" : i % 4 == 3 ? " " : "");
  }
  const int is_right = memcmp(output, expected, bytes) == 0;
  printf("The three ciphertexts %s RFC 3686's.\n", is_right ? "are" : "are NOT");
  return is_right ? 0 : 1;
}
