// Programs. A binary is PTX, and linking concatenates binaries.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "base/at_exit.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "platform/compiler/compiler.h"
#include "sw/opencl/objects.h"

namespace rc1000::opencl {
namespace {

using BuildCallback = void (*)(cl_program, void*);

std::shared_ptr<_cl_program> new_program(cl_context context) {
  auto program = _cl_program::create();
  program->context = _cl_context::checked(context);
  return program;
}

cl_program create_with_source(cl_context context, cl_uint count, const char** strings,
                              const size_t* lengths) {
  static unsigned programs = 0;
  const auto program = new_program(context);
  require(count > 0 && strings != nullptr, CL_INVALID_VALUE);
  std::string& source = program->source.emplace();
  for (cl_uint i = 0; i < count; ++i) {
    require(strings[i] != nullptr, CL_INVALID_VALUE);
    source.append(
        strings[i],
        strnlen(strings[i], lengths != nullptr && lengths[i] != 0 ? lengths[i] : SIZE_MAX / 2));
  }
  program->name = fmt::format("program{}.cl", ++programs);
  return program->give_to_program();
}

cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                              const size_t* lengths, const unsigned char** binaries,
                              cl_int* status) {
  const auto program = new_program(context);
  require(count > 0 && lengths != nullptr && binaries != nullptr && *binaries != nullptr &&
              *lengths > 0,
          CL_INVALID_VALUE);
  check_devices(count, devices);
  const auto* text = reinterpret_cast<const char*>(*binaries);
  program->ptx.assign(text, strnlen(text, *lengths));
  program->binary_type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  const cl_int validity =
      program->ptx.find(".version") != std::string::npos ? CL_SUCCESS : CL_INVALID_BINARY;
  if (status != nullptr) std::fill_n(status, count, validity);
  require(validity == CL_SUCCESS, validity);
  return program->give_to_program();
}

// Checks the arguments that building, compiling and linking share, and starts a new log.
void begin_build(_cl_program& program, cl_uint count, const cl_device_id* devices,
                 const char* options, BuildCallback callback, void* data) {
  check_devices(count, devices);
  require(callback != nullptr || data == nullptr, CL_INVALID_VALUE);
  require(program.built.use_count() <= 1, CL_INVALID_OPERATION);  // it has kernels
  program.built.reset();
  program.module.reset();
  program.options = options != nullptr ? options : "";
  program.log.clear();
  program.status = CL_BUILD_ERROR;
  if (callback == nullptr) return;
  after_call([callback, data, handle = program.give_to_program()] {
    callback(handle, data);
    Entry<_cl_program::release>::call(handle);
  });
}

// Runs one step of a build. Its Error goes to the log, and the call returns `code`.
template <typename Step>
void log_failure(_cl_program& program, cl_int code, Step step) try {
  step();
} catch (const Error& error) {
  program.log += fmt::format("{}\n", error.what());
  if (code == CL_COMPILER_NOT_AVAILABLE) print_error(error.what());
  throw Rejection{code};
}

void compile(_cl_program& program, std::vector<std::string> options, cl_int bad_options,
             cl_int failure) {
  log_failure(program, bad_options, [&] {
    std::ranges::move(platform::clang_options(program.options), std::back_inserter(options));
  });
  log_failure(program, CL_COMPILER_NOT_AVAILABLE, [&] {
    platform::Compilation compiled =
        platform::compile_opencl({program.name, *program.source, options});
    program.ptx = std::move(compiled.ptx);
    program.log = std::move(compiled.log);
  });
  program.binary_type =
      program.ptx.empty() ? CL_PROGRAM_BINARY_TYPE_NONE : CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  require(!program.ptx.empty(), failure);
}

void make_executable(_cl_program& program, cl_int failure) {
  log_failure(program, failure,
              [&] { program.built = std::make_shared<simt::Program>(program.ptx); });
  program.binary_type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

void build_program(cl_program handle, cl_uint count, const cl_device_id* devices,
                   const char* options, BuildCallback callback, void* data) {
  const auto program = _cl_program::checked(handle);
  begin_build(*program, count, devices, options, callback, data);
  if (program->source) compile(*program, {}, CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE);
  make_executable(*program, CL_BUILD_PROGRAM_FAILURE);
  program->status = CL_BUILD_SUCCESS;
}

void compile_program(cl_program handle, cl_uint count, const cl_device_id* devices,
                     const char* options, cl_uint header_count, const cl_program* headers,
                     const char** names, BuildCallback callback, void* data) {
  namespace fs = std::filesystem;
  const auto program = _cl_program::checked(handle);
  require(program->source.has_value(), CL_INVALID_OPERATION);
  require(header_count == 0 || (headers != nullptr && names != nullptr), CL_INVALID_VALUE);
  begin_build(*program, count, devices, options, callback, data);

  std::string folder = temporary_folder() + "/rc1000-headers-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr)
    throw run_failed("{} cannot be created: {}", folder, std::strerror(errno));
  const AtExit remove([&folder] {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  });
  for (cl_uint i = header_count; i-- > 0;) {  // the first header of a name takes precedence
    const fs::path name = fs::path(names[i]).lexically_normal();
    require(name.has_filename() && name.is_relative() && *name.begin() != "..", CL_INVALID_VALUE);
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << _cl_program::checked(headers[i])->source.value_or("");
  }
  compile(*program, {"-I" + folder}, CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE);
  program->status = CL_BUILD_SUCCESS;
}

// A program is returned even if linking fails, so that its log can be read.
cl_program link_program(cl_context context, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint input_count, const cl_program* inputs,
                        BuildCallback callback, void* data, cl_int* code) {
  cl_program linked = nullptr;
  const cl_int status = run_call([&] {
    const auto program = new_program(context);
    require(input_count > 0 && inputs != nullptr, CL_INVALID_VALUE);
    for (cl_program input : std::span(inputs, input_count)) {
      require(!_cl_program::checked(input)->ptx.empty(), CL_INVALID_OPERATION);
      program->ptx += input->ptx + "\n";
    }
    begin_build(*program, count, devices, options, callback, data);
    const bool is_library =
        std::ranges::count(split_list(program->options, " "), "-create-library") > 0;
    for (const std::string_view word : split_list(program->options, " "))
      require(
          word.starts_with("-cl-") || word == "-create-library" || word == "-enable-link-options",
          CL_INVALID_LINKER_OPTIONS);
    linked = program->give_to_program();
    program->binary_type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
    if (!is_library) make_executable(*program, CL_LINK_PROGRAM_FAILURE);
    program->status = CL_BUILD_SUCCESS;
  });
  if (code != nullptr) *code = status;
  return linked;
}

// The program gives an array with one pointer, to the place for the binary.
void answer_with_binary(const _cl_program& program, const Query& query) {
  require(query.value == nullptr || query.room >= sizeof(char*), CL_INVALID_VALUE);
  if (query.needed != nullptr) *query.needed = sizeof(char*);
  char* place = query.value != nullptr ? *static_cast<char**>(query.value) : nullptr;
  if (place != nullptr) std::ranges::copy(program.ptx, place);
}

void get_program_info(cl_program handle, cl_program_info name, size_t room, void* value,
                      size_t* needed) {
  const auto program = _cl_program::checked(handle);
  const Query query{room, value, needed};
  if (name == CL_PROGRAM_REFERENCE_COUNT) return query.is<cl_uint>(program->references());
  if (name == CL_PROGRAM_CONTEXT) return query.is<cl_context>(program->context.get());
  if (name == CL_PROGRAM_NUM_DEVICES) return query.is<cl_uint>(1);
  if (name == CL_PROGRAM_DEVICES) return query.is<cl_device_id>(the_device());
  if (name == CL_PROGRAM_SOURCE) return query.text(program->source.value_or(""));
  if (name == CL_PROGRAM_BINARY_SIZES) return query.is<size_t>(program->ptx.size());
  if (name == CL_PROGRAM_BINARIES) return answer_with_binary(*program, query);
  require(name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES, CL_INVALID_VALUE);
  require(program->built != nullptr, CL_INVALID_PROGRAM_EXECUTABLE);
  if (name == CL_PROGRAM_NUM_KERNELS) return query.is<size_t>(program->built->kernels.size());
  std::string names;
  for (const simt::Kernel& kernel : program->built->kernels)
    names += (names.empty() ? "" : ";") + kernel.name;
  query.text(names);
}

void get_build_info(cl_program handle, cl_device_id device, cl_program_build_info name, size_t room,
                    void* value, size_t* needed) {
  const auto program = _cl_program::checked(handle);
  check_devices(1, &device);
  const Query query{room, value, needed};
  if (name == CL_PROGRAM_BUILD_STATUS) return query.is<cl_build_status>(program->status);
  if (name == CL_PROGRAM_BUILD_OPTIONS) return query.text(program->options);
  if (name == CL_PROGRAM_BUILD_LOG) return query.text(program->log);
  require(name == CL_PROGRAM_BINARY_TYPE, CL_INVALID_VALUE);
  query.is<cl_program_binary_type>(program->binary_type);
}

}  // namespace

void add_program_calls(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = Entry<create_with_source>::call;
  table.clCreateProgramWithBinary = Entry<create_with_binary>::call;
  table.clRetainProgram = Entry<_cl_program::retain>::call;
  table.clReleaseProgram = Entry<_cl_program::release>::call;
  table.clBuildProgram = Entry<build_program>::call;
  table.clCompileProgram = Entry<compile_program>::call;
  table.clLinkProgram = link_program;
  table.clGetProgramInfo = Entry<get_program_info>::call;
  table.clGetProgramBuildInfo = Entry<get_build_info>::call;
}

}  // namespace rc1000::opencl
