/* A fuzzing driver: random register traffic, descriptors, commands and handles. The simulator may
 * report any diagnostic, but must not crash, hang, or access memory outside the mapped buffers.
 *
 * The arguments are the first seed and the number of machines. */
#include <rc1000/card.h>
#include <rc1000/gpu_queue.h>
#include <rc1000/host.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/gpu.h>
#include <rc1000/regs/plx9080.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 1500, BUFFERS = 4, GUARD_BYTES = 64, GUARD = 0xA5, SHARED_BYTES = 4096 };
enum { PLX, SRAM, BOARD, GPU, BARS };

typedef struct buffer {
  uint8_t* block; /* the mapped bytes, with guard bytes on each side */
  size_t bytes;
  rc1000_mapping* mapping; /* stale once it is unmapped */
  uint32_t address;
} buffer;

static uint64_t state;
static rc1000_node* node;
static rc1000_device* devices[2];
static rc1000_bar* bars[BARS];
static buffer buffers[BUFFERS];
static uint32_t* shared; /* descriptors, commands and lists */
static uint32_t shared_address;
static unsigned long changed_buffers;

/* Returns a pseudo-random number below `bound`. */
static uint32_t pick(uint64_t bound) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)((state >> 32) % bound);
}

static void require_ok(rc1000_status status) {
  if (status == RC1000_OK) return;
  fprintf(stderr, "random_traffic: %s\n", rc1000_error());
  exit(1);
}

/* Accepts any status except an internal error. */
static void tolerate(rc1000_status status) {
  if (status == RC1000_E_INTERNAL) require_ok(status);
}

/* Returns mostly valid or nearly valid addresses, because those reach the most code. */
static uint32_t bus_address(void) {
  const buffer* entry = &buffers[pick(BUFFERS)];
  const uint32_t choices[] = {entry->address, entry->address + pick(entry->bytes + 8),
                              shared_address + pick(SHARED_BYTES), 0xE0000000U + pick(0x2000000),
                              pick(UINT32_MAX)};
  return choices[pick(5)];
}

static uint32_t local_address(void) {
  const uint32_t choices[] = {pick(4096), pick(4096), pick(8) * 0x100000 - pick(64),
                              RC1000_CARD_LOCAL_BOARD + pick(64) - 8, pick(UINT32_MAX)};
  return choices[pick(5)];
}

static uint32_t count(void) {
  return pick(8) == 0 ? pick(UINT32_MAX) >> pick(32) : pick(1U << pick(13));
}

static uint32_t pointer(void) {
  if (pick(8) == 0) return local_address();
  return (shared_address + 16 * pick(32)) | PLX9080_DMADPR_IN_PCI | pick(16);
}

static void poke(unsigned bar, uint64_t offset, uint32_t value) {
  tolerate(rc1000_write32(bars[bar], offset, value));
}

static void access_anything(void) {
  const unsigned bar = pick(BARS);
  const unsigned bytes = pick(16) == 0 ? pick(9) : 1U << pick(3);
  uint64_t offset = pick(bar == SRAM ? 0x800004 : 0x104);
  if (pick(4) != 0) offset &= ~3U;
  if (pick(50) == 0) offset = UINT64_MAX - pick(8);
  uint32_t value = pick(2) ? pick(UINT32_MAX) : 1U << pick(32);
  if (pick(12) == 0) {
    rc1000_device* device = devices[pick(2)];
    tolerate(pick(4) ? rc1000_config_read(device, offset, bytes, &value)
                     : rc1000_config_write(device, offset, bytes, value));
  } else if (pick(2)) {
    tolerate(rc1000_read_at(RC1000_HERE, bytes, bars[bar], offset, &value));
  } else {
    tolerate(rc1000_write_at(RC1000_HERE, bytes, bars[bar], offset, value));
  }
}

