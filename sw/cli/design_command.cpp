// `rc1000 design build`: compiles Verilog into a design file, a shared library with the Verilated
// RTL that the simulated FPGA can load.

#include <fmt/format.h>
#include <rc1000/card.h>

#include <algorithm>
#include <cctype>

#include "base/files.h"
#include "base/output.h"
#include "base/quoting.h"
#include "base/text.h"
#include "platform/machine/design_catalog.h"
#include "sw/cli/commands.h"
#include "sw/cli/console.h"
#include "sw/cli/option_values.h"
#include "sw/explore/design_build.h"

namespace rc1000::cli {
namespace {

namespace fs = std::filesystem;

bool is_identifier(std::string_view text) {
  return is_word(text) && std::isdigit(static_cast<unsigned char>(text[0])) == 0;
}

std::uint64_t parse_rated_clock(const std::string& typed) {
  const std::uint64_t rate =
      parse_option_quantity("--rated-clock", typed, platform::Dimension::kFrequency);
  if (rate >= RC1000_CARD_MIN_CLOCK_HZ) return rate;
  throw bad_input("--rated-clock \"{}\" is below the clock chip's least rate, 400kHz", typed);
}

// NAME=VALUE, with or without spaces around the sign.
std::string parse_assignment(const char* option, std::string_view text, bool needs_value) {
  const std::size_t sign = text.find('=');
  const std::string name(trimmed(text.substr(0, sign)));
  const std::string value(sign != std::string::npos ? trimmed(text.substr(sign + 1)) : "");
  if (!is_identifier(name) || (needs_value && value.empty()))
    throw bad_input("{} \"{}\" is not NAME=VALUE", option, text);
  if (value.find_first_of("\r\n") != std::string::npos)
    throw bad_input("{} \"{}\" has a line break", option, text);
  return fmt::format("{}={}", name, sign != std::string::npos ? value : "1");
}

constexpr const char* kDesignExamples = R"(Examples:
  rc1000 design build timer.v --top timer --out timer.so
  rc1000 design build blur.v --top blur --out blur.so
  rc1000 design build rot13.sv --top rot13 --parameter Lanes=2 --out rot13.so
  rc1000 design build --top aes_family -G Unrolling=5 -G Pipelining=2 --out mine.so
  rc1000 design build --top finalist_datapath --cipher serpent -G Lanes=4 --out four.so

The top module's ports say whether it is a board design, a datapath or a bus design. The three
sources are in share/rc1000/examples, and the other two tops are shipped. A design file is native
code: load only what you would run.)";

class DesignBuildCommand {
 public:
  explicit DesignBuildCommand(CLI::App& command) {
    command
        .add_option("SOURCE", sources_,
                    "Verilog, SystemVerilog and VHDL, C and C++ for DPI,\nVerilator's .vlt files, "
                    "and file lists (.f)")
        ->type_name("");
    add_option(command, "-f,--file-list", file_lists_, "FILE", "A file list, whatever its name");
    add_option(command, "--top", top_, "NAME", "The top module");
    add_option(command, "--out", out_, "FILE", "The design file");
    add_option(command, "-I,--include", includes_, "FOLDER", "Search here for included files too");
    add_option(command, "-D,--define", defines_, "NAME[=VALUE]", "Define a macro");
    add_option(command, "-G,--parameter", parameters_, "NAME=VALUE",
               "Set a parameter of the top module");
    command.add_flag("--shipped-rtl", uses_shipped_rtl_,
                     "Take modules that no source defines from the shipped RTL");
    add_option(
        command, "--cipher", cipher_, "NAME",
        "A datapath's: aes, mars, rc6, serpent or twofish;\nor none (default) to go unverified");
    add_option(command, "--key-bits", key_bits_, "LIST",
               "The keys that it takes (default: 128 for a cipher)");
    add_option(command, "--rated-clock", rated_clock_, "RATE",
               "The fastest core clock (default: 100MHz)");
    add_option(command, "--name", name_, "NAME", "What reports call it (default: from --out)");
    add_option(command, "--description", description_, "TEXT", "For `rc1000 designs`");
    command.add_flag("--lint", shows_lint_, "Show every lint warning in full");
    command.add_flag("--coverage", has_coverage_, "Count lines and toggles, for fpga.coverage");
    add_option(command, "--train", training_command_, "COMMAND",
               "Optimise with a profile from this shell command,\nwhich must load the design file "
               "$DESIGN");
    add_bus_options(command);
    command.footer(kDesignExamples);
  }

