/* The training run for the profile-guided compilation of the design aes. It encrypts some blocks
 * with the datapath alone, and again in the RTL shell, through the design ABI.
 *
 * Usage: training_run DESIGN.so */
#include <dlfcn.h>
#include <rc1000/design.h>
#include <rc1000/shell_protocol.h>
#include <stddef.h>
#include <stdio.h>

#define BLOCKS 2048U /* in each lane */
#define ALL_LANES ((1U << RC1000_MAX_LANES) - 1)
#define BATCH_EDGES 16U
#define BATCH_PS 1000000U

static void run_datapath(const rc1000_design* design, rc1000_instance* rtl) {
  rc1000_datapath_ports ports = {.reset = 1};
  design->clock_datapath(rtl, &ports, BATCH_EDGES, 0);
  ports = (rc1000_datapath_ports){.key_valid = 1, .counter_load = ALL_LANES};
  design->clock_datapath(rtl, &ports, 1, 0);
  ports = (rc1000_datapath_ports){.in_valid = ALL_LANES, .out_ready = ALL_LANES};
  for (unsigned done = 0; done < BLOCKS && design->error(rtl) == NULL; done += ports.out_given & 1U)
    design->clock_datapath(rtl, &ports, BATCH_EDGES, 0);
}

typedef struct board {
  const rc1000_design* design;
  rc1000_instance* rtl;
  rc1000_board_pins pins;
  uint64_t time_ps;
} board;

static void read_sram(void* context, const rc1000_sram_pins* pins) {
  (void)context;
  for (unsigned bank = 0; bank < RC1000_CARD_BANKS; ++bank) pins->rdata[bank] = pins->addr[bank];
}

static int commit_sram(void* context, const rc1000_sram_pins* pins, uint64_t time_ps) {
  (void)context;
  (void)pins;
  (void)time_ps;
  return 0;
}

/* Returns 0 if the RTL has failed. */
static int advance(board* self) {
  const rc1000_sram sram = {NULL, read_sram, commit_sram};
  self->time_ps = self->design->clock_board(self->rtl, &self->pins, &sram, self->time_ps,
                                            self->time_ps + BATCH_PS, 0);
  return self->design->error(self->rtl) == NULL;
}

/* Sends `value` as `bytes` bytes, the least significant first. */
static void send(board* self, unsigned value, unsigned bytes) {
  for (; bytes > 0; --bytes, value >>= 8) {
    self->pins.control_valid = 1;
    self->pins.control_data = (uint8_t)value;
    while (advance(self) && !self->pins.control_taken) continue;
    self->pins.control_valid = 0;
  }
}

static void run_in_shell(const rc1000_design* design, rc1000_instance* rtl) {
  board self = {design,
                rtl,
                {.mclk = {33000000, 0},
                 .vclk = {70000000, 0},
                 .reset = 1,
                 .bank_gnt = ALL_LANES,
                 .status_ready = 1},
                0};
  while (advance(&self) && self.time_ps < BATCH_PS) continue;
  self.pins.reset = 0;
  send(&self, RC1000_SHELL_LOAD_KEY, 1 + RC1000_KEY_BYTES(RC1000_KEY_128));
  for (unsigned lane = 0; lane < RC1000_MAX_LANES; ++lane) {
    send(&self, RC1000_SHELL_ARM + lane, 1 + RC1000_BLOCK_BYTES);
    send(&self, BLOCKS, RC1000_SHELL_COUNT_BYTES);
  }
  send(&self, RC1000_SHELL_START + ALL_LANES, 1);
  while (advance(&self) && !self.pins.status_given) continue;
}

static int train(const rc1000_design* design, void (*run)(const rc1000_design*, rc1000_instance*)) {
  const rc1000_environment environment = {0};
  rc1000_instance* rtl = design->create(&environment);
  if (rtl == NULL) return 1;
  run(design, rtl);
  const char* error = design->error(rtl);
  if (error != NULL) fprintf(stderr, "the training run has failed: %s\n", error);
  design->destroy(rtl);
  return error != NULL;
}

int main(int argc, char** argv) {
  void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  const rc1000_design* (*entry)(void) = NULL;
  if (library != NULL) *(void**)&entry = dlsym(library, RC1000_DESIGN_ENTRY);
  if (entry == NULL) {
    fprintf(stderr, "%s\n", argc == 2 ? dlerror() : "Usage: training_run DESIGN.so");
    return 2;
  }
  return train(entry(), run_datapath) || train(entry()->in_rtl_shell, run_in_shell);
}
