#include "sw/cli/password_options.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "base/descriptor.h"
#include "base/quoting.h"
#include "base/signals.h"
#include "sw/cli/option_values.h"

namespace rc1000::cli {
namespace {

// The maximum length of a password that OpenSSL reads from a file.
constexpr std::size_t kMaxPasswordBytes = 1023;

std::optional<std::string> after(std::string_view form, const std::optional<std::string>& pass) {
  return pass && pass->starts_with(form) ? std::optional(pass->substr(form.size())) : std::nullopt;
}

std::string first_line_of(const std::string& path, bool is_new) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  for (char c = 0; line.size() <= kMaxPasswordBytes && file.get(c) && c != '\n';) line += c;
  if (!file.is_open() || file.bad()) {
    throw bad_input("cannot read the password's file {}: {}", path, std::strerror(errno));
  }
  const auto line_error = [&path](const std::string& reason) {
    return bad_input("the first line of the password's file {} {}", path, reason);
  };
  if (line.size() > kMaxPasswordBytes) {
    throw line_error(fmt::format("is longer than {} bytes", kMaxPasswordBytes));
  }
  if (line.find('\0') != std::string::npos)
    throw line_error("has a zero byte; save it as UTF-8 text");

  const bool has_mark = line.starts_with("\xEF\xBB\xBF");
  if (has_mark || line.ends_with('\r')) {
    throw line_error(fmt::format(
        "{}, which openssl counts as part of the password. To leave it out, save the file as UTF-8 "
        "with no byte-order mark and with Unix line ends. To count it in, pass the line as in: "
        "P=$(head -n 1 {}) rc1000 ... --pass env:P",
        has_mark ? "starts with a byte-order mark" : "ends in a carriage return (CRLF)",
        shell_word(path)));
  }
  if (line.empty() && file.eof()) {
    throw bad_input("the password's file {} is empty{}", path,
                    is_new ? "" : "; if the password really is empty, give --pass pass:");
  }
  if (line.empty() && is_new) throw line_error("is empty");
  return line;
}

std::string read_hidden_line(const Descriptor& terminal, const char* prompt) {
  dprintf(terminal.number(), "%s", prompt);
  std::string typed;
  for (std::uint8_t c = 0; terminal.read({&c, 1}, std::nullopt) == 1 && c != '\n';) {
    typed += static_cast<char>(c);
  }
  dprintf(terminal.number(), "\n");
  if (typed.empty()) throw bad_input("no password was typed");
  return typed;
}

// Reads from /dev/tty, because standard input may carry the data to encrypt.
std::string prompt_for_password(bool is_new) {
  const Descriptor terminal(open("/dev/tty", O_RDWR | O_CLOEXEC));
  if (!terminal) {
    throw bad_input("there is no terminal to ask for the password; give --pass");
  }
  const NoEchoTerminal no_echo(terminal.number());
  std::string password = read_hidden_line(terminal, "Password: ");
  if (is_new && read_hidden_line(terminal, "The same again: ") != password) {
    throw bad_input("the two passwords differ");
  }
  return password;
}

std::string read_password(const OptionalText& pass, bool is_new) {
  if (const auto text = after("pass:", pass)) return *text;
  if (const auto path = after("file:", pass)) return first_line_of(*path, is_new);
  if (const auto name = after("env:", pass)) {
    if (const char* value = std::getenv(name->c_str())) return value;
    // The message omits the name: if the user wrote `env:$SECRET`, the name is the password.
    throw bad_input("the variable that --pass env: names is not set, or not exported");
  }
  if (pass) {
    throw bad_input("--pass takes pass:PASSWORD, env:VARIABLE or file:PATH");
  }
  return prompt_for_password(is_new);
}

}  // namespace

void PasswordOptions::add_to(CLI::App& command) {
  command
      .add_option("--pass", pass,
                  "pass:PASSWORD, env:VARIABLE or file:PATH (default: ask the terminal)")
      ->type_name("SOURCE");
  add_option(command, "--key-bits", key_bits, "BITS", "128 (default), 192 or 256");
  add_option(command, "--iter", iterations, "COUNT", "PBKDF2's iterations (default: 10000)");
}

fastaes::Derivation PasswordOptions::derivation() const {
  fastaes::Derivation derivation;
  if (key_bits) {
    const std::optional<unsigned> bits = key_bits_in(*key_bits);
    if (!bits) throw bad_input("--key-bits \"{}\" is not 128, 192 or 256", *key_bits);
    derivation.key_bits = *bits;
  }
  if (iterations)
    derivation.iterations = parse_count("--iter", *iterations, fastaes::Derivation::kMaxIterations);
  return derivation;
}

OptionalText PasswordOptions::file() const {
  return after("file:", pass);
}

std::string PasswordOptions::read(bool is_new) const {
  std::string password = read_password(pass, is_new);
  if (password.empty() && is_new) {
    throw bad_input(
        "the password is empty{}, so anyone could decrypt the result",
        after("env:", pass) ? " (the variable that --pass env: names has no value)" : "");
  }
  return password;
}

}  // namespace rc1000::cli
