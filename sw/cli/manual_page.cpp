#include <fmt/format.h>

#include <map>
#include <regex>

#include "sw/cli/shell.h"

namespace rc1000::cli {
namespace {

constexpr const char* kManualEnd = R"(.SH ENVIRONMENT
.TP
.B TMPDIR
Where temporary files go.
.TP
.BR RC1000_CONFIG ", " RC1000_SET ", " RC1000_TRACE ", " RC1000_WAVE
The settings and the recordings of a program that is linked to the library.
.B rc1000
itself takes options instead.
.SH FILES
Below the prefix that it is installed in:
.TP
.I share/rc1000/examples
Drivers and designs to start from.
.TP
.I share/doc/rc1000\-vp
The guides, from
.I README.md
on.
.SH SEE ALSO
.BR gtkwave (1),
.BR openssl\-enc (1ssl),
.BR verilator (1)
)";

// Escapes text for roff. Each line begins with a zero-width character, so that roff does not read
// the line as a command.
std::string roff(const std::string& text) {
  static const std::map<char, std::string> kEscapes = {
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}, {'\n', "\n\\&"}};
  std::string escaped = "\\&";
  for (const char c : text) escaped += kEscapes.contains(c) ? kEscapes.at(c) : std::string{c};
  return escaped;
}

// A paragraph with indented lines keeps its layout, but a remark beside an example goes below it.
std::string paragraphs(std::string text) {
  std::string page;
  for (text += "\n\n"; text.size() > 2; text.erase(0, text.find("\n\n") + 2)) {
    const std::string paragraph = std::regex_replace(
        text.substr(0, text.find("\n\n")), std::regex("(\\S)  +([a-z])"), "$1\n      # $2");
    const bool is_example = paragraph.find("\n  ") != std::string::npos;
    page += fmt::format(fmt::runtime(is_example ? ".PP\n.EX\n{}\n.EE\n" : ".PP\n{}\n"),
                        roff(paragraph));
  }
  return page;
}

std::string sections_for(const CLI::App& command, const std::string& name) {
  std::string operands;
  std::string options;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    const std::string names = option->get_name(option->get_positional(), !option->get_positional());
    const bool has_value = option->get_type_size() != 0 && !option->get_positional();
    if (option->get_positional())
      operands += option->get_required() ? " " + names : " [" + names + "]";
    options += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(names),
                           has_value ? roff(option->get_type_name()) : "",
                           roff(option->get_description()));
  }
  std::string page =
      fmt::format(".SS \"{}{}\"\n{}.\n{}{}", name, operands, roff(command.get_description()),
                  options, paragraphs(command.get_footer()));
  for (const CLI::App* below : command.get_subcommands({})) {
    page += sections_for(*below, fmt::format("{} {}", name, below->get_name()));
  }
  return page;
}

}  // namespace

std::string manual_page(const CLI::App& app) {
  std::string page = fmt::format(
      ".TH RC1000 1 \"\" \"rc1000\\-vp {}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\nrc1000 \\- a virtual platform of the Celoxica RC1000 FPGA board\n"
      ".SH SYNOPSIS\n.B rc1000\n.I COMMAND\n.RI [ OPTION ]...\n"
      ".SH DESCRIPTION\n{}\nEvery command takes \\fB\\-\\-help\\fR.\n{}.SH COMMANDS\n",
      RC1000_VERSION, roff(app.get_description()), paragraphs(app.get_footer()));
  for (const CLI::App* command : app.get_subcommands({})) {
    page += sections_for(*command, "rc1000 " + command->get_name());
  }
  return page + kManualEnd;
}

}  // namespace rc1000::cli
