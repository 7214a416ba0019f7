package jaotc.maven;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Compiles the project's jar and its run-time dependencies to an executable. */
@Mojo(name = "compile", defaultPhase = LifecyclePhase.PACKAGE, threadSafe = true,
        requiresDependencyResolution = ResolutionScope.RUNTIME)
public class CompileMojo extends AbstractMojo {
    /** By default the jar's Main-Class. */
    @Parameter(property = "jaotc.mainClass")
    private String mainClass;

    /** The executable's name in the build folder. */
    @Parameter(property = "jaotc.imageName", defaultValue = "${project.artifactId}")
    private String imageName;

    /** Further options for the compiler, one in each element. */
    @Parameter(property = "jaotc.buildArgs")
    private List<String> buildArgs = new ArrayList<>();

    /** The compiler: a path, or a name on PATH. */
    @Parameter(property = "jaotc.executable", defaultValue = "jaotc-c")
    private String executable;

    @Parameter(property = "jaotc.skip")
    private boolean skip;

    @Parameter(defaultValue = "${project.basedir}", readonly = true)
    private File projectFolder;

    @Parameter(defaultValue = "${project.build.directory}", readonly = true)
    private File buildFolder;

    @Parameter(defaultValue = "${project.build.outputDirectory}", readonly = true)
    private String classes;

    @Parameter(defaultValue = "${project.artifact.file}", readonly = true)
    private File jar;

    @Parameter(defaultValue = "${project.runtimeClasspathElements}", readonly = true)
    private List<String> classPath;

    @Parameter(defaultValue = "${project.packaging}", readonly = true)
    private String packaging;

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (skip || packaging.equals("pom")) return;
        if (jar == null || !jar.isFile()) throw new MojoFailureException("There is no jar yet; run: mvn package");
        try {
            // In a file, since a class path can be longer than one argument may be.
            File arguments = new File(buildFolder, "jaotc-c.args");
            List<String> lines = new ArrayList<>();
            for (String argument : arguments()) lines.add(quoted(argument));
            Files.write(arguments.toPath(), lines);
            if (run(start(arguments)) != 0) throw new MojoFailureException("jaotc-c failed; see its message above");
        } catch (IOException e) {
            throw new MojoExecutionException(e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("The build was interrupted", e);
        }
    }

    private List<String> arguments() throws IOException, MojoFailureException {
        List<String> elements = new ArrayList<>(classPath);
        elements.remove(classes);
        elements.add(0, jar.getPath());
        List<String> arguments = new ArrayList<>(buildArgs);
        arguments.addAll(List.of("-cp", String.join(":", elements), mainClass != null ? mainClass : mainClassOfJar()));
        arguments.addAll(List.of("-o", new File(buildFolder, imageName).getPath()));
        return arguments;
    }

    private String mainClassOfJar() throws IOException, MojoFailureException {
        try (JarFile file = new JarFile(jar)) {
            Manifest manifest = file.getManifest();
            String name = manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
            if (name == null) throw new MojoFailureException(jar.getName() + " has no Main-Class; set <mainClass>");
            return name;
        }
    }

    private static String quoted(String argument) {
        return '"' + argument.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    private Process start(File arguments) throws MojoFailureException {
        try {
            return new ProcessBuilder(executable, "@" + arguments).directory(projectFolder).redirectErrorStream(true).start();
        } catch (IOException e) {
            throw new MojoFailureException("Cannot run " + executable + "; put it on PATH or set jaotc.executable", e);
        }
    }

    private int run(Process compiler) throws IOException, InterruptedException {
        try (var output = new BufferedReader(new InputStreamReader(compiler.getInputStream(), StandardCharsets.UTF_8))) {
            for (String line; (line = output.readLine()) != null; ) {
                if (line.startsWith("jaotc-c: error:")) getLog().error(line);
                else if (line.startsWith("jaotc-c: warning:")) getLog().warn(line);
                else getLog().info(line);
            }
            return compiler.waitFor();
        } finally {
            compiler.destroy();
        }
    }
}
