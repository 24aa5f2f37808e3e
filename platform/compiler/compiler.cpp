#include "platform/compiler/compiler.h"

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <regex>
#include <sstream>

#include "base/error.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

namespace rc1000::platform {
namespace {

constexpr const char* kPrelude =
#include "prelude.cl.inc"
    ;
constexpr unsigned kNewestClang = 21;
constexpr unsigned kOldestClang = 15;

struct ToolOutput {
  std::string output;
  std::string errors;
};

std::string path_of(const Descriptor& file) {
  return fmt::format("/proc/self/fd/{}", file.number());
}

Descriptor file_with(std::string_view text) {
  Descriptor file = memory_file();
  if (!file.write(text, 0)) throw run_failed("there is no memory for the compiler's input");
  return file;
}

// The exit status is not used, because it is lost if the user's program ignores SIGCHLD.
ToolOutput run_clang(std::vector<std::string> command, std::string_view input) {
  const Descriptor source = file_with(input);
  const Descriptor prelude = file_with(kPrelude);
  const Descriptor output = memory_file();
  const Descriptor errors = memory_file();
  command.insert(command.begin() + 1, {"-include", path_of(prelude)});
  Process(std::move(command),
          {source.number(), output.number(), errors.number(), {prelude.number()}})
      .wait();
  return {read_file(path_of(output)), read_file(path_of(errors))};
}

struct Toolchain {
  std::string clang;
  std::string library;
  std::string version;  // as in "clang 19.1.7"
};

std::vector<std::string> base_command(const std::string& clang) {
  std::string extensions = "-cl-ext=-all";
  for (const std::string_view name : split_list(kOpenClExtensions, " "))
    extensions += fmt::format(",+{}", name);
  return {clang,
          "-x",
          "cl",
          "-cl-std=CL1.2",
          "-target",
          "nvptx--nvcl",
          "-march=sm_20",
          "-nogpulib",
          "-Xclang",
          extensions,
          "-D__OPENCL_VERSION__=120",
          "-fno-crash-diagnostics",
          "-Wno-linker-warnings",
          "-S",
          "-o",
          "-",
          "-"};
}

std::vector<std::string> ptx_command(const Toolchain& tools) {
  std::vector<std::string> command = base_command(tools.clang);
  command.insert(
      command.end(),
      {"-O3", "-ffp-contract=fast", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", tools.library,
       "-mllvm", "-inline-threshold=1000000", "-gline-directives-only", "-fdebug-compilation-dir=.",
       // Kernels cast pointers freely, and an endless loop must be reported, not removed.
       "-fno-strict-aliasing", "-fno-finite-loops"});
  return command;
}

// A clang can read the bitcode of its own version and of earlier ones, so the newest is taken.
Toolchain find_toolchain() {
  Toolchain tools;
  const char* chosen = std::getenv("RC1000_CLANG");
  std::vector<std::string> names;
  for (unsigned version = kNewestClang; version >= kOldestClang; --version)
    names.push_back(fmt::format("clang-{}", version));
  names.emplace_back("clang");
  if (chosen != nullptr && *chosen != '\0') names = {chosen};
  if (const auto found = std::ranges::find_if(names, is_on_path); found != names.end())
    tools.clang = *found;

  const char* library = std::getenv("RC1000_LIBCLC");
  for (const char* folder : {"/usr/lib/clc", "/usr/lib64/clc", "/usr/share/clc"}) {
    const std::string file =
        library != nullptr ? library : std::string(folder) + "/nvptx--nvidiacl.bc";
    if (access(file.c_str(), R_OK) == 0) tools.library = file;
  }
  if (!tools.clang.empty() && !tools.library.empty())
    tools.version =
        fmt::format("clang {}", trimmed(run_clang({tools.clang, "-dumpversion"}, "").output));
  return tools;
}

const Toolchain& toolchain() {
  static const auto& kTools = *new Toolchain(find_toolchain());
  return kTools;
}

// Each `define` of LLVM's assembly names its metadata, as in `!kernel_arg_name !7`, and a later
// line defines it, as in `!7 = !{!"in", !"out"}`.
std::map<std::string, ptx::KernelNote> kernel_notes(const std::string& assembly) {
  const std::vector<std::string> lines = split_lines(assembly);
  const auto items_of = [&lines](const std::string& definition, const char* key, const char* item) {
    std::vector<std::string> items;
    const std::size_t at = definition.find(fmt::format(" !{} !", key));
    if (at == std::string::npos) return items;
    const std::string start =
        fmt::format("!{} = ", std::stoul(definition.substr(definition.find('!', at + 2) + 1)));
    const auto line = std::ranges::find_if(
        lines, [&](const std::string& each) { return each.starts_with(start); });
    const std::regex pattern(item);
    for (std::sregex_iterator match(line->begin(), line->end(), pattern), end; match != end;
         ++match)
      items.push_back((*match)[1]);
    return items;
  };
  std::map<std::string, ptx::KernelNote> notes;
  for (const std::string& line : lines) {
    if (!line.starts_with("define ") || line.find(" !kernel_arg_type ") == std::string::npos)
      continue;
    const std::size_t name = line.find('@') + 1;
    ptx::KernelNote& note = notes[line.substr(name, line.find('(', name) - name)];
    constexpr const char* kString = "!\"([^\"]*)\"";
    const auto names = items_of(line, "kernel_arg_name", kString);
    const auto types = items_of(line, "kernel_arg_type", kString);
    const auto qualifiers = items_of(line, "kernel_arg_type_qual", kString);
    for (std::size_t i = 0; i < names.size(); ++i)
      note.arguments.push_back({names[i], types.at(i), qualifiers.at(i)});
    const auto sizes = items_of(line, "reqd_work_group_size", "i32 (\\d+)");
    for (std::size_t i = 0; i < sizes.size(); ++i)
      note.required_group_size.at(i) = std::stoul(sizes[i]);
  }
  return notes;
}

std::vector<std::string> with_options(std::vector<std::string> command,
                                      const std::vector<std::string>& options) {
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

// Splits at spaces, except between double quotes.
std::vector<std::string> option_words(const std::string& options) {
  std::vector<std::string> words;
  bool is_quoted = false;
  bool is_in_word = false;
  for (std::size_t i = 0; i < options.size(); ++i) {
    const bool is_space = !is_quoted && std::isspace(static_cast<unsigned char>(options[i])) != 0;
    if (!is_space && !is_in_word) words.emplace_back();
    is_in_word = !is_space;
    if (options[i] == '"') {
      is_quoted = !is_quoted;
    } else if (!is_space) {
      words.back() += options.compare(i, 2, "\\\"") == 0 ? options[++i] : options[i];
    }
  }
  return words;
}

}  // namespace

bool has_compiler() {
  return !toolchain().version.empty();
}

std::string compiler_version() {
  return has_compiler() ? toolchain().version : "no compiler";
}

std::vector<std::string> clang_options(const std::string& options) {
  const std::regex passed(
      "-w|-Werror|-cl-std=CL1\\.[012]|-cl-(single-precision-constant|fp32-correctly-rounded-divide-"
      "sqrt|mad-enable|"
      "no-signed-zeros|finite-math-only|kernel-arg-info)");
  // These only permit or forbid optimisations. NVIDIA's own options start with -cl-nv-.
  const std::regex ignored(
      "-g|-cl-(opt-disable|denorms-are-zero|strict-aliasing|unsafe-math-optimizations|nv-.*)");
  const std::vector<std::string> words = option_words(options);
  std::vector<std::string> converted;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if ((word == "-D" || word == "-I") && i + 1 < words.size()) {
      converted.push_back(word + words[++i]);
    } else if ((word.size() > 2 && (word.starts_with("-D") || word.starts_with("-I"))) ||
               std::regex_match(word, passed)) {
      converted.push_back(word);
    } else if (word == "-cl-fast-relaxed-math") {
      converted.insert(converted.end(), {"-cl-finite-math-only", "-D__FAST_RELAXED_MATH__=1"});
    } else if (!std::regex_match(word, ignored)) {
      throw bad_input("{} is not a build option of OpenCL 1.2", word);
    }
  }
  // The built-in functions and the prelude are those of version 1.2, which accepts earlier
  // programs.
  std::erase_if(converted, [](const std::string& word) { return word.starts_with("-cl-std="); });
  return converted;
}

Compilation compile_opencl(const OpenClSource& source) {
  const Toolchain& tools = toolchain();
  if (!has_compiler()) {
    throw Error(
        RC1000_E_UNSUPPORTED,
        "an OpenCL kernel needs clang and libclc, and {} was not found; install the packages "
        "clang-19 and libclc-19, or another matching pair",
        tools.clang.empty() ? "clang" : "libclc");
  }
  if (source.text.size() > kMaxSourceBytes)
    return {.log = fmt::format("{}: error: a program has at most {} bytes\n", source.name,
                               kMaxSourceBytes)};
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const std::string text =
      source.text.substr(source.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  std::ostringstream input;
  input << "#line 1 " << std::quoted(source.name) << '\n' << text << '\n';

  const ToolOutput compiled =
      run_clang(with_options(ptx_command(tools), source.options), input.str());
  if (compiled.output.empty() || compiled.errors.find("error:") != std::string::npos)
    return {.log = compiled.errors.empty() ? tools.clang + " has failed\n" : compiled.errors};
  const ToolOutput described =
      run_clang(with_options(with_options(base_command(tools.clang), source.options),
                             {"-O0", "-emit-llvm", "-cl-kernel-arg-info"}),
                input.str());
  const ptx::Annotations annotations{
      tools.version, kernel_notes(described.output), {{source.name, split_lines(text)}}};
  return {annotations.as_comment() + compiled.output, compiled.errors};
}

std::shared_ptr<simt::Program> build_opencl(const OpenClSource& source) {
  const Compilation compiled = compile_opencl(source);
  if (compiled.ptx.empty())
    throw bad_input("{} does not compile:\n{}", source.name, trimmed(compiled.log));
  return std::make_shared<simt::Program>(compiled.ptx);
}

}  // namespace rc1000::platform
