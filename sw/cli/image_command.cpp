// `rc1000 image`: encrypts or decrypts the pixels of an image.

#include <memory>

#include "base/secrets.h"
#include "sw/cli/console.h"
#include "sw/cli/option_groups.h"
#include "sw/cli/password_options.h"
#include "sw/cli/result.h"
#include "sw/image/image_job.h"

namespace rc1000::cli {
namespace {

constexpr const char* kImageExamples = R"(Examples:
  rc1000 image --in photo.jpg --out secret.png --report page.html --pass pass:sesame
  rc1000 image --decrypt --in secret.png --out again.png --pass pass:sesame

It reads PNG, BMP, PPM, PGM and JPEG of up to 67,108,864 pixels. The salt is kept in the encrypted
image, which must not be saved again by another program. Counter mode cannot detect a wrong password.)";

class ImageCommand {
 public:
  explicit ImageCommand(CLI::App& command) {
    add_option(command, "--in", in_, "FILE", "The image; - is standard input");
    add_option(command, "--out", out_, "FILE",
               "The result: .png, .ppm, .pgm or .bmp; - is PNG on standard output");
    command.add_flag("--decrypt", decrypts_, "Decrypt an image that this command has made");
    add_option(
        command, "--report", report_, "FILE",
        "Also write an HTML page, with both images, their histograms,\nthe counters, and what ECB "
        "would leak");
    password_.add_to(command);
    add_option(command, "--key", keys_.key, "HEX", "A key instead of a password. Needs --iv");
    add_option(command, "--iv", keys_.iv, "HEX", "Its whole first counter block");
    machine_.add_device_to(command, kSharedDevicesHelp);
    machine_.add_rest_to(command);
    command.footer(kImageExamples);
  }

  Exit run() const {
    const image::ImageRequest request = parse();
    FileClaims files = machine_.settings.files(request.machine.settings);
    files.claim_output(out_, in_);
    files.claim("--pass", password_.file());
    files.claim("--report", output_path(report_.value_or("")));
    machine_.recording.claim(files);
    jobs::check_shared_job(request.machine);

    Output output("--out", request.output);
    const auto page = report_ ? std::make_unique<Output>("--report", *report_) : nullptr;
    check_stdout_is_free(machine_.json, {&output, page.get()});
    if (output.is_a_terminal())
      throw bad_input("an image is not written to a terminal; give --out a file");
    return finish_job(image::crypt_image(request, output, page.get(), console()), machine_.json,
                      request.machine.recording, {&output, page.get()},
                      decrypts_ ? kWrongPasswordRemark : "");
  }

 private:
  image::ImageRequest parse() const {
    if (!in_ || !out_) {
      throw bad_input("image needs {} FILE", in_ ? "--out" : "--in");
    }
    if (keys_.key.has_value() != keys_.iv.has_value()) {
      throw bad_input("--key and --iv go together");
    }
    if (keys_.key && (password_.pass || password_.key_bits || password_.iterations)) {
      throw bad_input("--key takes the place of --pass, --key-bits and --iter");
    }
    image::ImageRequest request{.machine = machine_.parse("fpga"),
                                .input = *in_,
                                .output = *out_,
                                .decrypts = decrypts_,
                                .password = [this] { return password_.read(!decrypts_); },
                                .labels = {"--decrypt", "--key and --iv", "--key-bits", "--iter"}};
    const fastaes::Derivation derivation = password_.derivation();
    if (password_.key_bits) request.key_bits = derivation.key_bits;
    if (password_.iterations) request.iterations = derivation.iterations;
    if (keys_.key) request.key = keys_.parse(request.machine.settings.number("seed"));

    using enum platform::RecordingRequest::Key;
    platform::RecordingRequest& recording = request.machine.recording;
    recording =
        machine_.recording.request("image",
                                   {{"--device", machine_.devices},
                                    {"--in", in_},
                                    {"--key", keys_.key_to_record(request.machine.settings)},
                                    {"--pass", keys_.key ? std::nullopt : OptionalText(kRedacted)},
                                    {"--iv", keys_.iv},
                                    {"--key-bits", password_.key_bits},
                                    {"--iter", password_.iterations}},
                                   keys_.key ? kGiven : kFromPassword);
    if (decrypts_) recording.arguments.emplace_back("--decrypt");
    return request;
  }

  MachineOptions machine_;
  PasswordOptions password_;
  KeyOptions keys_;
  OptionalText in_;
  OptionalText out_;
  OptionalText report_;
  bool decrypts_ = false;
};

const Registration kImageCommand(30, [](Commands& commands) {
  commands.add<ImageCommand>("image", "Encrypt or decrypt the pixels of an image");
});

}  // namespace
}  // namespace rc1000::cli
