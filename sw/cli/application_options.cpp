// The options and the help of the applications, and of `reproduce`.
#include "sw/cli/commands.h"
#include "sw/cli/option_groups.h"

namespace rc1000::cli {
namespace {

constexpr const char* kFileExamples = R"(Examples:
  rc1000 encrypt --in plain.bin --out secret.bin --pass pass:sesame
  rc1000 decrypt --in secret.bin --out again.bin --pass pass:sesame --device gpu
  rc1000 encrypt --fidelity fast --device fpga,gpu --pass pass:sesame < plain.bin > secret.bin

The format is that of `openssl enc -aes-128-ctr -pbkdf2`. It does not hold --key-bits or --iter, so
decrypt needs them again. Counter mode cannot detect a wrong password, nor a changed file: the output
is then noise. Use --fidelity fast for large files.)";

constexpr const char* kImageExamples = R"(Examples:
  rc1000 image --in photo.jpg --out secret.png --report page.html --pass pass:sesame
  rc1000 image --decrypt --in secret.png --out again.png --pass pass:sesame

It reads PNG, BMP, PPM, PGM and JPEG of up to 67,108,864 pixels. The salt is kept in the encrypted
image, which must not be saved again by another program. Counter mode cannot detect a wrong password.)";

constexpr const char* kBenchExamples = R"(Examples:
  rc1000 bench --size 64KiB
  rc1000 bench --device fpga --clocks 10MHz,35MHz,70MHz --fidelity fast --repeat 5)";

constexpr const char* kReproduceExamples = R"(Examples:
  rc1000 reproduce rc1000 --out paper.html
  rc1000 reproduce parallelism --json
  rc1000 reproduce finalists --no-area

The exit status is 1 if a figure is out of its tolerance.)";

constexpr const char* kSharingDevices =
    "fpga (default), gpu or cpu; a comma list shares the job by their speeds";

void add_password_options(CLI::App& command, Options& options) {
  const auto add = adder_for(command);
  command
      .add_option("--pass", options.pass,
                  "pass:PASSWORD, env:VARIABLE or file:PATH (default: ask the terminal)")
      ->type_name("SOURCE");
  add("--key-bits", options.key_bits, "BITS", "128 (default), 192 or 256");
  add("--iter", options.iterations, "COUNT", "PBKDF2's iterations (default: 10000)");
}

void add_machine_options(CLI::App& command, Options& options, const char* device_help) {
  add_device_options(command, options, device_help);
  add_setting_options(command, options);
  add_json_flag(command, options);
  add_recording_options(command, options);
}

void add_file_options(CLI::App& command, Options& options) {
  const auto add = adder_for(command);
  add("--in", options.in, "FILE", "The input (default: standard input)");
  add("--out", options.out, "FILE", "The output (default: standard output). May be the input");
  add_password_options(command, options);
  add_machine_options(command, options, kSharingDevices);
  command.footer(kFileExamples);
}

void add_image_options(CLI::App& command, Options& options) {
  const auto add = adder_for(command);
  add("--in", options.in, "FILE", "The image; - is standard input");
  add("--out", options.out, "FILE",
      "The result: .png, .ppm, .pgm or .bmp; - is PNG on standard output");
  command.add_flag("--decrypt", options.decrypts, "Decrypt an image that this command has made");
  add("--report", options.report, "FILE",
      "Also write an HTML page, with both images, their histograms,\nthe counters, and what ECB "
      "would leak");
  add_password_options(command, options);
  add("--key", options.key, "HEX", "A key instead of a password. Needs --iv");
  add("--iv", options.iv, "HEX", "Its whole first counter block");
  add_machine_options(command, options, kSharingDevices);
  command.footer(kImageExamples);
}

void add_bench_options(CLI::App& command, Options& options) {
  const auto add = adder_for(command);
  add("--size", options.size, "SIZE", "Of each job, up to 256MiB (default: 8MiB)");
  add("--repeat", options.repeat, "COUNT", "Encryptions, and as many decryptions (default: 20)");
  add("--clocks", options.clocks, "LIST", "The FPGA's core clocks (default: fpga.core_clock)");
  add_machine_options(command, options, "A comma list (default: fpga,gpu,cpu)");
  command.footer(kBenchExamples);
}

void add_reproduce_options(CLI::App& command, Options& options) {
  command
      .add_option("PAPER", options.paper,
                  "rc1000, hls, parallelism, finalists or cluster (default: all)")
      ->type_name("");
  adder_for(command)("--out", options.out, "FILE",
                     "Also write an HTML page, with the paper's charts");
  command.add_flag_callback(
      "--no-area", [&options] { options.area = false; }, "Do not wait for Yosys's estimates");
  add_fidelity_option(command, options);
  add_setting_options(command, options);
  add_json_flag(command, options);
  command.footer(kReproduceExamples);
}

}  // namespace

void add_applications(CLI::App& app, Actions& actions, Options& options) {
  const auto add = [&](const char* name, const char* help, Action action) -> CLI::App& {
    return add_command(app, actions, name, help, action);
  };
  add_file_options(add("encrypt", "Encrypt a file or a pipe with a password", encrypt_file),
                   options);
  add_file_options(add("decrypt", "Decrypt what encrypt or openssl has made", decrypt_file),
                   options);
  add_image_options(add("image", "Encrypt or decrypt the pixels of an image", crypt_image),
                    options);
  add_bench_options(add("bench", "Time repeated jobs on each device", run_benchmark), options);
  add_reproduce_options(add("reproduce", "Set a paper's figures beside simulated ones", reproduce),
                        options);
}

}  // namespace rc1000::cli
