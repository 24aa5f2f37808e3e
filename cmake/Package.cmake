# Installs the files that users need to build their own designs and programs: the headers, the RTL,
# the sources of a design file, and package/. The build tree has links to them at the same relative
# paths, so it can be used as an installation.
include(CMakePackageConfigHelpers)
include(cmake/package/DesignRuntime.cmake)
include(cmake/package/Designs.cmake)

add_library(rc1000_design_runtime STATIC)
_rc1000_design_runtime(rc1000_design_runtime "${PROJECT_SOURCE_DIR}")
rc1000_headers(models/fpga/design_file)
target_link_libraries(rc1000_design_runtime PUBLIC rc1000_models_fpga_design_file_headers)
get_target_property(hooks rc1000_design_runtime SOURCES)
list(FILTER hooks INCLUDE REGEX "/design_file/")
set_source_files_properties(${hooks} PROPERTIES COMPILE_OPTIONS "${RC1000_WARNINGS}")
set_target_properties(rc1000_design_runtime PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/rc1000")
install(TARGETS rc1000_design_runtime ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}/rc1000")

# Limits a library's usage requirements to the public headers and the named libraries.
function(rc1000_offer target)
  set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${ARGN}"
    INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

# Installs a file or a folder of the source tree in `destination`. A third argument renames a file.
function(rc1000_ship path destination)
  cmake_path(GET path FILENAME name)
  if(ARGC EQUAL 3)
    set(name ${ARGV2})
  endif()
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${destination}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${path}" "${PROJECT_BINARY_DIR}/${destination}/${name}"
    SYMBOLIC)
  if(IS_DIRECTORY "${PROJECT_SOURCE_DIR}/${path}")
    install(DIRECTORY "${path}/" DESTINATION "${destination}/${name}" PATTERN __pycache__ EXCLUDE
      PATTERN ".*" EXCLUDE PATTERN *.egg-info EXCLUDE REGEX "/sw/python/build$" EXCLUDE)
  else()
    install(FILES "${path}" DESTINATION "${destination}" RENAME "${name}")
  endif()
endfunction()

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/rc1000")
set(data "${CMAKE_INSTALL_DATADIR}/rc1000")
rc1000_ship(include/rc1000 "${CMAKE_INSTALL_INCLUDEDIR}")
rc1000_ship(drivers/pp1000/pp1000.h "${CMAKE_INSTALL_INCLUDEDIR}")
rc1000_ship(sw/fastaes/fastaes.h "${CMAKE_INSTALL_INCLUDEDIR}")
rc1000_ship(sw/papers/data "${data}" papers)
rc1000_ship(platform/presets "${data}")
foreach(part aes bridges common finalists primitives shell)
  rc1000_ship(rtl/${part} "${data}/rtl")
endforeach()
rc1000_ship(models/fpga/design_file "${data}/models/fpga")
rc1000_ship(sw/examples "${data}")
rc1000_ship(sw/python "${data}")
rc1000_ship(drivers/linux "${data}")
install(PROGRAMS sw/guest/guest.sh DESTINATION "${data}")
rc1000_ship(sw/guest/kernel "${data}")
rc1000_ship(sw/cli/rc1000.bash "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" rc1000)
foreach(document README.md CHANGELOG.md docs LICENSE)
  rc1000_ship(${document} "${CMAKE_INSTALL_DATADIR}/doc/rc1000-vp")
endforeach()
file(GLOB pages RELATIVE "${PROJECT_SOURCE_DIR}/docs" CONFIGURE_DEPENDS docs/*.md)
install(CODE "
  set(PAGES ${pages})
  set(GUIDES [[${CMAKE_INSTALL_DATADIR}/doc/rc1000-vp/docs]])
  set(DATA [[${data}]])
  set(INCLUDE [[${CMAKE_INSTALL_INCLUDEDIR}]])
  include([[${PROJECT_SOURCE_DIR}/cmake/RelinkGuides.cmake]])")
foreach(part DesignRuntime.cmake Designs.cmake rc1000_registers rc1000_verilate)
  rc1000_ship(cmake/package/${part} "${package}")
endforeach()

file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH lib_to_data "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_DATADIR}")
set(config "${PROJECT_BINARY_DIR}/${package}/rc1000Config")
configure_file(cmake/package/rc1000Config.cmake.in "${config}.cmake" @ONLY)
# A program for one release keeps working with later ones (docs/compatibility.md).
write_basic_package_version_file("${config}Version.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES "${config}.cmake" "${config}Version.cmake" DESTINATION "${package}")
foreach(name rc1000 rc1000-device rc1000-systemc pp1000 fastaes)
  set(pc "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/pkgconfig/${name}.pc")
  configure_file(cmake/package/${name}.pc.in "${pc}" @ONLY)
  install(FILES "${pc}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
