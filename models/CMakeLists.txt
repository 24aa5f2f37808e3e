add_library(rc1000_models STATIC
  base/openssl_ctr.cpp
  base/payload.cpp
  base/register_file.cpp
  base/register_rules.cpp
  board/bank_arbiter.cpp
  board/bank_probe.cpp
  board/board.cpp
  board/board_control.cpp
  board/chain_rules.cpp
  board/dma_engine.cpp
  board/dma_faults.cpp
  board/dma_probe.cpp
  board/dma_registers.cpp
  board/local_bus.cpp
  board/plx9080.cpp
  board/sram.cpp
  fpga/board_design.cpp
  fpga/board_design_probe.cpp
  fpga/core_domain.cpp
  fpga/datapath_probe.cpp
  fpga/design.cpp
  fpga/fast_engine.cpp
  fpga/findings.cpp
  fpga/fpga.cpp
  fpga/lane.cpp
  fpga/lane_probe.cpp
  fpga/lane_signals.cpp
  fpga/refusal_watch.cpp
  fpga/rehearsal.cpp
  fpga/rtl_output.cpp fpga/rtl_signals.cpp
  fpga/shell.cpp
  fpga/shell_commands.cpp
  fpga/sram_pins.cpp
  fpga/work_probe.cpp
  gpu/copy_engine.cpp
  gpu/gpu.cpp
  gpu/gpu_rules.cpp
  gpu/opencl_kernel.cpp
  host/bridge.cpp
  host/firmware.cpp
  host/memory.cpp
  network/interface.cpp
  network/link.cpp
  pci/arbiter.cpp
  pci/bus.cpp
  pci/bus_probe.cpp
  pci/express_link.cpp
  pci/function.cpp
  pci/interrupt_line.cpp
  pci/segment.cpp)
rc1000_own_code(rc1000_models models)
target_link_libraries(rc1000_models
  PUBLIC rc1000_traces PkgConfig::SYSTEMC
  PRIVATE OpenCL::OpenCL OpenSSL::Crypto ${CMAKE_DL_LIBS})
rc1000_compile_in_units(rc1000_models 18)

target_compile_definitions(rc1000_models PRIVATE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120)
rc1000_embed(rc1000_models gpu/aes_ctr.cl)
