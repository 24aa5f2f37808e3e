// The commands of `rc1000`. Each prints its result, and throws what stops it.
#pragma once

#include "sw/cli/failure.h"
#include "sw/cli/options.h"

namespace rc1000::cli {

Exit run(const Options& options);
Exit compare(const Options& options);

Exit encrypt_file(const Options& options);
Exit decrypt_file(const Options& options);
Exit crypt_image(const Options& options);
Exit run_benchmark(const Options& options);
Exit reproduce(const Options& options);

Exit list_devices(const Options& options);
Exit list_designs(const Options& options);
Exit print_config(const Options& options);

Exit build_design(const Options& options);
Exit estimate_area(const Options& options);
Exit sweep(const Options& options);

// Its exit status may be any that the guest's command gives.
Exit run_guest(const Options& options);

Exit summarise_trace(const Options& options);
Exit list_trace(const Options& options);
Exit diff_traces(const Options& options);
Exit export_trace(const Options& options);
std::vector<std::string> export_formats();
Exit report_trace(const Options& options);

}  // namespace rc1000::cli