  Exit run() const {
    const explore::DesignRequest request = parse();
    const std::string& out = out_.value();
    Output output("--out", out);
    const explore::BuiltDesign built = explore::build_design(request, console());
    output.write(built.contents);
    output.finish();
    output.commit();
    if (std::error_code ignored; !fs::is_regular_file(out, ignored)) return Exit::kSuccess;

    const std::string path = platform::is_design_path(out) && out[0] != '-' ? out : "./" + out;
    const auto design = platform::open_design(path);
    const std::string word = printable(shell_word(path));
    if (design->kind == RC1000_DESIGN_BUS) {
      print_result(
          fmt::format("Built {}, a bus design. Load it with rc1000.Board or <rc1000/board.h>.\n{}",
                      word, built.connections));
    } else if (design->kind == RC1000_DESIGN_BOARD) {
      print_result(
          fmt::format("Built {}, a board design. Load it with rc1000_load_design().\n", word));
    } else {
      print_result(
          fmt::format("Built {0}, a datapath of {1} lane{2}. Try: rc1000 run --design {0}\n", word,
                      design->lanes, design->lanes == 1 ? "" : "s"));
    }
    return Exit::kSuccess;
  }

 private:
  void add_bus_options(CLI::App& command) {
    constexpr const char* kGroup = "A bus design, where the ports' names do not say";
    const auto add = [&](const char* name, std::vector<std::string>& values, const char* type,
                         const char* help) {
      add_option(command, name, values, type, help)->group(kGroup);
    };
    add("--clock", clocks_, "PORT", "An input for the core clock");
    add("--reset", resets_, "PORT=low|high", "A reset, and its active level");
    add("--irq", interrupts_, "PORT[=low]", "An output that interrupts the host");
    add("--bus", buses_, "KIND:PREFIX",
        "The ports of one bus. KIND is axis, axil, axi, wishbone,\nwishbone-pipelined or apb; or "
        "none for plain ports");
    add("--tie", ties_, "PORT=VALUE", "Hold an input at a number, or connect it to an output");
    add("--registers", register_maps_, "FILE", "A slave's register map, in SystemRDL");
    command.add_flag("--word-addresses", has_word_addresses_, "Addresses count words, not bytes")
        ->group(kGroup);
  }

  explore::DesignRequest parse() const {
    if (sources_.empty() && file_lists_.empty() && top_ != "aes_family" &&
        top_ != "finalist_datapath") {
      throw bad_input(
          "name at least one source file, or give --top aes_family or finalist_datapath");
    }
    if (training_command_ && trimmed(*training_command_).empty())
      throw bad_input("--train needs a command");
    if (!top_) throw bad_input("--top must name the top module");
    if (!out_ || out_ == "-") {
      throw bad_input("--out must name the design file to make");
    }
    if (!is_identifier(*top_)) {
      throw bad_input("--top \"{}\" is not the name of a module", *top_);
    }

    explore::DesignRequest request{.name = design_name(),
                                   .top = *top_,
                                   .description = description_.value_or(""),
                                   .design_file = *out_,
                                   .file_lists = {file_lists_.begin(), file_lists_.end()},
                                   .uses_shipped_rtl = uses_shipped_rtl_,
                                   .shows_lint = shows_lint_,
                                   .has_coverage = has_coverage_,
                                   .training_command = training_command_.value_or(""),
                                   .clocks = clocks_,
                                   .resets = resets_,
                                   .interrupts = interrupts_,
                                   .buses = buses_,
                                   .ties = ties_,
                                   .register_maps = {register_maps_.begin(), register_maps_.end()},
                                   .has_word_addresses = has_word_addresses_};
    for (const std::string& source : sources_) {
      if (is_same_file(source, *out_)) throw bad_input("--out names the source {}", source);
      request.sources.emplace_back(source);
    }
    for (const std::string& folder : includes_) {
      if (std::error_code ignored; !fs::is_directory(folder, ignored))
        throw bad_input("--include {} is not a folder", folder);
      request.include_folders.emplace_back(folder);
    }
    for (const std::string& text : defines_)
      request.defines.push_back(parse_assignment("--define", text, false));
    for (const std::string& text : parameters_)
      request.parameters.push_back(parse_assignment("--parameter", text, true));
    parse_cipher(request);
    if (rated_clock_) request.rated_clock_hz = parse_rated_clock(*rated_clock_);
    return request;
  }

