# What `cmake --install` and CPack put together: the compiler, the JDK's class library, and machine code for that.
set(support lib/jaotc-c)
set(extras ${CMAKE_CURRENT_BINARY_DIR})

# Cached code belongs to the very bytes of the compiler, so installing must not rewrite them.
set_target_properties(jaotc-c PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH ${LLVM_ROOT}/lib)

add_custom_command(OUTPUT jaotc-c.1
  COMMAND ${CMAKE_COMMAND} -DCOMPILER=$<TARGET_FILE:jaotc-c> -DVERSION=${PROJECT_VERSION}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake
  DEPENDS jaotc-c manual.cmake jaotc-c.1.in VERBATIM)
add_custom_target(manual ALL DEPENDS jaotc-c.1)

# javac, and the cache that building it and a typical program leaves. It takes minutes, so only installing asks for it.
set(with_cache ${CMAKE_COMMAND} -E env XDG_CACHE_HOME=${extras}/cache)
add_custom_command(OUTPUT javac
  COMMAND ${with_cache} $<TARGET_FILE:jaotc-c> --jdk ${JDK_HOME} -m jdk.compiler/com.sun.tools.javac.Main -o javac.new
  COMMAND ${with_cache} ${CMAKE_CURRENT_SOURCE_DIR}/precompile $<TARGET_FILE:jaotc-c> ${JDK_HOME} programs
  COMMAND ${CMAKE_COMMAND} -E rename javac.new javac
  DEPENDS jaotc-c ${SUPPORT_DIR}/runtime.o COMMENT "Compiling the class library and javac" VERBATIM)
add_custom_target(precompiled DEPENDS javac)
install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" --build \"${PROJECT_BINARY_DIR}\" --target precompiled
                              COMMAND_ERROR_IS_FATAL ANY)")

install(TARGETS jaotc-c DESTINATION bin)
install(DIRECTORY ${SUPPORT_DIR}/ DESTINATION ${support})
install(PROGRAMS ${extras}/javac DESTINATION ${support})
install(DIRECTORY ${extras}/cache/jaotc-c/ DESTINATION ${support}/precompiled)

# Distributions make many of a JDK's files links into /etc, so they are copied by content.
file(GLOB_RECURSE jdk_files FOLLOW_SYMLINKS RELATIVE ${JDK_HOME} ${JDK_HOME}/conf/* ${JDK_HOME}/lib/security/*
  ${JDK_HOME}/legal/* ${JDK_HOME}/NOTICE)
foreach(name release lib/modules lib/tzdb.dat lib/jrt-fs.jar ${jdk_files})
  if(EXISTS ${JDK_HOME}/${name} AND NOT name MATCHES "^lib/security/cacerts")
    file(REAL_PATH ${JDK_HOME}/${name} original)
    cmake_path(GET name PARENT_PATH folder)
    cmake_path(GET name FILENAME last)
    install(FILES ${original} DESTINATION ${support}/jdk/${folder} RENAME ${last})
  endif()
endforeach()
# A binary takes its certificates from the system that it runs on.
file(TOUCH ${extras}/cacerts)
install(FILES ${extras}/cacerts DESTINATION ${support}/jdk/lib/security)

install(FILES ${extras}/jaotc-c.1 DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME jaotc-c)
install(DIRECTORY ../maven-plugin ${PROJECT_SOURCE_DIR}/examples DESTINATION share/jaotc-c PATTERN target EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/jaotc-c)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The jaotc-c developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Ahead-of-time compiler from Java to native executables")
set(CPACK_PACKAGE_FILE_NAME jaotc-c-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
# With the linker and the C library's start files. To find libraries itself, CPack would run `file` on every cache entry.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
string(REGEX REPLACE ".*/([0-9]+)/libgcc.a.*" "\\1" gcc_version "${libgcc}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "lld-22, libllvm22, libmimalloc2.0, libc6-dev, libgcc-${gcc_version}-dev")
include(CPack)
