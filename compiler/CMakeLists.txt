file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS *.c)
file(GLOB main_source CONFIGURE_DEPENDS driver/main.c)
list(REMOVE_ITEM compiler_sources "${main_source}")

find_library(LLVM LLVM PATHS ${LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)

# An archive, so that a test tool links only the parts that it uses.
add_library(compiler STATIC ${compiler_sources})
target_include_directories(compiler SYSTEM PUBLIC ${LLVM_ROOT}/include ${PROJECT_BINARY_DIR}/generated)

# Cached machine code outlives every change to the compiler but one to its back end.
file(GLOB backend_sources CONFIGURE_DEPENDS llvm/*.[ch])
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${backend_sources})
foreach(source ${backend_sources})
  file(SHA1 ${source} source_hash)
  string(SHA1 backend_hash "${backend_hash}${source_hash}")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/backend_sources.h
  CONTENT "#define BACKEND_SOURCES_HASH \"${backend_hash}\"\n")

if(main_source)
  add_executable(jaotc-c ${main_source})
  target_link_libraries(jaotc-c compiler vm ${LLVM})
  add_dependencies(jaotc-c runtime stdlib)
endif()
