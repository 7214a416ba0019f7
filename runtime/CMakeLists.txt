# `vm` is the runtime with stdlib's natives. The compiler, the test tools and users' binaries all hold it.
file(GLOB_RECURSE vm_sources CONFIGURE_DEPENDS *.c *.S ${PROJECT_SOURCE_DIR}/stdlib/*.c)
file(GLOB main_source CONFIGURE_DEPENDS vm/main.c archive/old_formats.c)
list(REMOVE_ITEM vm_sources ${main_source})
file(GLOB other_cpus_sources arch/*/*)
list(FILTER other_cpus_sources EXCLUDE REGEX /arch/${CMAKE_SYSTEM_PROCESSOR}/)
list(REMOVE_ITEM vm_sources ${other_cpus_sources})

# Static, because a binary needs only libc and libm.
find_library(ZLIB libz.a REQUIRED)
find_library(ZSTD libzstd.a REQUIRED)
find_library(FFI libffi.a REQUIRED)

# The interpreter's handlers jump to each other, and most call nothing.
file(GLOB handler_sources interp/ops_*.c)
set_source_files_properties(${handler_sources} PROPERTIES COMPILE_OPTIONS -momit-leaf-frame-pointer)

# Compaction counts bits for every reference. Binaries need x86-64-v2, which has the instruction.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(gc/compact.c PROPERTIES COMPILE_OPTIONS -mpopcnt)
endif()

add_library(vm OBJECT ${vm_sources})
target_link_libraries(vm PUBLIC ${ZLIB} ${ZSTD} ${FFI} m)
target_include_directories(vm SYSTEM PRIVATE ${JDK_HOME}/include ${JDK_HOME}/include/linux)

# runtime.o is what users' binaries link: the VM, main(), and the parts of zlib, zstd and libffi that those use.
# Unlike an archive, one object keeps the natives, which are found by section and not by symbol.
set(runtime_objects $<TARGET_OBJECTS:vm>)
if(main_source)
  add_library(binary_main OBJECT ${main_source})
  list(APPEND runtime_objects $<TARGET_OBJECTS:binary_main>)
endif()
add_custom_command(OUTPUT ${SUPPORT_DIR}/runtime.o
  COMMAND ${LINKER} -r -o ${SUPPORT_DIR}/runtime.o ${runtime_objects} ${ZLIB} ${ZSTD} ${FFI}
  DEPENDS ${runtime_objects} COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(runtime DEPENDS ${SUPPORT_DIR}/runtime.o)
add_dependencies(runtime vm)
