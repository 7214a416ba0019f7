# Builds the runtime of each triple in CROSS_TARGETS with every build, so that none can fall behind the compiler.
# fetch-sysroot must have run for each.
set(CROSS_TARGETS "" CACHE STRING "The targets to install besides the host")
include(ExternalProject)
foreach(triple ${CROSS_TARGETS})
  set(folder ${SUPPORT_DIR}/${triple})
  ExternalProject_Add(${triple} SOURCE_DIR ${PROJECT_SOURCE_DIR} PREFIX targets BINARY_DIR targets/${triple}
    CMAKE_ARGS -DCROSS_TARGET=${triple} -DSUPPORT_DIR=${folder} -DJDK_HOME=${JDK_HOME} -DLLVM_ROOT=${LLVM_ROOT}
               -DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target runtime BUILD_ALWAYS ON USES_TERMINAL_BUILD ON INSTALL_COMMAND "")
endforeach()
