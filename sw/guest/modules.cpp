#include "sw/guest/modules.h"

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/files.h"
#include "base/process_pool.h"
#include "base/text.h"
#include "platform/guest/source_lines.h"
#include "platform/machine/installation.h"

namespace rc1000::guest {
namespace {

namespace fs = std::filesystem;

fs::path module_cache() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (cache != nullptr && *cache != '\0') return fs::absolute(cache) / "rc1000/modules";
  if (home != nullptr && *home != '\0') return fs::absolute(home) / ".cache/rc1000/modules";
  throw bad_input("modules are built in a cache; set XDG_CACHE_HOME or HOME");
}

// The first file is the checker module.
std::vector<std::string> build_folder(const GuestRequest& request, const fs::path& folder,
                                      const std::vector<std::string>& symbol_lists,
                                      Observer& observer) {
  const fs::path guest = absolute(request.kernel).parent_path();
  if (!exists(folder / "Kbuild") && !exists(folder / "Makefile"))
    throw bad_input("{} {} is a folder with no Kbuild", request.labels.modules, folder.string());
  if (!exists(guest / "headers/Module.symvers")) {
    throw bad_input("{} cannot be built, because the kernel's headers are not in {}",
                    folder.string(), (guest / "headers").string());
  }
  ProcessPool pool;
  const fs::path list = pool.folder() / "modules";
  std::vector<std::string> command = {
      "bash",
      platform::library_folder() / RC1000_LIB_TO_DATA "/rc1000/kernel/build_module.sh",
      guest,
      absolute(folder),
      module_cache(),
      "checked"};
  command.insert(command.end(), symbol_lists.begin(), symbol_lists.end());
  pool.start(std::move(command), list, pool.log());
  std::optional<ProcessPool::Ended> ended;
  while (!ended) ended = pool.wait(std::chrono::seconds(1));
  observer.log(read_file(pool.log()));
  if (ended->status != 0) throw bad_input("the module in {} does not build", folder.string());
  std::vector<std::string> files = split_lines(read_file(list));
  if (files.size() < 2)
    throw bad_input("the Kbuild in {} names no module; it needs obj-m", folder.string());
  return files;
}

// The value of a key in the module's .modinfo section, or "".
std::string module_information(const fs::path& module, const std::string& key) {
  const std::string bytes = read_file(module);
  const std::size_t at = bytes.find('\0' + key + '=');
  return at == std::string::npos ? "" : bytes.c_str() + at + key.size() + 2;
}

// Moves the module at `index` to the end of `sorted`, after those that it depends on.
void add_in_order(std::vector<Module>& sorted, std::vector<Module>& left, std::ptrdiff_t index) {
  const Module module = left[index];
  left.erase(left.begin() + index);
  const std::string names = module_information(module.file, "depends");
  for (const std::string_view name : split_list(names, ",")) {
    const auto needed =
        std::ranges::find(left, platform::module_name_of(name),
                          [](const Module& one) { return platform::module_name_of(one.file); });
    if (needed != left.end()) add_in_order(sorted, left, needed - left.begin());
  }
  sorted.push_back(module);
}

}  // namespace

std::vector<Module> prepare_modules(const GuestRequest& request, Observer& observer) {
  std::vector<Module> modules;
  std::vector<std::string> symbol_lists;
  for (const fs::path& path : request.modules) {
    if (!is_directory(path)) {
      modules.push_back({path, false});
      continue;
    }
    const std::vector<std::string> files = build_folder(request, path, symbol_lists, observer);
    symbol_lists.push_back(files.back().substr(0, files.back().find("/_/")) +
                           "/_/_/_/module/Module.symvers");
    if (modules.empty() || modules.front().file != files.front())
      modules.insert(modules.begin(), {files.front(), false});
    for (const std::string& file : std::span(files).subspan(1)) modules.push_back({file, true});
  }
  for (const Module& module : modules) {
    const std::string name = platform::module_name_of(module.file);
    const auto is_namesake = [&name](const Module& other) {
      return platform::module_name_of(other.file) == name;
    };
    if (std::ranges::count_if(modules, is_namesake) > 1)
      throw bad_input("two of {} are both the module {}", request.labels.modules, name);
  }
  for (const fs::path& path : request.modules) {
    if (is_directory(path) || module_information(path, "intree") == "Y") continue;
    observer.message(fmt::format(
        "note: {} is prebuilt, so its accesses have no source lines, and its DMA mappings, syncs "
        "and leaks are not checked; give {} its source folder",
        path.string(), request.labels.modules));
  }
  std::vector<Module> sorted;
  while (!modules.empty()) add_in_order(sorted, modules, 0);
  return sorted;
}

}  // namespace rc1000::guest
