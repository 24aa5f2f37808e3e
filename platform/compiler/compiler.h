// Compiles OpenCL C to PTX, by running clang with libclc's built-in functions.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/gpu/simt/program.h"

namespace rc1000::platform {

inline constexpr std::size_t kMaxSourceBytes = 16 << 20;

// The extensions that a program can use, with spaces between them.
inline constexpr const char* kOpenClExtensions =
    "cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
    "cl_khr_local_int32_extended_atomics";

struct OpenClSource {
  std::string name;  // in messages and profiles
  std::string text;
  std::vector<std::string> options = {};  // clang's
};

struct Compilation {
  std::string ptx;  // empty if the source has errors
  std::string log;  // the errors and warnings
};

bool has_compiler();
// As in "clang 19.1.7", or "no compiler".
std::string compiler_version();

// Throws Error, which names the packages to install, if there is no compiler.
Compilation compile_opencl(const OpenClSource& source);

// Converts the options of clBuildProgram() to clang's. Throws Error for one that is not valid.
std::vector<std::string> clang_options(const std::string& options);

// Compiles the source and builds every kernel. Throws Error, with the compiler's messages.
std::shared_ptr<simt::Program> build_opencl(const OpenClSource& source);

}  // namespace rc1000::platform
