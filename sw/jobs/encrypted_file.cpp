// `encrypt` and `decrypt`. A file is "Salted__", eight bytes of salt, and the data in counter mode.
#include <algorithm>
#include <fstream>

#include "sw/cli/commands.h"
#include "sw/cli/conclusion.h"
#include "sw/cli/crypt_machine.h"
#include "sw/cli/files.h"
#include "sw/cli/password.h"

namespace rc1000::cli {
namespace {

constexpr std::string_view kMagic = "Salted__";
constexpr std::string_view kMagicInBase64 = "U2FsdGVkX1";
constexpr std::size_t kHeaderBytes = kMagic.size() + sizeof(Salt);

Salt read_header(Input& input, const std::string& path) {
  const std::string name = input_name(path);
  std::array<std::uint8_t, kHeaderBytes> bytes{};
  const std::string header(bytes.begin(), bytes.begin() + input.read(0, bytes));
  if (header.empty()) throw Failure(Exit::kBadInput, "{} is empty, so it has no header", name);
  if (header.starts_with(kMagicInBase64)) {
    throw Failure(Exit::kBadInput, "{} is in base64; decode it first, with `base64 -d`", name);
  }
  if (!kMagic.starts_with(header.substr(0, kMagic.size()))) {
    throw Failure(Exit::kBadInput,
                  "{} has no header: a file that was encrypted with a password starts with \"{}\"",
                  name, kMagic);
  }
  if (header.size() < kHeaderBytes) {
    throw Failure(Exit::kBadInput, "{} is cut short inside its header, after {} of its {} bytes",
                  name, header.size(), kHeaderBytes);
  }
  Salt salt{};
  std::ranges::copy(header.substr(kMagic.size()), salt.begin());
  return salt;
}

bool may_be_encrypted(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string start(kMagicInBase64.size(), '\0');
  file.read(start.data(), std::ssize(start));
  return !file.is_open() || start.starts_with(kMagic) || start == kMagicInBase64;
}

Exit crypt_file(const char* command, Options options, bool encrypts) {
  options.in = options.in.value_or("-");
  options.out = options.out.value_or("-");
  Derivation derivation = read_derivation(options);
  const CryptMachine machine(command, options);
  machine.refuse_key_size(derivation.key_bits);
  Output output("--out", *options.out);
  refuse_json_beside(options, {&output});
  if (encrypts && output.is_a_terminal()) {
    throw Failure(Exit::kBadInput,
                  "encrypted data is not written to a terminal; give --out a file");
  }
  std::unique_ptr<Input> input = open_input(*options.in, false);
  if (!encrypts) {
    derivation.salt = read_header(*input, *options.in);
    if (output.replaces() && may_be_encrypted(*options.out))
      output.back_up_original(kReasonForBackup);
    input = rest_of(std::move(input), kHeaderBytes);
  }

  fastaes::Job job = cipher_from_password(options, derivation, encrypts);
  // The header waits for the data, so that a run which cannot start leaves none in a pipe.
  bool lacks_header = encrypts;
  job.write = [&](std::span<const std::uint8_t> data) {
    if (std::exchange(lacks_header, false)) {
      output.write(kMagic);
      output.write(derivation.salt);
    }
    output.write(data);
  };
  const std::optional<JobReport> report = machine.crypt(job, *input);
  if (!report) return Exit::kRunFailed;
  if (report->is_right()) job.write({});
  return finalise(*report, options, {&output}, encrypts ? "" : kWrongPasswordRemark);
}

}  // namespace

Exit encrypt_file(const Options& options) {
  return crypt_file("encrypt", options, true);
}

Exit decrypt_file(const Options& options) {
  return crypt_file("decrypt", options, false);
}

}  // namespace rc1000::cli