static void start_a_dma(void) {
  const unsigned channel = pick(2);
  const unsigned base = channel * (PLX9080_DMAMODE1 - PLX9080_DMAMODE0);
  for (unsigned i = 0; i < 4; ++i) {
    const uint32_t descriptor[] = {bus_address(), local_address(), count(), pointer()};
    memcpy(&shared[4 * pick(32)], descriptor, sizeof descriptor);
  }
  if (pick(2)) tolerate(rc1000_write8(bars[PLX], PLX9080_DMACSR0 + channel, PLX9080_DMACSR_ABORT));
  poke(BOARD, RC1000_BOARD_BANK_REQUEST, pick(16));
  poke(PLX, base + PLX9080_DMAMODE0, pick(1U << 18));
  poke(PLX, base + PLX9080_DMAPADR0, bus_address());
  poke(PLX, base + PLX9080_DMALADR0, local_address());
  poke(PLX, base + PLX9080_DMASIZ0, count());
  poke(PLX, base + PLX9080_DMADPR0, pointer());
  tolerate(rc1000_write8(bars[PLX], PLX9080_DMACSR0 + channel,
                         PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START));
}

/* Kernel launches always have an invalid address, so that OpenCL is never started. */
static void command_the_gpu(void) {
  rc1000_gpu_segment list[4];
  for (unsigned i = 0; i < 4; ++i) list[i] = (rc1000_gpu_segment){bus_address(), count()};
  rc1000_gpu_command command = {.opcode = (uint8_t)pick(5),
                                .flags = (uint8_t)pick(4),
                                .key_bytes = (uint16_t)(pick(2) * 16),
                                .count = pick(8) ? pick(5) : count(),
                                .device_address = pick(2) ? pick(4096) : UINT64_MAX >> pick(40)};
  if (command.opcode == RC1000_GPU_AES_CTR) command.device_address = UINT64_MAX - pick(64);
  command.as.segment_list = pick(8) ? shared_address + 2048 : bus_address();
  memcpy((char*)shared + 1024, &command, sizeof command);
  memcpy((char*)shared + 2048, list, sizeof list);
  poke(GPU, RC1000_GPU_RESET, 1);
  tolerate(rc1000_delay(node, 5 * RC1000_US));
  poke(GPU, RC1000_GPU_QUEUE_BASE, pick(8) ? shared_address + 1024 : bus_address());
  poke(GPU, RC1000_GPU_SUBMITTED, 1);
}

static void command_the_shell(void) {
  static const uint8_t kCommands[] = {0x01, 0x02, 0x04, 0x05, 0x10, 0x20, 0x21, 0x31, 0x33};
  poke(BOARD, RC1000_BOARD_BANK_RELEASE, pick(16));
  for (unsigned i = pick(24) + 1; i > 0; --i) {
    uint32_t ignored = 0;
    poke(BOARD, RC1000_BOARD_CONTROL, pick(2) ? kCommands[pick(sizeof kCommands)] : pick(3));
    tolerate(rc1000_read32(bars[BOARD], RC1000_BOARD_STATUS, &ignored));
  }
}

static void unmap_buffer(buffer* entry) {
  tolerate(rc1000_dma_unmap(entry->mapping));
  if (!entry->block) return;
  for (size_t i = 0; i < GUARD_BYTES; ++i) {
    if (entry->block[i] == GUARD && entry->block[GUARD_BYTES + entry->bytes + i] == GUARD) continue;
    require_ok(rc1000_fail(RC1000_E_INTERNAL, "a byte beside a buffer has changed"));
  }
  bool changed = false;
  for (size_t i = 0; i < entry->bytes; ++i)
    changed = changed || entry->block[GUARD_BYTES + i] != GUARD;
  changed_buffers += changed ? 1 : 0;
  free(entry->block);
  entry->block = NULL;
}

static void map_buffer(buffer* entry) {
  unmap_buffer(entry);
  entry->bytes = 1 + pick(9000);
  entry->block = malloc(entry->bytes + 2 * GUARD_BYTES);
  if (!entry->block) exit(1);
  memset(entry->block, GUARD, entry->bytes + 2 * GUARD_BYTES);
  const rc1000_dma_segment* segments = NULL;
  size_t pages = 0;
  require_ok(rc1000_dma_map(devices[0], entry->block + GUARD_BYTES, entry->bytes,
                            (rc1000_dma_direction)(1 + pick(3)), &entry->mapping));
  require_ok(rc1000_dma_segments(entry->mapping, &segments, &pages));
  entry->address = (uint32_t)segments[pick(pages)].bus_address;
}

