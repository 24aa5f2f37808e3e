#include "sw/guest/initramfs.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "base/quoting.h"
#include "base/units.h"
#include "platform/guest/source_lines.h"

namespace rc1000::guest {
namespace {

constexpr std::string_view kInitScript =
#include "init.sh.inc"
    ;

// An archive in cpio's "newc" format.
class Archive {
 public:
  // The size is limited to a fifth of the guest's RAM, which must contain both the archive and its
  // unpacked files, with room to work. It is also limited to 512 MiB, because the format and the
  // boot protocol use 32-bit sizes.
  explicit Archive(const GuestRequest& request)
      : max_bytes_(std::min(request.ram_bytes / 5, std::uint64_t{1} << 29)),
        memory_label_(request.labels.memory) {}

  void begin_with(const std::filesystem::path& archive) { append_padded(read(archive)); }

  void add(const std::string& name, mode_t mode, std::string_view contents = {}) {
    // Inode, mode, owner, group, links, time, size, two devices, the name's size and a checksum.
    const std::array<std::size_t, 13> fields = {
        ++inodes_, mode, 0, 0, 1, 0, contents.size(), 0, 0, 0, 0, name.size() + 1, 0};
    append_padded(fmt::format("070701{:08x}{}{}", fmt::join(fields, ""), name, '\0'));
    append_padded(contents);
  }

  // A symbolic link is followed only if the user named it directly, not if it is inside a folder.
  void add_tree(const std::string& name, const std::filesystem::path& path, bool follows = true) {
    struct stat about{};
    if ((follows ? stat : lstat)(path.c_str(), &about) != 0 ||
        (!S_ISLNK(about.st_mode) && access(path.c_str(), R_OK) != 0))
      throw bad_input("{} cannot be read: {}", path.string(), std::strerror(errno));
    if (S_ISREG(about.st_mode)) return add(name, about.st_mode, read(path));
    if (S_ISLNK(about.st_mode)) return add(name, about.st_mode, read_symlink(path).string());
    if (!S_ISDIR(about.st_mode))
      throw bad_input("{} is neither a file nor a folder", path.string());
    add(name, about.st_mode);
    // The order decides where the files lie in the guest's RAM, so it must be the same everywhere.
    for (const auto& entry :
         std::set<std::filesystem::path>(std::filesystem::directory_iterator(path), {}))
      add_tree(name + "/" + entry.filename().string(), entry, false);
  }

  Descriptor finish() {
    add("TRAILER!!!", 0);
    return std::move(file_);
  }

 private:
  std::string read(const std::filesystem::path& file) const {
    if (bytes_ + file_size(file) <= max_bytes_) return read_file(file);
    throw bad_input(
        "with {}, the guest's files are above {}, which is a fifth of {} or the "
        "limit of 512 MiB",
        file.string(), format_bytes(max_bytes_), memory_label_);
  }

  void append_padded(std::string_view part) {
    constexpr std::array<std::uint8_t, 4> kZeros{};
    const std::size_t padding = -part.size() % kZeros.size();
    bytes_ += part.size() + padding;
    if (file_.write(part) && file_.write({kZeros.data(), padding})) return;
    throw run_failed("the initramfs cannot be made: {}", std::strerror(errno));
  }

  Descriptor file_ = memory_file();
  std::uint64_t max_bytes_;
  const char* memory_label_;
  std::uint64_t bytes_ = 0;
  std::size_t inodes_ = 0;
};

// As modprobe does, this gives a module the kernel's arguments that begin with its name.
std::string parameters_of(const std::filesystem::path& module, const GuestRequest& request) {
  using platform::module_name_of;
  std::string parameters;
  for (const std::string& word : request.kernel_arguments) {
    const std::size_t dot = word.find('.');
    if (dot < word.find('=') && module_name_of(word.substr(0, dot)) == module_name_of(module))
      parameters += " " + shell_word(word.substr(dot + 1));
  }
  return parameters;
}

// Returns the script /rc1000/plan, which calls the functions of init.sh.
std::string plan_for(const GuestRequest& request, const std::vector<Module>& modules) {
  std::string plan;
  std::string unloading;
  for (std::size_t number = 0; const auto& [file, is_checked] : modules) {
    plan += fmt::format("load {} {}{}\n", number, shell_word("/modules/" + name_in_guest(file)),
                        parameters_of(file, request));
    if (request.gdb_script) plan += fmt::format("send_sections {}\n", number);
    if (is_checked) unloading.insert(0, "\nunload " + shell_word(platform::module_name_of(file)));
    ++number;
  }
  if (request.gdb_script && request.kind == GuestKind::kQemu) plan += "send_symbols\n";
  plan += request.command ? "run " + shell_word(*request.command) : "shell";
  if (!request.fetches.empty()) plan += "\nfetch";
  for (const auto& file : request.fetches) plan += " " + shell_word("/work/" + name_in_guest(file));
  return plan + unloading + "\n";
}

}  // namespace

Descriptor make_initramfs(const GuestRequest& request, const std::vector<Module>& modules) {
  constexpr mode_t kOpen = 0755;
  Archive archive(request);
  archive.begin_with(request.initramfs);
  for (const char* folder : {"rc1000", "modules", "work"}) archive.add(folder, S_IFDIR | kOpen);
  archive.add(kGuestInit + 1, S_IFREG | kOpen, kInitScript);
  archive.add("rc1000/plan", S_IFREG | kOpen, plan_for(request, modules));
  for (const Module& module : modules)
    archive.add_tree("modules/" + name_in_guest(module.file), module.file);
  for (const auto& file : request.files) archive.add_tree("work/" + name_in_guest(file), file);
  archive.add("rc1000/last", S_IFREG | kOpen, "whole\n");
  return archive.finish();
}

}  // namespace rc1000::guest
