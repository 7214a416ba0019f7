# Each file in tools/ is a program that lit tests can run by its name.
file(GLOB tool_sources CONFIGURE_DEPENDS tools/*.c)
foreach(source ${tool_sources})
  cmake_path(GET source STEM tool)
  add_executable(${tool} ${source})
  add_dependencies(${tool} stdlib)
  if(tool STREQUAL jaotc-vm)
    # It wants only BLAKE3 from LLVM, and starts much sooner without the shared library.
    target_link_libraries(${tool} compiler vm ${LLVM_ROOT}/lib/libLLVMSupport.a)
  else()
    target_link_libraries(${tool} compiler vm ${LLVM})
  endif()
endforeach()
