file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS *.c)
file(GLOB main_source CONFIGURE_DEPENDS driver/main.c)
list(REMOVE_ITEM compiler_sources "${main_source}")

find_library(LLVM LLVM PATHS ${LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)

# LLVM spends a sixth of its time in the C library's allocator.
find_library(MIMALLOC mimalloc REQUIRED)

# An archive, so that a test tool links only the parts that it uses.
add_library(compiler STATIC ${compiler_sources})
target_include_directories(compiler SYSTEM PUBLIC ${LLVM_ROOT}/include ${PROJECT_BINARY_DIR}/generated)

# Writes a header that defines `macro` as a hash of the files that the patterns match.
function(define_sources_hash header macro)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  foreach(source ${sources})
    file(SHA1 ${source} source_hash)
    string(SHA1 hash "${hash}${source_hash}")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${header} CONTENT "#define ${macro} \"${hash}\"\n")
endfunction()

# Cached machine code outlives every change to the compiler but one to its back end, and packs likewise.
define_sources_hash(backend_sources.h BACKEND_SOURCES_HASH llvm/*.[ch])
define_sources_hash(pack_sources.h PACK_SOURCES_HASH pack/*.[ch] ../runtime/archive/pack_format.[ch]
  ../runtime/classfile/null_message.c)

configure_file(report/report.html ${SUPPORT_DIR} COPYONLY)

if(main_source)
  add_executable(jaotc-c ${main_source})
  target_link_libraries(jaotc-c ${MIMALLOC} compiler vm ${LLVM})
  add_dependencies(jaotc-c runtime stdlib)
endif()
