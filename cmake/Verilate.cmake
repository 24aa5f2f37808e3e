# A script: runs VERILATOR with ARGUMENTS into the folder OUT.
#
# The names of Verilator's files depend on the design, and a build rule's outputs cannot. So they
# are gathered in two of fixed name: fast.cpp, the model's evaluation, and slow.cpp, its set-up and
# its tracing.
file(REMOVE_RECURSE "${OUT}")
file(MAKE_DIRECTORY "${OUT}")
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
