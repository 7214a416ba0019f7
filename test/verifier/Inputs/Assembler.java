import module java.base;

/**
 * Turns a line of methods.txt into a class named Sample, without checking anything. A line has a method's name and
 * descriptor, and then these words:
 *
 * <pre>
 * iadd  12  1.s  1.i     an opcode; a number of one, two or four bytes
 * a:  >a  >>a  pad       a label; a two- or four-byte offset to it; a switch's padding
 * #Type  #Type.name:T    a constant: a class, or a field or method (## for an interface's method)
 * {I,String|new@a}       a stack map frame: locals and stack
 * try,a,b,c[,Type]       a handler at c for the code from a to b
 * </pre>
 */
final class Assembler {
    private static final Map<String, Integer> OPCODES = Arrays.stream(Opcode.values()).collect(
        Collectors.toMap(opcode -> opcode.name().toLowerCase(Locale.ROOT), Opcode::bytecode));
    private static final List<String> SIMPLE_TYPES = List.of("top", "I", "F", "D", "J", "null", "this");
    private static final short MAX_STACK = 6, MAX_LOCALS = 6;

    private final ConstantPoolBuilder pool = ConstantPoolBuilder.of();
    private final Map<String, Integer> labels = new HashMap<>();
    private ByteBuffer code, frames, handlers;
    private int frameCount, lastFrame, lastOpcode;

    /** The class extends AbstractList, which has protected members, implements List, and has the field `own`. */
    static byte[] assemble(List<String> words, int version) {
        Assembler assembler = new Assembler();
        List<String> body = words.subList(2, words.size());
        assembler.pass(body); // Finds the labels.
        assembler.pass(body);
        ConstantPoolBuilder pool = assembler.pool;
        RawAttribute code = new RawAttribute("Code", assembler.codeAttribute());
        int flags = words.get(0).equals("static") ? ClassFile.ACC_STATIC : 0;
        return ClassFile.of().build(assembler.type("Sample"), pool, type -> type.withVersion(version, 0)
            .withSuperclass(assembler.type("java/util/AbstractList")).withInterfaces(assembler.type("java/util/List"))
            .withField("own", ConstantDescs.CD_int, 0)
            .withMethod(pool.utf8Entry(flags == 0 ? words.get(0) : "run"), pool.utf8Entry(words.get(1)), flags, method -> method.with(code)));
    }

    private void pass(List<String> words) {
        code = ByteBuffer.allocate(512);
        frames = ByteBuffer.allocate(512);
        handlers = ByteBuffer.allocate(64);
        frameCount = 0;
        lastFrame = -1;
        words.forEach(this::word);
    }

    private void word(String word) {
        if (word.equals("wide") || OPCODES.containsKey(word)) {
            lastOpcode = code.position();
            code.put((byte) (int) OPCODES.getOrDefault(word, 0xC4));
        } else if (word.equals("pad")) code.position((code.position() + 3) & ~3);
        else if (word.endsWith(":")) labels.put(word.replace(":", ""), code.position());
        else if (word.startsWith(">>")) code.putInt(label(word.substring(2)) - lastOpcode);
        else if (word.startsWith(">")) code.putShort((short) (label(word.substring(1)) - lastOpcode));
        else if (word.startsWith("#")) code.putShort((short) constant(word).index());
        else if (word.startsWith("{")) frame(word.substring(1, word.length() - 1).split("\\|", -1));
        else if (word.startsWith("try,")) handler(word.split(","));
        else if (word.endsWith(".s")) code.putShort(Short.parseShort(word.replace(".s", "")));
        else if (word.endsWith(".i")) code.putInt(Integer.parseInt(word.replace(".i", "")));
        else code.put((byte) Integer.parseInt(word));
    }

    private short label(String name) { return labels.getOrDefault(name, 0).shortValue(); }

    private ClassEntry type(String name) {
        return pool.classEntry(pool.utf8Entry(name.matches("(?!Sample)\\w+") ? "java/lang/" + name : name));
    }

    private PoolEntry constant(String word) {
        String[] parts = word.replace("#", "").split("[.:]");
        if (parts.length == 1) return type(parts[0]);
        NameAndTypeEntry member = pool.nameAndTypeEntry(pool.utf8Entry(parts[1]), pool.utf8Entry(parts[2]));
        if (word.startsWith("##")) return pool.interfaceMethodRefEntry(type(parts[0]), member);
        return parts[2].startsWith("(") ? pool.methodRefEntry(type(parts[0]), member) : pool.fieldRefEntry(type(parts[0]), member);
    }

    private void frame(String[] localsAndStack) {
        frames.put((byte) 255).putShort((short) (code.position() - lastFrame - 1));
        lastFrame = code.position();
        frameCount++;
        for (String list : localsAndStack) {
            String[] types = list.isEmpty() ? new String[0] : list.split(",");
            frames.putShort((short) types.length);
            for (String type : types) {
                if (SIMPLE_TYPES.contains(type)) frames.put((byte) SIMPLE_TYPES.indexOf(type));
                else if (type.startsWith("new@")) frames.put((byte) 8).putShort(label(type.substring(4)));
                else frames.put((byte) 7).putShort((short) type(type).index());
            }
        }
    }

    private void handler(String[] parts) {
        for (int i = 1; i <= 3; i++) handlers.putShort(label(parts[i]));
        handlers.putShort((short) (parts.length > 4 ? type(parts[4]).index() : 0));
    }

    private byte[] codeAttribute() {
        ByteBuffer body = ByteBuffer.allocate(2048).putShort(MAX_STACK).putShort(MAX_LOCALS);
        body.putInt(code.position()).put(code.flip()).putShort((short) (handlers.position() / 8)).put(handlers.flip());
        body.putShort((short) 1).putShort((short) pool.utf8Entry("StackMapTable").index());
        body.putInt(frames.position() + 2).putShort((short) frameCount).put(frames.flip());
        return Arrays.copyOf(body.array(), body.position());
    }

    private static final class RawAttribute extends CustomAttribute<RawAttribute> {
        RawAttribute(String name, byte[] body) {
            super(new AttributeMapper<>() {
                public String name() { return name; }
                public AttributeStability stability() { return AttributeStability.STATELESS; }
                public RawAttribute readAttribute(AttributedElement owner, ClassReader reader, int at) { throw new UnsupportedOperationException(); }
                public void writeAttribute(BufWriter writer, RawAttribute attribute) {
                    writer.writeIndex(writer.constantPool().utf8Entry(name));
                    writer.writeInt(body.length);
                    writer.writeBytes(body);
                }
            });
        }
    }
}
