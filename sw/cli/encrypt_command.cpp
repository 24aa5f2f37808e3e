// `rc1000 encrypt` and `decrypt`: process a file or a pipe with a password, in OpenSSL's format.

#include <string>

#include "base/secrets.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"
#include "sw/cli/password_options.h"
#include "sw/cli/result.h"
#include "sw/jobs/encrypted_file.h"

namespace rc1000::cli {
namespace {

constexpr const char* kFileExamples = R"(Examples:
  rc1000 encrypt --in plain.bin --out secret.bin --pass pass:sesame
  rc1000 decrypt --in secret.bin --out again.bin --pass pass:sesame --device gpu
  rc1000 encrypt --fidelity fast --device fpga,gpu --pass pass:sesame < plain.bin > secret.bin

The format is that of `openssl enc -aes-128-ctr -pbkdf2`. It does not hold --key-bits or --iter, so
decrypt needs them again. Counter mode cannot detect a wrong password, nor a changed file: the output
is then noise. Use --fidelity fast for large files.)";

class EncryptCommand {
 public:
  EncryptCommand(CLI::App& command, bool decrypts) : decrypts_(decrypts) {
    add_option(command, "--in", in_, "FILE", "The input (default: standard input)");
    add_option(command, "--out", out_, "FILE",
               "The output (default: standard output). May be the input");
    password_.add_to(command);
    machine_.add_device_to(command, kSharedDevicesHelp);
    machine_.add_rest_to(command);
    command.footer(kFileExamples);
  }

  Exit run() const {
    const std::string out = out_.value_or("-");
    jobs::FileRequest request;
    request.input = in_.value_or("-");
    request.decrypts = decrypts_;
    request.derivation = password_.derivation();
    request.password = [this] { return password_.read(!decrypts_); };
    request.machine = machine_.parse("fpga");
    request.machine.recording =
        machine_.recording.request(decrypts_ ? "decrypt" : "encrypt",
                                   {{"--device", machine_.devices},
                                    {"--in", request.input},
                                    {"--pass", std::string(kRedacted)},
                                    {"--key-bits", password_.key_bits},
                                    {"--iter", password_.iterations}},
                                   platform::RecordingRequest::Key::kFromPassword);
    FileClaims files = machine_.settings.files(request.machine.settings);
    files.claim_output(out, request.input);
    files.claim("--pass", password_.file());
    machine_.recording.claim(files);
    jobs::check_shared_job(request.machine);

    Output output("--out", out);
    check_stdout_is_free(machine_.json, {&output});
    if (!decrypts_ && output.is_a_terminal())
      throw bad_input("encrypted data is not written to a terminal; give --out a file");
    return finish_job(jobs::crypt_file(request, output, console()), machine_.json,
                      request.machine.recording, {&output}, decrypts_ ? kWrongPasswordRemark : "");
  }

 private:
  bool decrypts_;
  MachineOptions machine_;
  PasswordOptions password_;
  OptionalText in_;
  OptionalText out_;
};

const Registration kEncryptCommands(20, [](Commands& commands) {
  commands.add<EncryptCommand>("encrypt", "Encrypt a file or a pipe with a password", false);
  commands.add<EncryptCommand>("decrypt", "Decrypt what encrypt or openssl has made", true);
});

}  // namespace
}  // namespace rc1000::cli
