# A script: runs VERILATOR with ARGUMENTS on SOURCES, into the folder OUT.
#
# The names of Verilator's files depend on the design, and a build rule's outputs cannot. So they
# are gathered in two of fixed name: fast.cpp, the model's evaluation, and slow.cpp, its set-up and
# its tracing.
file(REMOVE_RECURSE "${OUT}")
file(MAKE_DIRECTORY "${OUT}")

# Verilator cuts a file's name at a space when it cites it, so it is given links with plain paths.
foreach(source IN LISTS SOURCES)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET source FILENAME name)
  list(FIND SOURCES "${source}" number)
  file(CREATE_LINK "${folder}" "${OUT}/source${number}" SYMBOLIC)
  list(APPEND ARGUMENTS "source${number}/${name}")
endforeach()
execute_process(COMMAND "${VERILATOR}" --prefix Vdesign --Mdir . ${ARGUMENTS}
  WORKING_DIRECTORY "${OUT}" COMMAND_ERROR_IS_FATAL ANY)

file(WRITE "${OUT}/fast.cpp" "")
file(WRITE "${OUT}/slow.cpp" "")
file(GLOB parts RELATIVE "${OUT}" "${OUT}/Vdesign*.cpp")
foreach(part IN LISTS parts)
  if(part MATCHES "__Slow|__Syms|__Trace")
    file(APPEND "${OUT}/slow.cpp" "#include \"${part}\"\n")
  else()
    file(APPEND "${OUT}/fast.cpp" "#include \"${part}\"\n")
  endif()
endforeach()
