rc1000_library(models/tlm USES traces/recorder LIBRARIES PkgConfig::SYSTEMC PRIVATE OpenSSL::Crypto)
rc1000_library(models/pci USES models/tlm)
rc1000_library(models/host USES models/pci)
rc1000_library(models/network USES models/tlm)

rc1000_library(models/fpga/logic USES models/tlm models/fpga/design_file)
rc1000_library(models/fpga/buses USES models/tlm PRIVATE nlohmann_json::nlohmann_json)
rc1000_library(models/fpga/probes USES models/fpga/logic models/fpga/buses)
rc1000_library(models/fpga/shell USES models/fpga/probes)
rc1000_library(models/fpga/pins USES models/fpga/probes)
rc1000_library(models/fpga USES models/fpga/shell models/fpga/pins)
rc1000_library(models/board USES models/pci models/fpga)

rc1000_library(models/gpu/ptx USES base PRIVATE nlohmann_json::nlohmann_json)
rc1000_library(models/gpu/simt USES models/gpu/ptx PRIVATE Threads::Threads)
rc1000_library(models/gpu/fermi USES models/gpu/simt PRIVATE nlohmann_json::nlohmann_json)
# A kernel's integers wrap, and its results and times must not depend on the host's FMA instruction.
target_compile_options(rc1000_models_gpu_simt PRIVATE -fwrapv -ffp-contract=off -fno-math-errno
  $<$<CONFIG:Release>:-O3>)
target_compile_options(rc1000_models_gpu_fermi PRIVATE -ffp-contract=off)
rc1000_library(models/gpu USES models/pci models/gpu/fermi PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_definitions(rc1000_models_gpu PRIVATE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120)
rc1000_embed(rc1000_models_gpu gpu/aes_ctr.cl)
