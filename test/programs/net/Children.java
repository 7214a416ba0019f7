// Child processes: their streams, surroundings, exit codes and handles.
import java.io.*;
import java.nio.file.*;
import java.util.*;

public class Children {
    static void run(ProcessBuilder builder) throws InterruptedException {
        try {
            Process child = builder.start();
            System.out.println(child.inputReader().lines().toList() + " " + child.waitFor());
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
    }

    static ProcessBuilder shell(String script) {
        return new ProcessBuilder("sh", "-c", script);
    }

    public static void main(String[] args) throws Exception {
        run(shell("echo out; echo error >&2; exit 3").redirectErrorStream(true));
        run(new ProcessBuilder("printf", "<%s>", "", "two words"));
        ProcessBuilder surroundings = shell("echo $ONLY $HOME; pwd").directory(new File("/"));
        surroundings.environment().clear();
        surroundings.environment().put("ONLY", "this");
        run(surroundings);
        run(new ProcessBuilder("./missing"));
        run(shell("true").directory(new File("missing")));
        File script = Files.writeString(Path.of("script"), "echo $0 $1\n").toFile();
        run(new ProcessBuilder("./script"));
        script.setExecutable(true);
        run(new ProcessBuilder("./script", "argument"));
        var pipeline = ProcessBuilder.startPipeline(List.of(shell("echo abc"), new ProcessBuilder("tr", "b", "X")));
        System.out.println(pipeline.getLast().inputReader().readLine());

        Process echo = new ProcessBuilder("cat", "-").start();
        echo.getOutputStream().write(7);
        echo.getOutputStream().flush();
        System.out.println(echo.getInputStream().read() + " " + echo.isAlive());
        ProcessHandle handle = echo.toHandle(), self = ProcessHandle.current();
        System.out.println(handle.parent().orElseThrow().equals(self) + " " + self.children().anyMatch(handle::equals));
        System.out.println(handle.info().commandLine() + " " + handle.info().user());
        System.out.println(handle.destroy() + " " + echo.waitFor() + " " + handle.isAlive());
    }
}
