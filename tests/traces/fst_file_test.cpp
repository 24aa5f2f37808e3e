// Checks the FST writer by reading its files with GTKWave's fst2vcd.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "tests/support/folder.h"
#include "traces/wave/wave_file.h"

namespace rc1000::test {
namespace {

struct FstBench {
  // One change at a time, since the order within an instant is the reader's choice.
  void change(Picoseconds time, std::uint32_t net, const std::string& digits) {
    file->move_to(time);
    std::vector<std::uint32_t> words((digits.size() + 31) / 32);
    for (std::size_t bit = 0; bit < digits.size(); ++bit)
      words[bit / 32] |= (digits[digits.size() - 1 - bit] == '1' ? 1U : 0U) << bit % 32;
    file->change(net, words.data());
    const char code = static_cast<char>('!' + net);
    expected += digits.size() == 1 ? fmt::format("#{}\n{}{}\n", time, digits, code)
                                   : fmt::format("#{}\nb{} {}\n", time, digits, code);
  }

  std::string close_and_convert() {
    file->flush();
    const std::string command = fmt::format("cd '{}' && fst2vcd run.fst >run.vcd", folder / "");
    EXPECT_EQ(std::system(command.c_str()), 0);
    std::string text = folder.read("run.vcd");
    // fst2vcd puts the changes of the first instant between these two lines.
    const std::size_t start = text.find("$dumpvars\n");
    for (const std::string_view line : {"$dumpvars\n", "$end\n"})
      text.erase(text.find(line, start), line.size());
    return text;
  }

  Folder folder;
  NewFile disk_file{"the waveform", folder / "run.fst"};
  std::unique_ptr<traces::WaveFile> file = traces::create_fst(disk_file);
  std::string expected;
};

TEST(FstFile, ChangesSurviveMultipleSectionsLateSignalsAndFlushes) {
  const std::vector<traces::Declaration> signals = {
      {"top.a", 1, 0},  {"top.b", 7, 1},   {"top.c", 8, 2}, {"top.silent", 3, 3},
      {"top.d", 33, 4}, {"top.e", 200, 5}, {"late.f", 9, 6}};
  FstBench bench;
  bench.file->declare(std::span(signals).first(6));
  std::mt19937_64 random(1);
  Picoseconds time = Picoseconds{1} << 40;
  // A time takes 8 bytes of a section's 4 MiB, so these need several sections.
  for (unsigned count = 0; count < 900'000; ++count) {
    if (count == 500'000) bench.file->declare(std::span(signals).last(1));
    const std::uint32_t net = count % 50 == 0 ? random() % (count < 500'000 ? 6 : 7) : 0;
    if (net == 3) continue;
    std::string digits(signals[net].bits, '0');
    for (char& digit : digits) digit = static_cast<char>('0' + random() % 2);
    if (count % 100'000 == 1) {
      bench.file->flush([&](traces::WaveFile& copy) {  // this must leave nothing behind
        copy.move_to(time + 1);
        const std::uint32_t value = 0b101;
        copy.change(3, &value);
      });
    }
    bench.change(time += 1 + random() % 100'000, net, digits);
  }
  const std::string text = bench.close_and_convert();
  EXPECT_THAT(text.substr(0, text.find("\n#")), testing::HasSubstr("$var wire 9 ' f [8:0] $end"));
  EXPECT_TRUE(text.substr(text.find("\n#") + 1) == bench.expected);
}

TEST(FstFile, AliasesShareOneSignal) {
  const std::vector<traces::Declaration> signals = {{"top.a", 4, 0}, {"top.inner.b", 4, 0}};
  FstBench bench;
  bench.file->declare(signals);
  bench.change(5, 0, "1001");
  bench.change(6, 0, "0110");
  EXPECT_THAT(bench.close_and_convert(),
              testing::EndsWith("$timescale\n\t1ps\n$end\n$scope module top $end\n"
                                "$var wire 4 ! a [3:0] $end\n$scope module inner $end\n"
                                "$var wire 4 ! b [3:0] $end\n$upscope $end\n$upscope $end\n"
                                "$enddefinitions $end\n#5\nb1001 !\n#6\nb0110 !\n"));
}

}  // namespace
}  // namespace rc1000::test
