rc1000_library(sw/fastaes USES base drivers/rc1000 drivers/gpu EXCEPT library.cpp
  LIBRARIES OpenSSL::Crypto PkgConfig::CRYPTOPP PkgConfig::XXHASH)
# These two files are compiled separately, so that the linker leaves them out of libfastaes, which
# does not call them.
set_source_files_properties(fastaes/key_text.cpp fastaes/password.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
rc1000_headers(sw/bench)

# libfastaes: the same job path, for users' own programs.
add_library(rc1000_fastaes_shared SHARED fastaes/library.cpp)
add_library(rc1000::fastaes ALIAS rc1000_fastaes_shared)
rc1000_own_code(rc1000_fastaes_shared)
target_link_libraries(rc1000_fastaes_shared PRIVATE rc1000::rc1000 rc1000_sw_fastaes)
rc1000_offer(rc1000_fastaes_shared rc1000::rc1000)
target_link_options(rc1000_fastaes_shared PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/fastaes/exports.map")
set_target_properties(rc1000_fastaes_shared PROPERTIES
  OUTPUT_NAME fastaes SOVERSION 1 INSTALL_RPATH $ORIGIN)
install(TARGETS rc1000_fastaes_shared)

rc1000_library(sw/compute USES drivers/gpu models/gpu/simt)

# The OpenCL ICD, which `rc1000 exec` gives to the ICD loader.
rc1000_library(sw/opencl OBJECT USES sw/compute platform/compiler models/gpu/fermi
  PRIVATE Threads::Threads)
target_compile_definitions(rc1000_sw_opencl PRIVATE CL_TARGET_OPENCL_VERSION=300
  CL_USE_DEPRECATED_OPENCL_1_1_APIS "RC1000_VERSION=\"${PROJECT_VERSION}\"")
add_library(rc1000_opencl MODULE)
target_link_libraries(rc1000_opencl PRIVATE rc1000::rc1000 rc1000_sw_opencl)
target_link_options(rc1000_opencl PRIVATE "LINKER:-z,nodelete"
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/opencl/exports.map")
set_target_properties(rc1000_opencl PROPERTIES PREFIX "" OUTPUT_NAME opencl INSTALL_RPATH $ORIGIN/..
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/rc1000")
install(TARGETS rc1000_opencl LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/rc1000")

rc1000_library(sw/html USES base)
rc1000_embed(rc1000_sw_html html/page.css)
rc1000_library(sw/jobs USES sw/fastaes sw/compute traces/export drivers/board platform/machine platform/host_api
  LIBRARIES nlohmann_json::nlohmann_json)
target_compile_definitions(rc1000_sw_jobs PRIVATE "RC1000_LIB_TO_DATA=\"${lib_to_data}\"")
rc1000_library(sw/image USES sw/html sw/jobs EXCEPT codec_module.cpp PRIVATE ${CMAKE_DL_LIBS})
rc1000_library(sw/explore USES sw/html sw/jobs traces/export EXCEPT mpi_module.c
  PRIVATE ${CMAKE_DL_LIBS})
set_property(SOURCE explore/design_build.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
set_property(SOURCE explore/design_build.cpp PROPERTY COMPILE_DEFINITIONS
  "RC1000_LIB_TO_DATA=\"${lib_to_data}\"" "RC1000_LIB_TO_INCLUDE=\"${lib_to_include}\""
  "RC1000_VERILATOR_VERSION=\"${verilator_VERSION}\"" "RC1000_SANITIZER_FLAG=\"${RC1000_SANITIZER_FLAG}\"")
rc1000_library(sw/stress USES sw/explore)
rc1000_library(sw/papers USES sw/explore PRIVATE tomlplusplus::tomlplusplus)
rc1000_embed(rc1000_sw_papers papers/data/cluster.toml papers/data/finalists.toml
  papers/data/gpu.cl papers/data/gpu.toml papers/data/hls.toml papers/data/parallelism.toml papers/data/rc1000.toml)
rc1000_library(sw/guest USES platform/guest EXCEPT rc1000_crypt.c PRIVATE Threads::Threads)
target_compile_definitions(rc1000_sw_guest PRIVATE "RC1000_LIB_TO_DATA=\"${lib_to_data}\"")
rc1000_embed(rc1000_sw_guest guest/init.sh)

# All of the program but its main(), so that tests can call its parsers. It is an object library
# because each command registers itself, and nothing else refers to its file.
rc1000_library(sw/cli OBJECT USES sw/image sw/papers sw/stress sw/guest traces/report EXCEPT main.cpp
  LIBRARIES CLI11::CLI11)
target_compile_definitions(rc1000_sw_cli PRIVATE "RC1000_VERSION=\"${PROJECT_VERSION}\"")

# A run spends almost none of its time in these libraries, so they are compiled for build speed.
foreach(library opencl html jobs image explore stress papers guest cli)
  rc1000_compile_in_units(rc1000_sw_${library} 38)
  target_compile_options(rc1000_sw_${library} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

add_executable(rc1000 cli/main.cpp)
rc1000_own_code(rc1000)
target_link_libraries(rc1000 PRIVATE rc1000_sw_cli rc1000_simulator)
add_dependencies(rc1000 rc1000_design_aes) # the other designs are built only with everything
install(TARGETS rc1000)

set(manual "${CMAKE_INSTALL_MANDIR}/man1")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${manual}")
add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/${manual}/rc1000.1"
  COMMAND rc1000 __manual > "${PROJECT_BINARY_DIR}/${manual}/rc1000.1" DEPENDS rc1000 VERBATIM)
add_custom_target(rc1000_manual ALL DEPENDS "${PROJECT_BINARY_DIR}/${manual}/rc1000.1")
install(FILES "${PROJECT_BINARY_DIR}/${manual}/rc1000.1" DESTINATION "${manual}")

# The image codec module, which `rc1000 image` loads at run time.
add_library(rc1000_image MODULE image/codec_module.cpp)
rc1000_own_code(rc1000_image sw/image)
target_link_libraries(rc1000_image PRIVATE fmt::fmt PkgConfig::GRAPHICSMAGICK)
set_target_properties(rc1000_image PROPERTIES PREFIX "" OUTPUT_NAME image
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/rc1000")
add_dependencies(rc1000_sw_image rc1000_image)
install(TARGETS rc1000_image LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/rc1000")

# The MPI module, which `rc1000 sweep` and `stress` load under mpirun.
if(OPENMPI_FOUND)
  add_library(rc1000_mpi MODULE explore/mpi_module.c)
  rc1000_own_code(rc1000_mpi sw/explore)
  target_link_libraries(rc1000_mpi PRIVATE PkgConfig::OPENMPI)
  set_target_properties(rc1000_mpi PROPERTIES PREFIX "" OUTPUT_NAME mpi
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/rc1000")
  install(TARGETS rc1000_mpi LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/rc1000")
endif()

# The helper module that the Python package uses for simulated threads.
add_library(rc1000_python_relay MODULE python/relay.c)
rc1000_own_code(rc1000_python_relay)
target_link_libraries(rc1000_python_relay PRIVATE PkgConfig::FFI Threads::Threads)
set_target_properties(rc1000_python_relay PROPERTIES PREFIX "" OUTPUT_NAME python_relay
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/rc1000")
install(TARGETS rc1000_python_relay LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/rc1000")

# A program for the Linux guest, which has no shared libraries.
add_executable(rc1000-crypt EXCLUDE_FROM_ALL guest/rc1000_crypt.c)
rc1000_own_code(rc1000-crypt drivers/linux)
target_link_options(rc1000-crypt PRIVATE -static)
set_target_properties(rc1000-crypt PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/guest")

if(RC1000_BUILD_TESTS)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
  add_subdirectory(examples)
  get_directory_property(examples DIRECTORY examples BUILDSYSTEM_TARGETS)
  list(FILTER examples EXCLUDE REGEX "^design_")
  foreach(example IN LISTS examples)
    rc1000_own_code(${example})
  endforeach()
endif()
