#include "sw/jobs/encrypted_file.h"

#include <algorithm>
#include <fstream>

#include "sw/jobs/design_checks.h"

namespace rc1000::jobs {
namespace {

using fastaes::Salt;

constexpr std::string_view kMagic = "Salted__";
constexpr std::string_view kMagicInBase64 = "U2FsdGVkX1";
constexpr std::size_t kHeaderBytes = kMagic.size() + sizeof(Salt);

Salt read_header(Input& input, const std::string& path) {
  const std::string name = input_name(path);
  std::array<std::uint8_t, kHeaderBytes> bytes{};
  const std::string header(bytes.begin(), bytes.begin() + input.read(0, bytes));
  if (header.empty()) throw bad_input("{} is empty, so it has no header", name);
  if (header.starts_with(kMagicInBase64)) {
    throw bad_input("{} is in base64; decode it first, with `base64 -d`", name);
  }
  if (!kMagic.starts_with(header.substr(0, kMagic.size()))) {
    throw bad_input(
        "{} has no header: a file that was encrypted with a password starts with \"{}\"", name,
        kMagic);
  }
  if (header.size() < kHeaderBytes) {
    throw bad_input("{} is truncated inside its header, after {} of its {} bytes", name,
                    header.size(), kHeaderBytes);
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

}  // namespace

std::optional<JobReport> crypt_file(const FileRequest& request, Output& output,
                                    Observer& observer) {
  fastaes::Derivation derivation = request.derivation;
  check_key_size(derivation.key_bits, request.machine.devices, request.machine.settings);
  std::unique_ptr<Input> input = open_input(request.input, false);
  if (request.decrypts) {
    derivation.salt = read_header(*input, request.input);
    if (output.replaces() && may_be_encrypted(output.name()))
      output.back_up_original(kReasonForBackup, observer);
    input = rest_of(std::move(input), kHeaderBytes);
  } else {
    derivation.salt = fastaes::random_salt();
  }
  fastaes::Job job = fastaes::cipher_from_password(request.password(), derivation);

  // The header is written with the first data, so that a run which cannot start writes nothing.
  bool needs_header = !request.decrypts;
  job.write = [&](std::span<const std::uint8_t> data) {
    if (std::exchange(needs_header, false)) {
      output.write(kMagic);
      output.write(derivation.salt);
    }
    output.write(data);
  };
  std::optional<JobReport> report = run_shared_job(request.machine, job, *input, observer);
  if (report && report->succeeded()) job.write({});
  return report;
}

}  // namespace rc1000::jobs
