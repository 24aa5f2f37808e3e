#include "sw/cli/interrupt.h"

#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>

namespace rc1000::cli {

// Entries are never freed, since the handler may run on any thread.
struct RemovedOnInterrupt::Entry {
  std::string path;
  const Entry* older;
  std::atomic<bool> is_wanted = true;
};

namespace {

std::atomic<const RemovedOnInterrupt::Entry*> newest_file = nullptr;

std::atomic<pid_t> running_child = 0;

termios echoing;
std::atomic<int> silenced_terminal = -1;

void restore_echo() {
  const int terminal = silenced_terminal.exchange(-1);
  if (terminal >= 0) tcsetattr(terminal, TCSANOW, &echoing);
}

void say(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

void on_interrupt(int signal) {
  restore_echo();
  if (const pid_t child = running_child; child > 0) kill(child, SIGKILL);
  for (const auto* file = newest_file.load(); file != nullptr; file = file->older) {
    if (file->is_wanted) unlink(file->path.c_str());
  }
  if (isatty(STDERR_FILENO) != 0) say("\r\033[K");  // over the progress bar
  if (signal != SIGABRT) say("rc1000: interrupted\n");
  // Dying of the signal itself lets a calling script stop too.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void install_signal_handlers() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // What nohup or a background shell has turned off stays off.
    if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGABRT, on_interrupt);  // a rule may be set to abort
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

QuietTerminal::QuietTerminal(int terminal, Keys keys) {
  if (tcgetattr(terminal, &echoing) != 0) return;
  silenced_terminal = terminal;
  termios silent = echoing;
  silent.c_lflag &= ~tcflag_t{ECHO};
  if (keys == Keys::kRaw) {
    silent.c_lflag &= ~tcflag_t{ICANON | IEXTEN};
    silent.c_iflag &= ~tcflag_t{ICRNL | IXON};
    silent.c_cc[VMIN] = 1;
    silent.c_cc[VINTR] = CTRL(']');
    silent.c_cc[VQUIT] = silent.c_cc[VSUSP] = _POSIX_VDISABLE;
  }
  tcsetattr(terminal, TCSANOW, &silent);
}

QuietTerminal::~QuietTerminal() {
  restore_echo();
}

void kill_on_interrupt(pid_t child) {
  running_child = child;
}

RemovedOnInterrupt::RemovedOnInterrupt(std::string path) : entry_(new Entry{std::move(path)}) {
  entry_->older = newest_file;
  while (!newest_file.compare_exchange_weak(entry_->older, entry_)) continue;
}

RemovedOnInterrupt::~RemovedOnInterrupt() {
  entry_->is_wanted = false;
}

}  // namespace rc1000::cli