/* The API must tolerate any value as a handle. */
static void misuse_a_handle(void) {
  const uintptr_t number = pick(4) ? pick(4000) + 100000 : 0;
  void* handle = (void*)number; /* NOLINT(performance-no-int-to-ptr) */
  uint32_t value = 0;
  tolerate(rc1000_read32(handle, 0, &value));
  tolerate(rc1000_dma_sync_for_cpu(handle));
  tolerate(rc1000_irq_wait(handle, 0));
  tolerate(rc1000_thread_join(handle));
  tolerate(rc1000_lock_acquire((rc1000_lock*)bars[0]));
  tolerate(rc1000_dma_sync_range_for_device(buffers[0].mapping, count(), count()));
}

static void enable_both(void) {
  for (unsigned i = 0; i < 2; ++i) {
    tolerate(rc1000_set_decode(devices[i], 1));
    tolerate(rc1000_set_master(devices[i], 1));
  }
  poke(PLX, PLX9080_CNTRL, 0);
  poke(PLX, PLX9080_LAS0BA, PLX9080_LASBA_ENABLE);
  poke(PLX, PLX9080_LAS1BA, RC1000_CARD_LOCAL_BOARD | PLX9080_LASBA_ENABLE);
  poke(BOARD, RC1000_BOARD_FPGA_RESET, 0);
}

static void step(void) {
  const unsigned choice = pick(100);
  if (choice < 50) access_anything();
  if (choice >= 50 && choice < 65) start_a_dma();
  if (choice >= 65 && choice < 70) command_the_gpu();
  if (choice >= 70 && choice < 75) command_the_shell();
  if (choice >= 75 && choice < 85) tolerate(rc1000_delay(node, pick(50) * RC1000_US));
  if (choice >= 85 && choice < 89)
    tolerate(rc1000_irq_wait(devices[pick(2)], pick(50) * RC1000_US));
  if (choice >= 89 && choice < 93) map_buffer(&buffers[pick(BUFFERS)]);
  if (choice >= 93 && choice < 95)
    tolerate(rc1000_dma_sync_for_cpu(buffers[pick(BUFFERS)].mapping));
  if (choice >= 95 && choice < 99) enable_both();
  if (choice == 99) misuse_a_handle();
}

static void run_a_machine(unsigned seed) {
  static const char* const kPolicies[] = {"warn", "off", "fail"};
  char settings[256];
  snprintf(settings, sizeof settings,
           "seed=%u,check.all=%s,gpu.memory=64KiB,fpga.configuration_time=10us,simulation.fidelity="
           "%s,host.bounce_buffers=%s",
           seed, kPolicies[seed % 3], seed % 4 == 0 ? "pin" : "cycle",
           seed % 5 == 0 ? "true" : "false");
  state = seed;
  rc1000_machine* machine = NULL;
  void* memory = NULL;
  uint64_t address = 0;
  require_ok(rc1000_open(settings, &machine));
  require_ok(rc1000_get_node(machine, 0, &node));
  for (unsigned i = 0; i < 2; ++i)
    require_ok(rc1000_find_device(node, RC1000_ANY_ID, RC1000_ANY_ID, i, &devices[i]));
  require_ok(rc1000_map_bar(devices[0], RC1000_CARD_BAR_PLX, &bars[PLX]));
  require_ok(rc1000_map_bar(devices[0], RC1000_CARD_BAR_SRAM, &bars[SRAM]));
  require_ok(rc1000_map_bar(devices[0], RC1000_CARD_BAR_BOARD, &bars[BOARD]));
  require_ok(rc1000_map_bar(devices[1], RC1000_GPU_BAR_REGISTERS, &bars[GPU]));
  require_ok(rc1000_load_design(devices[0], NULL));
  require_ok(rc1000_dma_alloc(devices[0], SHARED_BYTES, &memory, &address));
  shared = memory;
  shared_address = (uint32_t)address;
  for (unsigned i = 0; i < BUFFERS; ++i) map_buffer(&buffers[i]);

  enable_both();
  for (unsigned i = 0; i < STEPS; ++i) step();
  rc1000_dump();
  for (unsigned i = 0; i < BUFFERS; ++i) unmap_buffer(&buffers[i]);
  tolerate(rc1000_close(machine));
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const unsigned first = (unsigned)strtoul(argv[1], NULL, 10);
  const unsigned machines = (unsigned)strtoul(argv[2], NULL, 10);
  for (unsigned seed = first; seed < first + machines; ++seed) run_a_machine(seed);
  printf("%u machines; DMA wrote to %lu buffers\n", machines, changed_buffers);
  return changed_buffers > 0 ? 0 : 1;
}
