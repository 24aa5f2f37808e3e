// The ports between an rc1000_memory_port and rc1000_crossbar, in the memory clock domain. A
// module that contains a memory port ends its port list with them.
input  logic         mclk_i,
input  logic         memory_reset_i,
output logic [ 58:0] access_o,  // {valid, write, byte enables, word address, data}
input  logic         taken_i,
input  logic         step_i,    // the accesses on the SRAM's pins complete at this edge
input  logic [127:0] sram_rdata_i
