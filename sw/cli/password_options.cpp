#include "sw/cli/password.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "sw/cli/console.h"
#include "sw/cli/descriptor.h"
#include "sw/cli/failure.h"
#include "sw/cli/interrupt.h"
#include "sw/cli/key_text.h"
#include "sw/cli/option_values.h"

namespace rc1000::cli {
namespace {

// OpenSSL reads no more from a file.
constexpr std::size_t kLongestPassword = 1023;

std::optional<std::string> after(std::string_view form, const std::optional<std::string>& pass) {
  return pass && pass->starts_with(form) ? std::optional(pass->substr(form.size())) : std::nullopt;
}

std::string first_line_of(const std::string& path, bool is_new) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  for (char c = 0; line.size() <= kLongestPassword && file.get(c) && c != '\n';) line += c;
  if (!file.is_open() || file.bad()) {
    throw Failure(Exit::kBadInput, "cannot read the password's file {}: {}", path,
                  std::strerror(errno));
  }
  const auto refuse = [&path](const std::string& reason) {
    return Failure(Exit::kBadInput, "the first line of the password's file {} {}", path, reason);
  };
  if (line.size() > kLongestPassword) {
    throw refuse(fmt::format("is longer than {} bytes", kLongestPassword));
  }
  if (line.find('\0') != std::string::npos) throw refuse("has a zero byte; save it as UTF-8 text");

  const bool has_mark = line.starts_with("\xEF\xBB\xBF");
  if (has_mark || line.ends_with('\r')) {
    throw refuse(fmt::format(
        "{}, which openssl counts as part of the password. To leave it out, save the file as UTF-8 "
        "with no byte-order mark and with Unix line ends. To count it in, pass the line as in: "
        "P=$(head -n 1 {}) rc1000 ... --pass env:P",
        has_mark ? "starts with a byte-order mark" : "ends in a carriage return (CRLF)",
        shell_word(path)));
  }
  if (line.empty() && is_new) throw refuse("is empty");
  return line;
}

std::string ask(const Descriptor& terminal, const char* prompt) {
  dprintf(terminal.number(), "%s", prompt);
  std::string typed;
  for (std::uint8_t c = 0; terminal.read({&c, 1}, std::nullopt) == 1 && c != '\n';) {
    typed += static_cast<char>(c);
  }
  dprintf(terminal.number(), "\n");
  if (typed.empty()) throw Failure(Exit::kBadInput, "no password was typed");
  return typed;
}

// Standard input may well be the data.
std::string ask_the_terminal(bool is_new) {
  const Descriptor terminal(open("/dev/tty", O_RDWR | O_CLOEXEC));
  if (!terminal) {
    throw Failure(Exit::kBadInput, "there is no terminal to ask for the password; give --pass");
  }
  const QuietTerminal silence(terminal.number());
  std::string password = ask(terminal, "Password: ");
  if (is_new && ask(terminal, "The same again: ") != password) {
    throw Failure(Exit::kBadInput, "the two passwords differ");
  }
  return password;
}

std::string read_password(const Options& options, bool is_new) {
  if (const auto text = after("pass:", options.pass)) return *text;
  if (const auto path = password_file(options)) return first_line_of(*path, is_new);
  if (const auto name = after("env:", options.pass)) {
    if (const char* value = std::getenv(name->c_str())) return value;
    // The name is left out, since `env:$SECRET` makes the password of it.
    throw Failure(Exit::kBadInput,
                  "the variable that --pass env: names is not set, or not exported");
  }
  if (options.pass) {
    throw Failure(Exit::kBadInput, "--pass takes pass:PASSWORD, env:VARIABLE or file:PATH");
  }
  return ask_the_terminal(is_new);
}

}  // namespace

Derivation read_derivation(const Options& options) {
  Derivation derivation;
  if (options.key_bits) {
    if (!is_key_size(*options.key_bits)) {
      throw Failure(Exit::kBadInput, "--key-bits \"{}\" is not 128, 192 or 256", *options.key_bits);
    }
    derivation.key_bits = std::stoul(*options.key_bits);
  }
  if (options.iterations) {
    derivation.iterations = read_count("--iter", *options.iterations, Derivation::kMostIterations);
  }
  if (RAND_bytes(derivation.salt.data(), static_cast<int>(derivation.salt.size())) != 1) {
    throw Failure(Exit::kRunFailed, "OpenSSL has no random numbers for the salt");
  }
  return derivation;
}

std::optional<std::string> password_file(const Options& options) {
  return after("file:", options.pass);
}

fastaes::Job cipher_from_password(const Options& options, const Derivation& derivation,
                                  bool is_new) {
  const std::string password = read_password(options, is_new);
  if (password.empty() && is_new) {
    throw Failure(
        Exit::kBadInput, "the password is empty{}, so anyone could decrypt the result",
        after("env:", options.pass) ? " (the variable that --pass env: names has no value)" : "");
  }
  fastaes::Job job;
  const std::size_t key_bytes = derivation.key_bits / 8;
  job.key.resize(key_bytes + job.iv.size());  // the counter follows the key
  if (PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), derivation.salt.data(),
                        static_cast<int>(derivation.salt.size()),
                        static_cast<int>(derivation.iterations), EVP_sha256(),
                        static_cast<int>(job.key.size()), job.key.data()) != 1) {
    throw Failure(Exit::kRunFailed, "OpenSSL could not derive a key from the password");
  }
  std::ranges::copy(std::span(job.key).subspan(key_bytes), job.iv.begin());
  job.key.resize(key_bytes);
  return job;
}

}  // namespace rc1000::cli
