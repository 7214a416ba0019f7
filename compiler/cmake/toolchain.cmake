# Writes toolchain.h, which lets the compiler run lld without clang's driver.
set(LINKER ${LLVM_ROOT}/bin/ld.lld)

# Asks clang how it would link a C program, and splits the arguments at the place of the program's own files.
function(ask_link_arguments name)
  execute_process(
    COMMAND ${CMAKE_C_COMPILER} "-###" --ld-path=${LINKER} -static-libgcc ${ARGN} -Wl,INPUTS -lm -o OUTPUT
    ERROR_VARIABLE command COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE " \"-o\" \"OUTPUT\"" "" command "${command}")
  string(REPLACE "\" \"" "\", \"" command "${command}")
  if(NOT command MATCHES "ld\\.lld\", ([^\n]*), \"INPUTS\", ([^\n]*)")
    message(FATAL_ERROR "Cannot read clang's link command:\n${command}")
  endif()
  set(${name}_BEFORE "${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(${name}_AFTER "${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

ask_link_arguments(LINK_DYNAMIC -no-pie)
ask_link_arguments(LINK_STATIC -static)
configure_file(compiler/cmake/toolchain.h.in generated/toolchain.h @ONLY)
