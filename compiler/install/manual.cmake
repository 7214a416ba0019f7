# Writes the manual page jaotc-c.1, whose options are those that the compiler's help lists.
execute_process(COMMAND ${COMPILER} --help-all OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "\n\n.*\n\n" OPTIONS "${help}")
string(REPLACE "-" "\\-" OPTIONS "${OPTIONS}")
string(REGEX REPLACE "\n\n([^ \n][^\n]*):\n" "\n.SS \\1\n" OPTIONS "${OPTIONS}")
string(REGEX REPLACE "\n  ([^ \n]+( [^ \n]+)*)  +" "\n.TP\n.B \\1\n" OPTIONS "${OPTIONS}")
string(STRIP "${OPTIONS}" OPTIONS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/jaotc-c.1.in jaotc-c.1 @ONLY)
file(TOUCH jaotc-c.1)
