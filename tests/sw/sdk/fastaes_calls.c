/* Every call of FastAES, as a user's program makes them. */
#include <fastaes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                                        \
  do {                                                                           \
    if (condition) break;                                                        \
    fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, rc1000_error()); \
    exit(1);                                                                     \
  } while (0)
#define OK(call) EXPECT((call) == RC1000_OK)
#define FAILS(call, status, text) EXPECT((call) == (status) && strstr(rc1000_error(), text))

enum { FPGA, GPU, CPU };

/* NIST SP 800-38A, F.5.1. */
static const uint8_t kKey[] = {0x2b, 0x7e, 0x15, 0x16, 0x28, 0xae, 0xd2, 0xa6,
                               0xab, 0xf7, 0x15, 0x88, 0x09, 0xcf, 0x4f, 0x3c};
static fastaes_job job = {.key = kKey,
                          .key_bytes = sizeof kKey,
                          .iv = {0xf0, 0xf1, 0xf2, 0xf3, 0xf4, 0xf5, 0xf6, 0xf7, 0xf8, 0xf9, 0xfa,
                                 0xfb, 0xfc, 0xfd, 0xfe, 0xff}};

static fastaes_library* library;
static fastaes_result result;
static uint8_t data[1 << 20];

static rc1000_status crypt_on(unsigned device) {
  job.devices = 1U << device;
  memset(data, 0, sizeof data);
  return fastaes_crypt(library, &job, data, data, sizeof data, &result);
}

static void lists(void) {
  const fastaes_device* devices = NULL;
  unsigned count = 0;
  OK(fastaes_list(library, &devices, &count));
  EXPECT(count == 3 && devices[FPGA].kind == FASTAES_FPGA && devices[CPU].kind == FASTAES_CPU);
  EXPECT(strcmp(devices[GPU].name, "gpu") == 0 && strcmp(devices[GPU].model, "gt520") == 0);
}

static void sets_parameters(void) {
  uint64_t value = 0;
  OK(fastaes_set(library, FPGA, FASTAES_CORE_CLOCK_HZ, 33000000));
  OK(crypt_on(FPGA));
  /* A lane has 16384 blocks, of 33 cycles each. */
  EXPECT(result.shares[FPGA].processing / RC1000_US / 10 == 1638);
  EXPECT(result.total == result.shares[FPGA].total && result.bytes == sizeof data);
  EXPECT(result.total > result.shares[FPGA].upload + result.shares[FPGA].download);
  EXPECT(result.shares[GPU].bytes == 0 && data[0] == 0xec && data[15] == 0xe4);

  OK(fastaes_set(library, FPGA, FASTAES_MEMORY_CLOCK_HZ, 8000000));
  OK(fastaes_set(library, FPGA, FASTAES_ACCESS_CYCLES, 2));
  OK(fastaes_set(library, FPGA, FASTAES_FIFO_DEPTH, 16));
  OK(crypt_on(FPGA));
  EXPECT(result.shares[FPGA].processing / RC1000_US / 100 == 327); /* 16 clocks a block */

  FAILS(fastaes_set(library, FPGA, FASTAES_FIFO_DEPTH, 3), RC1000_E_ARGUMENT, "power of two");
  FAILS(fastaes_set(library, FPGA, FASTAES_CORE_CLOCK_HZ, 70), RC1000_E_ARGUMENT, "from 400000");
  FAILS(fastaes_set(library, GPU, FASTAES_CHUNK_BYTES, 15), RC1000_E_ARGUMENT, "from 16 bytes");
  FAILS(fastaes_set(library, GPU, FASTAES_CORE_CLOCK_HZ, 1), RC1000_E_UNSUPPORTED, "only be read");
  FAILS(fastaes_get(library, CPU, FASTAES_FIFO_DEPTH, &value), RC1000_E_UNSUPPORTED,
        "no parameter");
  OK(fastaes_get(library, FPGA, FASTAES_FIFO_DEPTH, &value));
  EXPECT(value == 16);
}

static int count_calls(void* calls, uint64_t bytes_done) {
  EXPECT(bytes_done == ++*(uint64_t*)calls * 65536);
  return 0;
}

