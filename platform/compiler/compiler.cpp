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
#include "platform/compiler/corrections.h"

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
ToolOutput run_clang(std::vector<std::string> command, std::string_view input,
                     std::vector<int> inherited = {}) {
  const Descriptor source = file_with(input);
  const Descriptor output = memory_file();
  const Descriptor errors = memory_file();
  Process(std::move(command),
          {source.number(), output.number(), errors.number(), std::move(inherited)})
      .wait();
  return {read_file(path_of(output)), read_file(path_of(errors))};
}

struct Toolchain {
  std::string clang;
  std::string library;
  std::string version;  // as in "clang 19.1.7"
};

std::vector<std::string> clang_command(const Toolchain& tools,
                                       const std::vector<std::string>& options) {
  std::vector<std::string> command{tools.clang, "-target", "nvptx--nvcl",           "-march=sm_20",
                                   "-O3",       "-S",      "-fno-crash-diagnostics"};
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), {"-o", "-", "-"});
  return command;
}

// Compiles OpenCL C to LLVM's assembly, with the built-in functions inlined.
ToolOutput run_front_end(const Toolchain& tools, std::vector<std::string> options,
                         std::string_view source) {
  std::string extensions = "-cl-ext=-all";
  for (const std::string_view name : split_list(kOpenClExtensions, " "))
    extensions += fmt::format(",+{}", name);
  const Descriptor prelude = file_with(kPrelude);
  options.insert(
      options.begin(),
      {"-x", "cl", "-cl-std=CL1.2", "-nogpulib", "-emit-llvm", "-cl-kernel-arg-info", "-Xclang",
       extensions, "-D__OPENCL_VERSION__=120", "-include", path_of(prelude), "-Wno-linker-warnings",
       "-Xclang", "-mlink-builtin-bitcode", "-Xclang", tools.library, "-mllvm",
       "-inline-threshold=1000000", "-gline-directives-only", "-fdebug-compilation-dir=.",
       // Contraction in the back end would also change libclc's functions, and make them
       // inaccurate.
       "-Xclang", "-ffp-contract=fast-honor-pragmas",
       // Kernels cast pointers freely, and an endless loop must be reported, not removed.
       "-fno-strict-aliasing", "-fno-finite-loops"});
  return run_clang(clang_command(tools, options), source, {prelude.number()});
}

ToolOutput run_back_end(const Toolchain& tools, const std::string& assembly) {
  return run_clang(clang_command(tools, {"-x", "ir", "-w", "-Xclang", "-disable-llvm-passes"}),
                   assembly);
}

bool has_failed(const ToolOutput& step) {
  return step.output.empty();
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

  const ToolOutput front = run_front_end(tools, source.options, input.str());
  const ToolOutput back =
      has_failed(front) ? ToolOutput{} : run_back_end(tools, with_padded_vectors(front.output));
  const std::string log = front.errors + back.errors;
  if (has_failed(back)) return {.log = log.empty() ? tools.clang + " has failed\n" : log};
  const ptx::Annotations annotations{
      tools.version, kernel_notes(front.output), {{source.name, split_lines(text)}}};
  return {annotations.as_comment() + with_masked_rotations(back.output), log};
}

std::shared_ptr<simt::Program> build_opencl(const OpenClSource& source) {
  const Compilation compiled = compile_opencl(source);
  if (compiled.ptx.empty())
    throw bad_input("{} does not compile:\n{}", source.name, trimmed(compiled.log));
  return std::make_shared<simt::Program>(compiled.ptx);
}

}  // namespace rc1000::platform
