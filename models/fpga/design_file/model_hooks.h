// Included before a Verilated model's generated code, to replace some of the runtime functions that
// it calls.
#pragma once

#include <verilated.h>

#include <string>

#include "models/fpga/design_file/loop_limit.h"
#include "models/fpga/design_file/rtl_random.h"

namespace rc1000::design_file {

// $readmemh and $readmemb. The data file is read from the working directory if it is there, and
// otherwise from the copy embedded in the design file (the shared library with the Verilated RTL).
// Throws RtlStop if it is in neither.
void read_memory(bool hex, int bits, QData depth, int array_lsb, const std::string& name,
                 void* memory, QData start, QData end);

// A replica is a second instance of the RTL that lags behind the main one, to supply a waveform's
// pre-trigger history. It must not write files or run commands a second time.
inline bool is_replica() {
  return RtlContext::current != nullptr && RtlContext::current->environment.is_replica != 0;
}

inline IData open_file(const std::string& name, const std::string& mode) {
  return VL_FOPEN_NN(is_replica() && !mode.starts_with('r') ? "/dev/null" : name, mode);
}

inline IData open_channel(const std::string& name) {
  return VL_FOPEN_MCD_N(is_replica() ? "/dev/null" : name);
}

}  // namespace rc1000::design_file

#define VL_READMEM_N ::rc1000::design_file::read_memory
#define VL_FOPEN_NN ::rc1000::design_file::open_file
#define VL_FOPEN_MCD_N ::rc1000::design_file::open_channel

#define RC1000_UNLESS_REPLICA(call) \
  (::rc1000::design_file::is_replica() ? decltype(call)() : (call))
#define VL_WRITEMEM_N(...) RC1000_UNLESS_REPLICA(VL_WRITEMEM_N(__VA_ARGS__))
#define VL_SYSTEM_II(...) RC1000_UNLESS_REPLICA(VL_SYSTEM_II(__VA_ARGS__))
#define VL_SYSTEM_IN(...) RC1000_UNLESS_REPLICA(VL_SYSTEM_IN(__VA_ARGS__))
#define VL_SYSTEM_IQ(...) RC1000_UNLESS_REPLICA(VL_SYSTEM_IQ(__VA_ARGS__))
#define VL_SYSTEM_IW(...) RC1000_UNLESS_REPLICA(VL_SYSTEM_IW(__VA_ARGS__))