static int stop_at_the_second(void* unused, uint64_t bytes_done) {
  (void)unused;
  return bytes_done > 65536;
}

static int close_and_cancel(void* unused, uint64_t bytes_done) {
  (void)unused;
  (void)bytes_done;
  FAILS(fastaes_close(library), RC1000_E_BUSY, "another call");
  fastaes_cancel(library);
  return 0;
}

static void reports_progress_and_cancels(void) {
  uint64_t calls = 0;
  OK(fastaes_set(library, GPU, FASTAES_CHUNK_BYTES, 65536));
  job.context = &calls;
  job.progress = count_calls;
  OK(crypt_on(GPU));
  EXPECT(calls == 16);

  job.progress = stop_at_the_second;
  FAILS(crypt_on(GPU), RC1000_E_CANCELLED, "cancelled");
  EXPECT(result.bytes == 131072 && memchr(&data[131072], 1, 999) == NULL);
  job.progress = close_and_cancel;
  FAILS(crypt_on(GPU), RC1000_E_CANCELLED, "cancelled");
  EXPECT(result.bytes == 65536);
  job.progress = NULL;
  OK(crypt_on(GPU));
}

static int stop_at_once(void* unused, uint64_t bytes_done) {
  (void)unused;
  return bytes_done > 0;
}

/* With pci.cards=2. */
static void uses_both_cards(void) {
  uint64_t chunk = 0;
  OK(fastaes_get(library, FPGA, FASTAES_CHUNK_BYTES, &chunk));
  EXPECT(chunk == 16 << 20);
  job.progress = stop_at_once;
  FAILS(crypt_on(FPGA), RC1000_E_CANCELLED, "cancelled");
  job.progress = NULL;

  OK(fastaes_set(library, FPGA, FASTAES_CORE_CLOCK_HZ, 33000000));
  OK(crypt_on(FPGA));
  /* Each of the 8 lanes has 8192 blocks, of 33 cycles each. */
  EXPECT(result.shares[FPGA].processing / RC1000_US / 10 == 819);
  EXPECT(data[0] == 0xec && data[15] == 0xe4);
}

static void rejects_bad_jobs(void) {
  FAILS(crypt_on(3), RC1000_E_NOT_FOUND, "no device 3");
  job.devices = 0;
  FAILS(fastaes_crypt(library, &job, data, data, 1, NULL), RC1000_E_ARGUMENT, "names no device");
  job.key_bytes = 17;
  FAILS(crypt_on(CPU), RC1000_E_ARGUMENT, "not 17");
  job.key_bytes = sizeof kKey;
  FAILS(fastaes_crypt(library, NULL, data, data, 1, NULL), RC1000_E_ARGUMENT, "`job`");
  FAILS(fastaes_crypt(NULL, &job, data, data, 1, NULL), RC1000_E_ARGUMENT, "`library`");
  FAILS(fastaes_stream(library, &job, NULL, NULL, NULL), RC1000_E_ARGUMENT, "`read`");
  OK(fastaes_crypt(library, &job, NULL, NULL, 0, NULL));
}

static ptrdiff_t read_a_little(void* unused, void* buffer, size_t room) {
  (void)unused;
  return (ptrdiff_t)fread(buffer, 1, room < 1001 ? room : 1001, stdin);
}

static int write_out(void* unused, const void* output, size_t bytes) {
  (void)unused;
  return fwrite(output, 1, bytes, stdout) != bytes;
}

/* With an argument other than "cards", it encrypts standard input on every device. */
int main(int argc, char** argv) {
  FAILS(fastaes_open("gpu.profile=none", &library), RC1000_E_SETTING, "gpu.profile");
  OK(fastaes_open("gpu.profile=gt520", &library));
  if (argc > 1 && strcmp(argv[1], "cards") == 0) {
    uses_both_cards();
  } else if (argc > 1) {
    job.devices = 7;
    OK(fastaes_stream(library, &job, read_a_little, write_out, NULL));
  } else {
    lists();
    sets_parameters();
    reports_progress_and_cancels();
    rejects_bad_jobs();
  }
  OK(fastaes_close(library));
  return 0;
}
