#include "compiler/driver/help.h"

#include "compiler/driver/files.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

static const char usage[] = "Usage: jaotc-c [options] app.jar | Main.java\n"
                            "       jaotc-c [options] -cp a.jar:classes MainClass\n"
                            "       jaotc-c [options] [-p mods] -m module[/MainClass]\n"
                            "Compiles a Java program to an executable that needs no JDK.\n";

// An option's line starts with two spaces, and two more end its spellings.
static const char common_options[] = "\n"
                                     "  -o FILE             The executable (default: named after the program).\n"
                                     "  -cp PATH            Jars and class folders, separated by ':'; 'lib/*' works.\n"
                                     "  -O0 ... -O3, -Os    How hard to optimise (default: -O2).\n"
                                     "  -g                  Add what gdb needs for Java lines and variables.\n"
                                     "  --static            Link the C library in too.\n"
                                     "  --trim              Drop what only a computed name could reach in the JDK.\n"
                                     "  --pgo-instrument    Make an executable that writes default.jprof at exit.\n"
                                     "  --pgo=FILE          Optimise by such a profile. Several may be given.\n"
                                     "  --report FILE       Show what fills the executable, as .html or .json.\n"
                                     "  -q, --quiet         Print only warnings and errors.\n"
                                     "  -v, --verbose       Report what the build does.\n"
                                     "  -h, --help          Print the common options.\n"
                                     "  --help-all          Print every option.\n"
                                     "  --version           Print the version.\n";

static const char other_options[] =
    "\nInputs:\n"
    "  -jar FILE           The same as FILE alone.\n"
    "  -classpath PATH, --class-path PATH  The same as -cp.\n"
    "  -p PATH, --module-path PATH  Modules and their folders, separated by ':'.\n"
    "  -m MODULE[/CLASS], --module MODULE[/CLASS]  The main module.\n"
    "  --add-modules A,B   Resolve and include modules that the program does not name.\n"
    "  --limit-modules A,B  Limit the observable modules.\n"
    "  --jdk DIR           The JDK 25 to take the class library from.\n"
    "  @FILE               Read further arguments from a file.\n"
    "\nThe build:\n"
    "  --output FILE       The same as -o.\n"
    "  --output-folder DIR  Write the executable there.\n"
    "  -j N                Compile on N threads (default: one for each processor).\n"
    "  -march=CPU          x86-64-v2, -v3, -v4 or native (default: any from v2, using v3 where it pays).\n"
    "  --keep A,B          What --trim must keep: 'java.util.Scanner', 'java.sql.*', 'locale:de', "
    "'charset:Shift_JIS'.\n"
    "  --target TRIPLE     aarch64-linux-gnu, riscv64-linux-gnu or x86_64-linux-gnu (default: this machine).\n"
    "  -mcpu=CORE          With --target: a core such as cortex-a76. There -march is as armv8.2-a or rva22u64.\n"
    "  --sysroot DIR       Link against the C library in this copy of a board's root folder.\n"
    "  --gc=NAME           The garbage collector: parallel (the default), serial or epsilon.\n"
    "  -Xint               Make no machine code at all.\n"
    "\nLooking inside:\n"
    "  --why METHOD        Print the chain of calls that gave a method machine code.\n"
    "  --emit=STAGE        Print the main class, or what --print chooses, as ssa, llvm or asm.\n"
    "\nFinding faults (a PATTERN is a glob over names such as 'java/lang/String.length()I'):\n"
    "  --interpret=PATTERN  Give these methods no machine code.\n"
    "  --print=PATTERN     Print the stages of these methods.\n"
    "  --print-after=STAGE  Print only after 'build', a pass, 'llvm' or 'asm'.\n"
    "  --skip-pass=NAME    Leave out one pass.\n"
    "  --no-link           Stop once there is machine code. The target need not be installed.\n"
    "  --verify-ir         Check the IR after each pass.\n";

static const char closing[] = "\n"
                              "JVM options (-Dk=v, -Xmx, -Xss, -ea, --add-opens, ...) become the executable's\n"
                              "defaults; JAOTC_OPTIONS overrides them. native-image's flags are accepted.\n";

static const char jvm_options[] = " --add-exports --add-reads --enable-preview --enable-native-access -verbose:class "
                                  "-verbose:gc -enableassertions -Xms -Xmn --no-fallback ";

void help_print(bool all) { printf("%s%s%s%s", usage, common_options, all ? other_options : "", closing); }

enum { LONGEST_OPTION = 40 };

// Counts insertions, deletions, replacements and swaps of neighbours. Case does not count.
static size_t edit_distance(const char *a, const char *b) {
  size_t rows = strlen(a), columns = strlen(b), cost[LONGEST_OPTION + 1][LONGEST_OPTION + 1];
  if (rows > LONGEST_OPTION || columns > LONGEST_OPTION) return SIZE_MAX;
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      cost[i][j] = i + j;
      if (!i || !j) continue;
      bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
      cost[i][j] = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differs);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[rows][columns];
}

static const char *without_dashes(const char *option) { return option + strspn(option, "-"); }

const char *help_suggest(const char *mistyped) {
  const char *typed = without_dashes(lasting_format("%.*s", (int)strcspn(mistyped, "="), mistyped)), *best = NULL;
  size_t best_distance = strlen(typed) / 3 + 1;
  TextList words = {0};
  text_split(&words, lasting_format("%s%s%s%s", common_options, other_options, closing, jvm_options), " \n,=(");
  VECTOR_EACH (word, &words) {
    if (**word != '-' || text_ends_with(*word, ".")) continue;
    const char *name = without_dashes(*word);
    size_t distance = edit_distance(typed, name);
    if (strlen(typed) > 3 && text_after(name, typed)) distance = MIN(distance, 1);
    if (distance >= best_distance) continue;
    best = *word;
    best_distance = distance;
  }
  free(words.items);
  return best;
}
