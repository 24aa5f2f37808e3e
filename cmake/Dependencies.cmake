# Everything comes from the distribution; `./dev` has the Debian package names.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
if(POLICY CMP0144)
  cmake_policy(SET CMP0144 NEW) # VERILATOR_ROOT may give its location
endif()
find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})
find_package(ZLIB REQUIRED)

pkg_search_module(CRYPTOPP REQUIRED IMPORTED_TARGET libcrypto++ libcryptopp)
pkg_check_modules(FFI REQUIRED IMPORTED_TARGET libffi)
pkg_check_modules(GRAPHICSMAGICK REQUIRED IMPORTED_TARGET GraphicsMagick)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(OPENMPI IMPORTED_TARGET ompi-c) # optional
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET systemc)
# The packaged library was built as C++17, and checks that by a symbol's name.
set(RC1000_SYSTEMC_STANDARD 201703L CACHE STRING "The __cplusplus that SystemC was built with")
target_compile_definitions(PkgConfig::SYSTEMC INTERFACE SC_CPLUSPLUS=${RC1000_SYSTEMC_STANDARD})
# SystemC 2.3.4 needs SC_HAS_PROCESS, and 3.0 deprecates it.
target_compile_definitions(PkgConfig::SYSTEMC INTERFACE SC_ALLOW_DEPRECATED_IEEE_API)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # In C++20, g++ 12 reports a false overflow in the code that builds the names of TLM sockets.
  target_compile_options(PkgConfig::SYSTEMC INTERFACE -Wno-array-bounds -Wno-stringop-overflow)
endif()
