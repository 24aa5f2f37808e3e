/* Encrypts 8 MiB on each device in turn, then decrypts it on all of them at once. */
#include <fastaes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTES (8U << 20)

static void check(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "failed: %s\n", rc1000_error());
  exit(1);
}

static double milliseconds(rc1000_time time) {
  return (double)time / RC1000_MS;
}

int main(void) {
  static uint8_t plain[BYTES] = "Attack at dawn";
  static uint8_t secret[BYTES];
  static const uint8_t key[16] = {1, 2, 3};

  fastaes_library* library = NULL;
  const fastaes_device* devices = NULL;
  unsigned count = 0;
  check(fastaes_open(NULL, &library));
  check(fastaes_list(library, &devices, &count));

  fastaes_job job = {.key = key, .key_bytes = sizeof key, .iv = {4, 5, 6}};
  fastaes_result result;
  for (unsigned n = 0; n < count; ++n) {
    if (devices[n].kind == FASTAES_FPGA) check(fastaes_set(library, n, FASTAES_OVERLAPPED, 1));
    job.devices = 1U << n;
    check(fastaes_crypt(library, &job, plain, secret, BYTES, &result));
    printf("%-4s %-7s %6.1f ms, and %6.1f ms by its own timer\n", devices[n].name, devices[n].model,
           milliseconds(result.total), milliseconds(result.shares[n].processing));
  }

  job.devices = (1U << count) - 1;
  check(fastaes_crypt(library, &job, secret, secret, BYTES, &result));
  printf("together     %6.1f ms: %s\n", milliseconds(result.total), (const char*)secret);
  check(fastaes_close(library));
  return memcmp(plain, secret, BYTES) != 0;
}