  std::string design_name() const {
    const auto is_name = [](const std::string& name) {
      return name.size() <= 64 && is_word(name, "-");
    };
    if (name_ && !is_name(*name_)) {
      throw bad_input("--name \"{}\" must be 1 to 64 letters, digits, - and _", *name_);
    }
    const std::string stem = fs::path(out_.value_or("")).stem();
    return name_.value_or(is_name(stem) ? stem : top_.value_or(""));
  }

  void parse_cipher(explore::DesignRequest& request) const {
    std::vector<std::string> ciphers(fastaes::kCiphers.size());
    std::ranges::transform(fastaes::kCiphers, ciphers.begin(), &fastaes::Cipher::name);
    std::string cipher = lowered(trimmed(cipher_.value_or("none")));
    if (cipher == "rijndael") cipher = "aes";
    const std::size_t number = parse_choice("cipher", cipher, ciphers);
    if (cipher == "none" && top_ == "finalist_datapath") {
      throw bad_input("finalist_datapath needs a cipher, as in --cipher serpent");
    }
    if (cipher != "none" && cipher != "aes" && top_ == "aes_family") {
      throw bad_input("aes_family is AES; for {}, give --top finalist_datapath", cipher);
    }
    if (cipher_) request.cipher = number;
    if (!key_bits_) return;
    for (const std::string& bits : parse_list("--key-bits", *key_bits_)) {
      if (!key_bits_in(bits)) {
        throw bad_input("--key-bits is a comma list of 128, 192 and 256, not \"{}\"", *key_bits_);
      }
      if (bits != "128" && (top_ == "aes_family" || top_ == "ap_datapath")) {
        throw bad_input("{} takes only 128-bit keys", top_.value_or(""));
      }
      request.key_bits.push_back(std::stoul(bits));
    }
  }

  std::vector<std::string> sources_;
  std::vector<std::string> file_lists_;
  std::vector<std::string> includes_;
  std::vector<std::string> defines_;
  std::vector<std::string> parameters_;
  OptionalText top_;
  OptionalText out_;
  OptionalText cipher_;
  OptionalText key_bits_;
  OptionalText rated_clock_;
  OptionalText name_;
  OptionalText description_;
  OptionalText training_command_;
  bool uses_shipped_rtl_ = false;
  bool shows_lint_ = false;
  bool has_coverage_ = false;
  std::vector<std::string> clocks_;
  std::vector<std::string> resets_;
  std::vector<std::string> interrupts_;
  std::vector<std::string> buses_;
  std::vector<std::string> ties_;
  std::vector<std::string> register_maps_;
  bool has_word_addresses_ = false;
};

const Registration kDesignCommands(70, [](Commands& commands) {
  CLI::App& design = commands.add_group("design", "Make a design for the FPGA");
  design.footer(kDesignExamples);
  commands.add_to<DesignBuildCommand>(design, "build", "Make a design file from Verilog or VHDL");
});

}  // namespace

}  // namespace rc1000::cli
