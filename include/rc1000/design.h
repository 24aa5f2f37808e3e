/* The design ABI: the interface between the simulator and a design file.
 *
 * A design file is a shared library that wraps a Verilated model. It exports one function,
 * rc1000_design_entry(). docs/designs.md describes the RTL's side of these calls.
 *
 * Within one RC1000_DESIGN_ABI, rc1000_clock and rc1000_jitter never change, and the other
 * structs only grow at their ends. rc1000_design grows whenever any struct does, so its `size`
 * identifies the revision that a file was built for: an older file loads, and a newer one is
 * rejected. No call throws, prints or ends the process. */
#ifndef RC1000_DESIGN_H
#define RC1000_DESIGN_H

#include <rc1000/card.h>
#include <rc1000/ciphers.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RC1000_DESIGN_ABI 1U
#define RC1000_MAX_LANES 4U

enum { RC1000_DESIGN_DATAPATH = 1, RC1000_DESIGN_BOARD = 2, RC1000_DESIGN_BUS = 3 };

/* ---- A datapath ---- */

/* Masks have bit n for lane n. Bytes are in stream order. */
typedef struct rc1000_datapath_ports {
  /* Inputs, constant during a call. Data is sampled only where its flag is set. */
  uint8_t reset; /* 1 holds rst_ni low */
  uint8_t key_valid;
  uint8_t key_size;
  uint8_t counter_load;
  uint8_t in_valid;
  uint8_t out_ready;
  uint8_t key[RC1000_MAX_KEY_BYTES];
  uint8_t counter[RC1000_MAX_LANES][RC1000_BLOCK_BYTES];
  uint8_t in_data[RC1000_MAX_LANES][RC1000_BLOCK_BYTES];
  uint64_t time_ps;   /* for $time: the time of the edge before the call */
  uint64_t period_ps; /* the time between edges */

  /* Outputs: the handshakes at the call's last edge, and the blocks that they delivered. */
  uint8_t key_taken;
  uint8_t in_taken;
  uint8_t out_given;
  uint8_t idle; /* idle_o after that edge */
  uint8_t out_data[RC1000_MAX_LANES][RC1000_BLOCK_BYTES];

  /* Outputs: the lanes that stalled during the call, and their counts of stalled edges. The
   * counts of other lanes are not valid. */
  uint8_t stalled;
  uint64_t starved[RC1000_MAX_LANES]; /* in_ready_o was high, and in_valid_i low */
  uint64_t blocked[RC1000_MAX_LANES]; /* out_valid_o was high, and out_ready_i low */
} rc1000_datapath_ports;

/* ---- A board design or a bus design. Masks have bit n for bank n. ---- */

/* Rises at origin_ps + n / hz for n = 1, 2, ..., rounded up to a picosecond, and falls midway
 * between two rises, rounded down. */
typedef struct rc1000_clock {
  uint64_t hz;
  uint64_t origin_ps;
} rc1000_clock;

/* Injected jitter between the two clocks. It has no state, so that it cannot depend on where one
 * call ends and the next begins. */
typedef struct rc1000_jitter {
  uint64_t probability; /* the probability, in units of 2^-32; 0 for none */
  uint64_t seed;
} rc1000_jitter;

/* An access to a bus design's register window (rtl/bridges/rc1000_window.sv). */
typedef struct rc1000_window_pins {
  uint8_t request; /* inverted for each access */
  uint8_t write;
  uint8_t bridge;
  uint8_t enables;
  uint32_t address;
  uint32_t wdata;
} rc1000_window_pins;

