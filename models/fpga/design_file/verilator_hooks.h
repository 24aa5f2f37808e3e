// Included before anything else wherever Verilator's runtime or a model is compiled. It replaces
// the runtime's functions that print or end the process with those of verilator_hooks.cpp.
#pragma once

#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_PRINTF rc1000_rtl_printf

int rc1000_rtl_printf(const char* format, ...) __attribute__((format(printf, 1, 2)));
