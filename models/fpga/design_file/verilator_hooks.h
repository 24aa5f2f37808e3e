// Included before anything else wherever Verilator's runtime or a model is compiled. It takes over
// the runtime's printing and its ways of ending the process; verilator_hooks.cpp has the rest.
#pragma once

#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_PRINTF rc1000_rtl_printf

int rc1000_rtl_printf(const char* format, ...) __attribute__((format(printf, 1, 2)));
