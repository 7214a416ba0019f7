file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS *.c)
file(GLOB main_source CONFIGURE_DEPENDS driver/main.c)
list(REMOVE_ITEM compiler_sources "${main_source}")

find_library(LLVM LLVM PATHS ${LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)

# An archive, so that a test tool links only the parts that it uses.
add_library(compiler STATIC ${compiler_sources})
target_include_directories(compiler SYSTEM PUBLIC ${LLVM_ROOT}/include ${PROJECT_BINARY_DIR}/generated)

if(main_source)
  add_executable(jaotc-c ${main_source})
  target_link_libraries(jaotc-c compiler vm ${LLVM})
  add_dependencies(jaotc-c runtime stdlib)
endif()
