// The options and the help of `design build`.
#include "sw/cli/commands.h"
#include "sw/cli/option_groups.h"

namespace rc1000::cli {
namespace {

constexpr const char* kDesignExamples = R"(Examples:
  rc1000 design build blur.v --top blur --out blur.so
  rc1000 design build rot13.sv --top rot13 --parameter Lanes=2 --out rot13.so
  rc1000 design build --top aes_family -G Unrolling=5 -G Pipelining=2 --out mine.so
  rc1000 design build --top finalist_datapath --cipher serpent -G Lanes=4 --out four.so

The top module's ports say whether it is a board design or a datapath. The two sources are in
share/rc1000/examples, and the other two tops are shipped. A design file is native code:
load only what you would run.)";

}  // namespace

void add_design_commands(CLI::App& app, Actions& actions, Options& options) {
  CLI::App& design = *app.add_subcommand("design", "Make a design for the FPGA");
  design.require_subcommand(0, 1);
  CLI::App& build =
      add_command(design, actions, "build", "Make a design file from Verilog", build_design);
  build.add_option("SOURCE", options.sources, "Verilog and SystemVerilog files")->type_name("");
  const auto add = adder_for(build);
  const auto add_list = list_adder_for(build);
  add("--top", options.top, "NAME", "The top module");
  add("--out", options.out, "FILE", "The design file");
  add_list("-I,--include", options.includes, "FOLDER", "Search here for included files too");
  add_list("-D,--define", options.defines, "NAME[=VALUE]", "Define a macro");
  add_list("-G,--parameter", options.parameters, "NAME=VALUE", "Set a parameter of the top module");
  build.add_flag("--shipped-rtl", options.uses_shipped_rtl,
                 "Take modules that no source defines from the shipped RTL");
  add("--cipher", options.cipher, "NAME",
      "A datapath's: aes, mars, rc6, serpent or twofish;\nor none (default) to go unverified");
  add("--key-bits", options.key_bits, "LIST", "The keys that it takes (default: 128 for a cipher)");
  add("--rated-clock", options.rated_clock, "RATE", "The fastest core clock (default: 100MHz)");
  add("--name", options.name, "NAME", "What reports call it (default: from --out)");
  add("--description", options.description, "TEXT", "For `rc1000 designs`");
  design.footer(kDesignExamples);
  build.footer(kDesignExamples);
}

}  // namespace rc1000::cli
