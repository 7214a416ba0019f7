cmake_minimum_required(VERSION 3.25)

# The runtime needs clang's calling conventions, from the LLVM release that generates the code.
set(LLVM_ROOT /usr/lib/llvm-22 CACHE PATH "LLVM 22, with clang and lld")
set(CMAKE_C_COMPILER ${LLVM_ROOT}/bin/clang)
if(CROSS_TARGET)
  include(compiler/cmake/cross_toolchain.cmake)
endif()
project(jaotc-c VERSION 0.1.0 LANGUAGES C ASM)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# What the compiler needs at hand when it builds a program. It finds this folder relative to its own executable.
if(NOT CROSS_TARGET)
  set(SUPPORT_DIR ${PROJECT_BINARY_DIR}/lib/jaotc-c)
endif()
file(MAKE_DIRECTORY ${SUPPORT_DIR})

include(compiler/cmake/jdk.cmake)
include(compiler/cmake/toolchain.cmake)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE)
# Code and metadata have 32-bit addresses, the stack walker follows frame pointers, and Java's arithmetic is exact.
add_compile_options(-fno-pic -fno-omit-frame-pointer -fno-asynchronous-unwind-tables -ffunction-sections -fdata-sections
  "$<$<COMPILE_LANGUAGE:C>:-std=gnu23;-Wall;-Wextra;-Werror;-fsigned-char;-fno-strict-aliasing;-fwrapv;-ffp-contract=off>")
add_link_options(-no-pie -fuse-ld=lld LINKER:--as-needed)

add_subdirectory(runtime)
if(CROSS_TARGET)
  return()
endif()
include(compiler/cmake/cross_targets.cmake)
add_subdirectory(stdlib)
add_subdirectory(compiler)
add_subdirectory(compiler/install)
add_subdirectory(test)
