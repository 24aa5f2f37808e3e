/* Encrypts standard input to standard output in counter mode on the card, through drivers/linux. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "drivers/linux/rc1000_ioctl.h"

/* A whole number of blocks, so that the counter carries on from one request to the next. */
static unsigned char buffer[16 << 20];

/* Returns the number of bytes, or 0 unless the text is whole bytes of hex that fit. */
static size_t read_hex(const char* text, unsigned char* bytes, size_t room) {
  const size_t digits = strlen(text);
  if (digits % 2 != 0 || digits / 2 > room) return 0;
  for (size_t i = 0; i < digits; i += 2) {
    const char pair[] = {text[i], text[i + 1], '\0'};
    if (!isxdigit((unsigned char)pair[0]) || !isxdigit((unsigned char)pair[1])) return 0;
    bytes[i / 2] = (unsigned char)strtoul(pair, NULL, 16);
  }
  return digits / 2;
}

static int fail(const char* what) {
  fprintf(stderr, "rc1000-crypt: %s: %s\n", what, strerror(errno));
  return 1;
}

int main(int argc, char** argv) {
  struct rc1000_crypt request = {.data = (uintptr_t)buffer};
  if (argc == 3 || argc == 4)
    request.key_bytes = read_hex(argv[1], request.key, sizeof request.key);
  if (request.key_bytes < 16 || request.key_bytes % 8 != 0 ||
      read_hex(argv[2], request.counter, sizeof request.counter) != sizeof request.counter) {
    fputs(
        "Usage: rc1000-crypt KEY IV [DEVICE] <IN >OUT\n"
        "KEY is 32, 48 or 64 hex digits, and IV is 32. The default DEVICE is /dev/rc1000-0.\n",
        stderr);
    return 2;
  }

  const char* path = argc == 4 ? argv[3] : "/dev/rc1000-0";
  const int card = open(path, O_RDWR);
  if (card < 0) return fail(path);
  while ((request.bytes = fread(buffer, 1, sizeof buffer, stdin)) > 0) {
    if (ioctl(card, RC1000_CRYPT, &request) != 0) return fail(path);
    if (fwrite(buffer, 1, request.bytes, stdout) != request.bytes) return fail("standard output");
  }
  if (ferror(stdin)) return fail("standard input");
  return fflush(stdout) == 0 ? 0 : fail("standard output");
}
