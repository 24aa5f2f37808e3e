// Gives gdb the names of a kernel's functions, where the kernel has no debug information.
#pragma once

#include <string>

namespace rc1000::guest {

// Converts the text of /proc/kallsyms to an ELF file that has only symbols. Returns "" if the text
// names no function.
std::string elf_from_kallsyms(const std::string& kallsyms);

}  // namespace rc1000::guest
