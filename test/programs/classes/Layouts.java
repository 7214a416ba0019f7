// Seeded chains of classes, deeper than the display and larger than the short reference map, keep every field's value
// through collections.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.reflect.*;
import java.util.*;

public class Layouts {
    static final ClassDesc[] TYPES = {CD_byte, CD_short, CD_char, CD_int, CD_long, CD_float, CD_double, CD_Object, CD_Object};
    static final Random random = new Random(3);

    static class Definer extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static List<Class<?>> chain(int length) {
        Definer loader = new Definer();
        List<Class<?>> chain = new ArrayList<>();
        for (int i = 0; i < length; i++) {
            ClassDesc parent = i == 0 ? CD_Object : ClassDesc.of("C" + (i - 1));
            chain.add(loader.define(ClassFile.of().build(ClassDesc.of("C" + i), type -> {
                type.withSuperclass(parent).withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC,
                        code -> code.aload(0).invokespecial(parent, INIT_NAME, MTD_void).return_());
                for (int f = random.nextInt(16); f > 0; f--)
                    type.withField("f" + f, TYPES[random.nextInt(TYPES.length)],
                            ACC_PUBLIC | (random.nextInt(4) == 0 ? ACC_STATIC : 0));
            })));
        }
        return chain;
    }

    static Object valueFor(Class<?> type) {
        long bits = random.nextLong();
        if (type == byte.class) return (byte) bits;
        if (type == short.class) return (short) bits;
        if (type == char.class) return (char) bits;
        if (type == int.class) return (int) bits;
        if (type == float.class) return (float) bits;
        if (type == double.class) return (double) bits;
        return bits;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 4; round++) {
            List<Class<?>> chain = chain(14);
            Object instance = chain.getLast().getConstructor().newInstance();
            Field[] fields = instance.getClass().getFields();
            List<String> expected = new ArrayList<>();
            for (Field field : fields) {
                Object value = valueFor(field.getType());
                field.set(instance, value);
                expected.add(value.toString());
            }
            System.gc();
            int intact = 0, subtypes = 0;
            for (int i = 0; i < fields.length; i++) if (fields[i].get(instance).toString().equals(expected.get(i))) intact++;
            for (Class<?> a : chain)
                for (Class<?> b : chain)
                    if (a.isAssignableFrom(b) && a.arrayType().isAssignableFrom(b.arrayType())) subtypes++;
            System.out.println(intact + " of " + fields.length + " fields, " + subtypes + " subtypes");
        }
        List<Class<?>> types = List.of(Object.class, Cloneable.class, int.class, int[].class, int[][].class, Object[].class,
                Object[][].class, Cloneable[].class, CharSequence[].class, String[].class, String[][].class);
        for (Class<?> a : types) System.out.println(a + " " + types.stream().map(b -> a.isAssignableFrom(b) ? 1 : 0).toList());
    }
}
