// Formatter takes its number symbols from NumberSymbols.java.
#include "runtime/class/native.h"

REPLACE("java/util/Formatter", "getDecimalFormatSymbols", "(Ljava/util/Locale;)Ljava/text/DecimalFormatSymbols;",
        "java/util/NumberSymbols");
