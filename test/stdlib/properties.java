// The properties that describe the machine equal the JDK's, in locales that exist and in those that do not.
// RUN: rm -rf %t && %javac -d %t %s
// DEFINE: %{locale} =
// DEFINE: %{launch} = -Dgiven=a=b -Dempty -Duser.name=other -cp %t Machine one 'two words' '' -Dthree
// DEFINE: %{compare} = env LC_ALL= LC_CTYPE= LC_MESSAGES= %{locale} %java %{launch} > %t.expected && \
// DEFINE:   env LC_ALL= LC_CTYPE= LC_MESSAGES= %{locale} jaotc-vm %{launch} | diff %t.expected -
// REDEFINE: %{locale} = LANG=
// RUN: %{compare}
// REDEFINE: %{locale} = LANG=C.UTF-8 LD_LIBRARY_PATH=/extra
// RUN: %{compare}
// REDEFINE: %{locale} = LANG=C.UTF-8 LC_CTYPE=POSIX
// RUN: %{compare}
// REDEFINE: %{locale} = LANG=C.UTF-8 LC_PAPER=qq_QQ
// RUN: %{compare}
// REDEFINE: %{locale} = LANG=en_US.UTF-8
// RUN: %{compare}
import java.util.TreeMap;

class Machine {
    public static void main(String[] args) {
        String ours = "java\\.(home|class\\.path|vm\\.(name|vendor|info|compressedOopsMode))|sun\\.(boot|management)\\..*";
        new TreeMap<>(System.getProperties()).forEach((key, value) -> {
            if (!key.toString().matches(ours)) System.out.println(key + "=" + value);
        });
    }
}
