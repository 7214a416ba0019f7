# The Java replacements and the data files. The natives in this folder are part of the `vm` target.
file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS *.java)
file(GLOB data_files CONFIGURE_DEPENDS *.txt)
list(REMOVE_ITEM data_files ${CMAKE_CURRENT_LIST_FILE})

set(outputs)
if(java_sources)
  # Like the rest of java.base, these concatenate strings without invokedynamic.
  add_custom_command(OUTPUT classes.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${SUPPORT_DIR}/classes
    COMMAND ${JDK_HOME}/bin/javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -proc:none -XDstringConcat=inline
            --patch-module java.base=${CMAKE_CURRENT_SOURCE_DIR} -d ${SUPPORT_DIR}/classes ${java_sources}
    COMMAND ${CMAKE_COMMAND} -E touch classes.stamp
    DEPENDS ${java_sources} COMMENT "Compiling stdlib's Java classes" VERBATIM)
  list(APPEND outputs classes.stamp)
endif()

foreach(file ${data_files})
  cmake_path(GET file FILENAME name)
  add_custom_command(OUTPUT ${SUPPORT_DIR}/${name}
    COMMAND ${CMAKE_COMMAND} -E copy ${file} ${SUPPORT_DIR} DEPENDS ${file} VERBATIM)
  list(APPEND outputs ${SUPPORT_DIR}/${name})
endforeach()

add_custom_target(stdlib ALL DEPENDS ${outputs})
