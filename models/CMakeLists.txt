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

rc1000_library(models/gpu USES models/pci PRIVATE OpenCL::OpenCL)
target_compile_definitions(rc1000_models_gpu PRIVATE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120)
rc1000_embed(rc1000_models_gpu gpu/aes_ctr.cl)
