# The baselines of `./dev bench`, Verilated and compiled with the same options as the design.

add_executable(bench_bare_loop bare_loop.cpp)
rc1000_own_code(bench_bare_loop sw/bench)
target_link_libraries(bench_bare_loop PRIVATE rc1000_design_aes_models OpenSSL::Crypto)

block()
  set(name aes)
  set(arg_TOP aes_datapath)
  set(arg_CIPHER AES)
  set(arg_KEY_BITS 128 192 256)
  set(arg_RATED_CLOCK_HZ 71800000)
  set(options --sc)
  if(verilator_VERSION VERSION_GREATER_EQUAL 5.032 AND verilator_VERSION VERSION_LESS 5.042)
    # These versions would assign to single words of the wide sc_bv ports, which does not compile.
    list(APPEND options -fno-func-opt-split-cat)
  endif()
  _rc1000_verilate(bench_conventional out ${options})
  add_library(bench_conventional_model STATIC "${out}/Vshell.fast.cpp" "${out}/Vshell.slow.cpp")
  target_include_directories(bench_conventional_model SYSTEM PUBLIC "${out}")
endblock()
target_link_libraries(bench_conventional_model PUBLIC rc1000_design_runtime PkgConfig::SYSTEMC)

add_executable(bench_conventional conventional.cpp)
rc1000_own_code(bench_conventional sw/bench)
target_link_libraries(bench_conventional PRIVATE bench_conventional_model OpenSSL::Crypto)

get_target_property(uses_lto rc1000_design_aes INTERPROCEDURAL_OPTIMIZATION)
if(uses_lto)
  set_target_properties(bench_bare_loop bench_conventional bench_conventional_model PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION ON)
endif()

add_executable(bench_bare_waveform bare_waveform.cpp)
rc1000_own_code(bench_bare_waveform sw/bench)
add_library(bench_traced_aes STATIC)
set(rtl "${PROJECT_SOURCE_DIR}/rtl")
verilate(bench_traced_aes SOURCES "${rtl}/aes/aes_datapath.sv" PREFIX Vtraced TRACE_FST
  INCLUDE_DIRS "${rtl}/aes" "${rtl}/common" OPT_FAST -O2 OPT_GLOBAL -O2
  VERILATOR_ARGS -O3 --x-assign fast --x-initial unique --assert)
set_target_properties(bench_traced_aes PROPERTIES SYSTEM ON)
target_compile_options(bench_traced_aes PRIVATE -w)
target_link_libraries(bench_bare_waveform PRIVATE bench_traced_aes OpenSSL::Crypto ZLIB::ZLIB
  PkgConfig::LZ4)

# The core of the bus benchmark alone, with the options of a design and no bridges.
add_executable(bench_axi_bare_loop axi_bare_loop.cpp)
rc1000_own_code(bench_axi_bare_loop)
add_library(bench_axi_copy STATIC)
verilate(bench_axi_copy SOURCES axi_copy.v PREFIX Vaxi_copy OPT_FAST -O2
  VERILATOR_ARGS -O3 --x-assign fast --x-initial unique)
set_target_properties(bench_axi_copy PROPERTIES SYSTEM ON)
target_compile_options(bench_axi_copy PRIVATE -w)
target_link_libraries(bench_axi_bare_loop PRIVATE bench_axi_copy)

add_executable(bench_axi_host axi_host.c)
rc1000_own_code(bench_axi_host)
target_link_libraries(bench_axi_host PRIVATE rc1000::rc1000)

add_executable(bench_register_access register_access.c)
rc1000_headers(sw/examples)
rc1000_own_code(bench_register_access sw/examples)
target_link_libraries(bench_register_access PRIVATE rc1000::rc1000)

add_executable(bench_opencl_kernels opencl_kernels.cpp)
rc1000_own_code(bench_opencl_kernels sw/bench)
target_link_libraries(bench_opencl_kernels PRIVATE rc1000_models_gpu)

add_executable(bench_aes_rate aes_rate.c)
rc1000_own_code(bench_aes_rate)
target_link_libraries(bench_aes_rate PRIVATE OpenCL::OpenCL)

add_custom_target(rc1000_benchmarks)
add_dependencies(rc1000_benchmarks
  bench_bare_loop bench_conventional bench_register_access bench_opencl_kernels
  bench_bare_waveform bench_axi_bare_loop bench_axi_host bench_aes_rate ring_test)
