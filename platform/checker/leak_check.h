// Reports what a program has not finished or released when it closes the machine.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string_view>

#include "platform/checker/call_observer.h"
#include "platform/checker/mapping_table.h"
#include "platform/machine/node.h"

namespace rc1000::platform {

class LeakCheck final : public CallObserver {
 public:
  // Something that the program has acquired, and must release.
  struct Resource {
    std::string_view name;          // as in "BAR"
    std::string_view release_call;  // as in "rc1000_unmap_bar"
    Cause acquired;
  };

  // `mappings` has a table for each node.
  LeakCheck(const Nodes& nodes, const std::deque<MappingTable>& mappings, Recorder& recorder)
      : nodes_(nodes), mappings_(mappings), recorder_(recorder) {}

  // `key` identifies the resource. Leaks are reported in ascending order of `key`.
  void acquired(std::uintptr_t key, const Resource& resource) { resources_[key] = resource; }
  void released(std::uintptr_t key) { resources_.erase(key); }

  void at_close(const Cause& closing) override;
  // Called if the program exits without closing the machine.
  void at_exit_without_close();

 private:
  const Nodes& nodes_;
  const std::deque<MappingTable>& mappings_;
  Recorder& recorder_;
  std::map<std::uintptr_t, Resource> resources_;
};

}  // namespace rc1000::platform
