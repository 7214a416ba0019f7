import java.io.*;
import java.lang.classfile.*;
import java.lang.classfile.attribute.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;

/** Compares the output of `jaotc-archive extract=MODULE` with the module of the JDK that runs this: every Nth file. */
public class ComparePack {
    // Writing both anew gives them the same constant pool.
    static final ClassFile WRITER = ClassFile.of(
            ClassFile.ConstantPoolSharingOption.NEW_POOL,
            ClassFile.StackMapsOption.DROP_STACK_MAPS,
            ClassFile.DebugElementsOption.DROP_DEBUG);

    // jlink marks some classes private, which means nothing.
    static final ClassTransform WITHOUT_UNASSIGNED_FLAGS = (builder, element) -> {
        if (element instanceof AccessFlags flags) builder.withFlags(flags.flagsMask() & ~ClassFile.ACC_PRIVATE);
        else builder.with(element);
    };

    /** What writing anew would hide: each opcode's width, the frames, and the bootstrap methods' order. */
    static List<Object> layout(ClassModel model) {
        List<Object> parts = new ArrayList<>();
        for (MethodModel method : model.methods()) {
            method.findAttribute(Attributes.code()).ifPresent(code -> {
                parts.add(List.of(code.maxStack(), code.maxLocals(), code.codeLength()));
                for (CodeElement element : code) {
                    if (element instanceof Instruction instruction) parts.add(instruction.opcode());
                }
            });
        }
        for (int i = 0; i < model.constantPool().bootstrapMethodCount(); i++) {
            parts.add(model.constantPool().bootstrapMethodEntry(i).arguments().toString());
        }
        return parts;
    }

    static Set<String> variables(ClassModel model) {
        Set<String> rows = new HashSet<>();
        for (MethodModel method : model.methods()) {
            method.code().flatMap(code -> code.findAttribute(Attributes.localVariableTable())).ifPresent(table -> {
                for (LocalVariableInfo row : table.localVariables()) {
                    rows.add(method.methodName() + " " + row.startPc() + " " + row.length() + " " + row.slot() + " " + row.name());
                }
            });
        }
        return rows;
    }

    static boolean areEquivalent(byte[] first, byte[] second) {
        ClassModel original = WRITER.parse(first), packed = WRITER.parse(second);
        return Arrays.equals(
                        WRITER.transformClass(original, WITHOUT_UNASSIGNED_FLAGS),
                        WRITER.transformClass(packed, WITHOUT_UNASSIGNED_FLAGS))
                && layout(original).equals(layout(packed))
                && variables(original).containsAll(variables(packed))
                && (WRITER.verify(packed).isEmpty() || !WRITER.verify(original).isEmpty());
    }

    public static void main(String[] args) throws IOException {
        Path root = Path.of(URI.create("jrt:/" + args[0]));
        Set<Path> missing = new TreeSet<>(Files.walk(root).filter(Files::isRegularFile).toList());
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        int compared = 0, different = 0;
        for (int length; (length = in.read()) >= 0; ) {
            Path path = root.resolve(new String(in.readNBytes(length << 8 | in.read())));
            byte[] packed = in.readNBytes(in.readInt());
            if (!missing.remove(path)) continue; // One of stdlib's own classes.
            if (missing.size() % Integer.parseInt(args[1]) != 0) continue;
            byte[] original = Files.readAllBytes(path);
            compared++;
            if (Arrays.equals(original, packed)) continue;
            if (path.toString().endsWith(".class") && areEquivalent(original, packed)) continue;
            if (different++ < 10) System.out.println("differs: " + path);
        }
        System.out.println(args[0] + ": " + compared + " compared, " + different + " differ, missing " + missing);
    }
}