typedef struct rc1000_board_pins {
  /* Inputs, held for the whole of a call. In reset the design's outputs count as low. */
  rc1000_clock mclk;
  rc1000_clock vclk;
  /* Jitter delays a rise of vclk past a rise of mclk, if vclk is still high then. */
  rc1000_jitter jitter;
  uint8_t reset; /* 1 holds rst_ni low */
  uint8_t bank_gnt;
  uint8_t control_valid;
  uint8_t control_data;
  uint8_t status_ready;
  uint8_t gpo;

  /* Outputs: the transfers at the call's last edge, and the levels after it. */
  uint8_t control_taken;
  uint8_t status_given;
  uint8_t status_data;
  uint8_t bank_req;
  uint8_t gpi;
  uint8_t is_idle; /* idle_o has been high for some edges of both clocks, with these inputs */

  /* A bus design has these inputs in place of the ports and GPO, and finds is_idle by itself. */
  rc1000_window_pins window;
  uint8_t host_req;
  uint8_t sram_wait_states;
  uint16_t stall_probability; /* in units of 2^-16 */
  uint32_t stall_seed;

  /* A bus design's outputs. */
  uint8_t window_done; /* equals window.request once the access has ended */
  uint8_t irq;
  uint32_t window_rdata;
} rc1000_board_pins;

/* A rising edge of vclk at which a channel of a bus design has a transfer, or has changed. */
typedef struct rc1000_bus_sample {
  uint64_t time_ps;
  uint32_t channel; /* counted through all the buses in `interfaces` */
  uint8_t valid;
  uint8_t ready;
  const uint64_t* payload;
} rc1000_bus_sample;

/* The SRAM pins in one cycle of the memory clock. */
typedef struct rc1000_sram_pins {
  uint8_t en;
  uint8_t we;
  uint16_t be;                      /* four bits a bank */
  uint32_t addr[RC1000_CARD_BANKS]; /* of a word in the bank */
  const uint32_t* wdata;            /* a word for each bank */
  uint32_t* rdata;
} rc1000_sram_pins;

/* The board's side of those pins. It is called only in cycles with an access. */
typedef struct rc1000_sram {
  void* context;
  /* Drives rdata for the banks that are read: in mid-cycle, and again if the pins change. */
  void (*read)(void* context, const rc1000_sram_pins* pins);
  /* Called at the rising edge that completes the accesses. A nonzero result ends clock_board(). */
  int (*commit)(void* context, const rc1000_sram_pins* pins, uint64_t time_ps);
} rc1000_sram;

/* ---- Every kind ---- */

typedef struct rc1000_signal {
  uint32_t id;
  /* As for `declare`. A name with a dot in it is between a backslash and a space. */
  const char* path;
  uint32_t bits;
  uint8_t is_real; /* its 64 bits are a double */
  uint8_t has_range;
  int32_t left; /* as in [left:right] */
  int32_t right;
} rc1000_signal;

/* Receives the RTL's signals, for waveforms. Strings and words last only for the call. */
typedef struct rc1000_signal_sink {
  void* context;
  /* `path` is dotted, from the top module down. Signals that are one net share an `id`. */
  void (*declare)(void* context, uint32_t id, const char* path, uint32_t bits);
  /* Sets the time of the changes that follow. For a board design, `when` is in picoseconds. For
   * a datapath it is a cycle of the running call, counted from 0: the half before its rising
   * edge (`clock` 0), or the edge (`clock` 1). */
  void (*instant)(void* context, uint64_t when, uint32_t clock);
  /* `words` holds (bits + 31) / 32 words, the least significant first. */
  void (*change)(void* context, uint32_t id, const uint32_t* words);
  /* Unless it is null, this is called in place of `declare`, and for reals too. */
  void (*declare_signal)(void* context, const rc1000_signal* signal);
} rc1000_signal_sink;

enum { RC1000_COVER_STATEMENT = 1, RC1000_COVER_LINE = 2, RC1000_COVER_TOGGLE = 3 };

typedef struct rc1000_cover_point {
  int kind;
  uint32_t line;
  const char* file;
  const char* name; /* of a cover statement or a bit */
  uint64_t count;
} rc1000_cover_point;

