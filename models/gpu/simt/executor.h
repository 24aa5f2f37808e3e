// Executes a launch's work-groups, with the same result as if they started in order.
//
// Groups that are not observed run on several host threads. All but the first thread speculate:
// their stores are applied afterwards, and only if they read nothing that an earlier thread wrote.
// So even a kernel whose groups race gives the same bytes every time.
#pragma once

#include <cfenv>
#include <functional>
#include <memory>
#include <vector>

#include "models/gpu/simt/group.h"

namespace rc1000::simt {

class Executor {
 public:
  struct Options {
    std::uint64_t resident_groups =
        1;  // that the device runs at once, and that can wait for each other
    std::size_t threads = 1;
    std::function<void()> tick;  // called regularly, on the caller's thread
    std::function<WarpObserver*()> observe_long_warp;
  };
  // Takes the index of a group, and the number of one of its warps.
  using Observers = std::function<WarpObserver*(std::uint64_t, unsigned)>;

  Executor(const Grid& grid, Options options);
  ~Executor();
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  // Executes the next groups, up to but not including `end`, unless the launch has halted.
  void run_until(std::uint64_t end, const Observers& observers = {});

  // From now on, a warp whose work exceeds `work` gets an observer from Options::observe_long_warp.
  void watch_long_warps(std::uint64_t work) { effects_.long_warp = work; }

  bool has_halted() const { return has_halted_; }
  const Effects& effects() const { return effects_; }
  // Whether executing the same groups again would change nothing.
  bool is_idempotent() const;

 private:
  struct Speculation;

  void run_in_order(std::uint64_t end, const Observers& observers);
  void run_in_parallel(std::uint64_t end);
  void speculate(Speculation& speculation, std::uint64_t first, std::uint64_t end,
                 std::uint64_t long_warp) const;
  bool accept(const Speculation& speculation, std::vector<Extent>& written);

  Grid grid_;
  Options options_;
  Effects effects_;
  std::vector<std::unique_ptr<Group>> groups_;
  std::vector<std::unique_ptr<Speculation>> speculations_;
  std::uint64_t next_ = 0;
  std::uint64_t next_tick_ = 0;
  unsigned failed_speculations_ = 0;
  bool has_halted_ = false;
  std::fenv_t callers_environment_{};
};

}  // namespace rc1000::simt
