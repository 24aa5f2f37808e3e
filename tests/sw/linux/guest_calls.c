/* A guest program that calls drivers/linux through its ioctls or the crypto API, and prints each
 * result. The key is the bytes 0 to 15, and the first counter is zero. */
#include <errno.h>
#include <fcntl.h>
#include <linux/if_alg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "drivers/linux/rc1000_ioctl.h"

#define KEY {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
enum { kBytes = 10001, kMargin = 4093 };

static _Alignas(4096) unsigned char buffer[kMargin + kBytes + kMargin];

static void print_buffer(void) {
  for (size_t i = 0; i < sizeof buffer; ++i) printf("%02x", buffer[i]);
  puts("");
}

static void try_crypt(int card, struct rc1000_crypt* request) {
  printf("%d\n", ioctl(card, RC1000_CRYPT, request) == 0 ? 0 : errno);
}

static void use_the_device(void) {
  const int card = open("/dev/rc1000-0", O_RDWR);
  struct rc1000_info info = {0};
  ioctl(card, RC1000_GET_INFO, &info);
  printf("%u %u %u\n", info.cipher, info.lanes, info.key_sizes);

  struct rc1000_crypt good = {(uintptr_t)(buffer + kMargin), kBytes, .key = KEY, .key_bytes = 16};
  struct rc1000_crypt bad[] = {good, good, good, good, good};
  bad[0].data = 0;
  bad[1].data = (uintptr_t)"read only";
  bad[2].bytes = UINT64_MAX;
  bad[3].key_bytes = 17;
  bad[4].flags = 1;
  for (size_t i = 0; i < sizeof bad / sizeof *bad; ++i) try_crypt(card, &bad[i]);
  try_crypt(card, NULL);
  try_crypt(card, &good);
  printf("%d\n", good.counter[14] << 8 | good.counter[15]);
}

/* With no control message, the kernel decrypts from a counter of zero. */
static void use_the_crypto_api(void) {
  const struct sockaddr_alg name = {AF_ALG, "skcipher", .salg_name = "ctr-aes-rc1000"};
  const unsigned char key[] = KEY;
  const int algorithm = socket(AF_ALG, SOCK_SEQPACKET, 0);
  if (bind(algorithm, (const struct sockaddr*)&name, sizeof name) != 0 ||
      setsockopt(algorithm, SOL_ALG, ALG_SET_KEY, key, sizeof key) != 0) {
    perror("ctr-aes-rc1000");
  }
  const int job = accept(algorithm, NULL, NULL);
  if (write(job, buffer, kBytes) != kBytes || read(job, buffer + kMargin, kBytes) != kBytes)
    perror("AF_ALG request");
}

int main(int argc, char** argv) {
  if (argc > 1 && strcmp(argv[1], "device") == 0) {
    use_the_device();
  } else {
    use_the_crypto_api();
  }
  print_buffer();
  return 0;
}