/* The context of the RTL's system tasks. Each function may be null. */
typedef struct rc1000_environment {
  uint64_t seed; /* of $random and $urandom */
  void* context;
  void (*print)(void* context, const char* text); /* $display, $write, etc. */
  /* For a second copy of a running design: it writes no files, and $system runs nothing. */
  uint8_t is_replica;

  uint8_t random_initial; /* variables with no initial value start at values from `seed` */
  const char* plusargs;   /* separated by spaces, each with its +; may be null */
  void (*cover)(void* context, const rc1000_cover_point* point); /* called by `finish` */
  /* A nonzero result ends clock_board() after the next rising edge of mclk. */
  void* bus_context;
  int (*bus_event)(void* bus_context, const rc1000_bus_sample* sample);
} rc1000_environment;

typedef struct rc1000_instance rc1000_instance;

/* A flag of clock_datapath and clock_board: call eval() at every edge, even if idle_o is high. */
#define RC1000_CLOCK_NO_IDLE_SKIP 1U

typedef struct rc1000_design {
  uint32_t abi;  /* RC1000_DESIGN_ABI. The first field in every version. */
  uint32_t size; /* sizeof(rc1000_design) */
  const char* name;
  const char* description;
  uint32_t kind;
  uint32_t cipher; /* these three are a datapath's, alone or in the RTL shell; otherwise 0 */
  uint32_t lanes;
  uint32_t key_sizes;      /* a set, as in ciphers.h */
  uint64_t rated_clock_hz; /* of the core clock */

  /* A datapath inside the RTL shell, as a board design. Null for the other kinds. */
  const struct rc1000_design* in_rtl_shell;

  /* Null if memory ran out. The environment is copied. */
  rc1000_instance* (*create)(const rc1000_environment* environment);
  void (*destroy)(rc1000_instance* instance);

  /* Null until $fatal, $finish or a failed assertion. After that it returns the reason, and the
   * instance is stopped. */
  const char* (*error)(const rc1000_instance* instance);

  /* Declares every signal and gives its present value, then reports changes until it is called
   * with null. The sink is copied. */
  void (*watch)(rc1000_instance* instance, const rc1000_signal_sink* sink);

  /* Clocks a datapath; null for a board design. Runs `edges` rising edges, but stops after an
   * edge with a handshake. Edges at which the design is idle are skipped. Returns the number of
   * edges run, or 0 after an error. */
  uint64_t (*clock_datapath)(rc1000_instance* instance, rc1000_datapath_ports* ports,
                             uint64_t edges, uint32_t flags);

  /* Clocks a board design or a bus design. Runs the edges of both clocks after `from_ps`, up to and
   * including `until_ps`, and returns the time reached. It stops early at an error, and after a
   * rising edge of mclk at which a byte is transferred or an output of `pins` changes. An idle
   * design is not evaluated. */
  uint64_t (*clock_board)(rc1000_instance* instance, rc1000_board_pins* pins,
                          const rc1000_sram* sram, uint64_t from_ps, uint64_t until_ps,
                          uint32_t flags);

  /* The whole FPGA, preprocessed for synthesis: a datapath is in the RTL shell. The module
   * rc1000_fpga holds it as the instance u_top. Null or empty if it is not known. */
  const char* verilog;

  /* Runs the RTL's final blocks, which may set `error`, and stops the instance. */
  void (*finish)(rc1000_instance* instance);

  /* A bus design's buses and ports, as JSON; otherwise empty. Null in a file of release 0.1.0. */
  const char* interfaces;
  /* It has the user's C code, so each instance needs a copy of the file. */
  uint8_t has_dpi;

  /* Gives `to` the state of `from`, and returns its size in bytes. Both must be instances of this
   * design with no error, and `to` must not be watched. Null if the state cannot be copied. */
  uint64_t (*copy_state)(rc1000_instance* to, rc1000_instance* from);
} rc1000_design;

#define RC1000_DESIGN_ENTRY "rc1000_design_entry"
__attribute__((visibility("default"))) const rc1000_design* rc1000_design_entry(void);

#ifdef __cplusplus
}
#endif

#endif
