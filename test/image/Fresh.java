// Nothing of the build machine is in the binary, and each run has a salt of its own.
// RUN: rm -rf %t && mkdir -p %t/here && %javac -d %t/classes %s
// RUN: jaotc-c -cp %t/classes Fresh -o %t/first
// RUN: cd %t/here && env LC_ALL=tr_TR.ISO-8859-9 TZ=Asia/Tokyo HOME=%t/here JAOTC_OPTIONS=-Dfile.encoding=UTF-16 \
// RUN:   jaotc-c -j1 -cp ../classes Fresh -o second
// RUN: cmp %t/first %t/here/second
// RUN: not grep -q -F %t/here %t/first
// RUN: %python -c "import subprocess as s; assert len({s.check_output('%t/first') for _ in range(8)}) > 1"
//
// A property that a class read at build time is not silently ignored.
// RUN: env JAOTC_OPTIONS=-Djava.lang.Integer.IntegerCache.high=999 %t/first 2>&1 | FileCheck %s
// CHECK: Warning: -Djava.lang.Integer.IntegerCache.high=999 has no effect

import java.util.Set;

public class Fresh {
    static final Set<Integer> NUMBERS = Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20);

    public static void main(String[] args) {
        System.out.println(NUMBERS);
    }
}
