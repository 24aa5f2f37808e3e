# Compiles the design aes with a profile from training_run.c, which needs GCC.
#
# The code that evaluates the two models is compiled into an instrumented design file, and again
# into the real one. Those objects take the place of the same ones in rc1000_design_aes_models.
set(design rc1000_design_aes)
set(instrumented ${design}_instrumented)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/${design}.verilated")
set(profile "${CMAKE_CURRENT_BINARY_DIR}/${design}.profile")

set(evaluation "${generated}/Vdesign.fast.cpp" "${generated}/Vshell.fast.cpp")
set_source_files_properties(${evaluation} PROPERTIES
  COMPILE_OPTIONS "-w;-fmacro-prefix-map=${generated}/=")
target_sources(${design} PRIVATE ${evaluation})

add_library(${instrumented} MODULE)
foreach(property SOURCES COMPILE_OPTIONS LINK_LIBRARIES LINK_OPTIONS VISIBILITY_INLINES_HIDDEN)
  get_target_property(value ${design} ${property})
  set_property(TARGET ${instrumented} PROPERTY ${property} "${value}")
endforeach()
set_target_properties(${instrumented} PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" EXPORT_COMPILE_COMMANDS OFF)

# A compiler cache would not know that an object depends on its profile.
set_target_properties(${design} ${instrumented} PROPERTIES CXX_COMPILER_LAUNCHER "")

# With -dumpdir, both compilations of a source name the same profile.
target_compile_options(${instrumented} PRIVATE -fprofile-generate "SHELL:-dumpdir \"${profile}/\"")
target_link_options(${instrumented} PRIVATE -fprofile-generate)
target_compile_options(${design} PRIVATE -fprofile-use -fprofile-partial-training
  "SHELL:-dumpdir \"${profile}/\"")

add_executable(rc1000_training_run training_run.c)
rc1000_own_code(rc1000_training_run)
target_link_libraries(rc1000_training_run PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(rc1000_training_run PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_custom_command(OUTPUT "${profile}/entry.cpp.gcda"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${profile}"
  COMMAND rc1000_training_run $<TARGET_FILE:${instrumented}>
  DEPENDS ${instrumented}
  COMMENT "Profiling the design aes"
  VERBATIM)
add_custom_target(${design}_profile DEPENDS "${profile}/entry.cpp.gcda")
add_dependencies(${design} ${design}_profile)
