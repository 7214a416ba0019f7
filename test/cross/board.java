// What a binary must take from the board that it runs on, and not from the machine that built it.
// REQUIRES: cross
// RUN: rm -rf %t && %javac --add-exports java.base/jdk.internal.util=ALL-UNNAMED \
// RUN:   --add-exports java.base/jdk.internal.misc=ALL-UNNAMED -d %t %s && ln -s Board.class %t/link
// DEFINE: %{build} = jaotc-c %{target} -Os --add-exports java.base/jdk.internal.util=ALL-UNNAMED \
// DEFINE:   --add-exports java.base/jdk.internal.misc=ALL-UNNAMED -cp %t Board
// DEFINE: %{check} = FileCheck %s -DCPU=%{cpu}

// RUN: %{build} --static -o %t/static && %{run} %t/static %t/link | %{check} -DPAGE=4096
// RUN: %{build} --sysroot %{sysroot} -o %t/dynamic && %{run} %t/dynamic %t/link | %{check} -DPAGE=4096
// CHECK:      [[CPU]] [[CPU]] true
// CHECK-NEXT: page [[PAGE]]
// CHECK-NEXT: link refused
// CHECK-NEXT: localhost is loopback: true
// CHECK-NEXT: owner root
// CHECK-NEXT: kept 499500

// A Raspberry Pi 3 or a HiFive Unleashed, with 39 bits of addresses.
// RUN: %{run} -cpu %if aarch64 %{cortex-a53%} %else %{sifive-u54%} -R 0x8000000000 %t/static %t/link | %{check} -DPAGE=4096
// RUN: %if aarch64 %{ %{run} -p 16384 %t/static %t/link | %{check} -DPAGE=16384 %}
// RUN: %if aarch64 %{ %{run} -p 65536 %t/static %t/link | %{check} -DPAGE=65536 %}

// RUN: %{build} -Xint %if aarch64 %{-mcpu=cortex-a76%} %else %{-march=rva22u64%} --static -o %t/newer
// RUN: %{run} %t/newer %t/link | %{check} -DPAGE=4096
// RUN: not %{run} -cpu %if aarch64 %{cortex-a53%} %else %{rv64,zba=false,zbb=false%} %t/newer 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: instructions that this one lacks: {{lse rcpc dotprod|zba zbb}}{{$}}

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Locale;
import jdk.internal.misc.Unsafe;
import jdk.internal.util.Architecture;

class Board {
    public static void main(String[] args) throws IOException {
        System.out.println(System.getProperty("os.arch") + " " + Architecture.current().name().toLowerCase(Locale.ROOT)
                + " " + !Architecture.isX64());
        System.out.println("page " + Unsafe.getUnsafe().pageSize());
        try {
            Files.newByteChannel(Path.of(args[0]), LinkOption.NOFOLLOW_LINKS).close();
            System.out.println("link followed");
        } catch (IOException e) {
            System.out.println("link refused");
        }
        System.out.println("localhost is loopback: " + InetAddress.getByName("localhost").isLoopbackAddress());
        System.out.println("owner " + Files.getOwner(Path.of("/")));

        int[][] kept = new int[1000][];
        for (int i = 0; i < 100_000; i++) (kept[i % 1000] = new int[100])[0] = i % 1000;
        System.gc();
        int sum = 0;
        for (int[] array : kept) sum += array[0];
        System.out.println("kept " + sum);
    }
}
