// LambdaMetafactory call sites with seeded random types, most of which javac would never write.
import module java.base;
import static java.lang.constant.ConstantDescs.*;

public class LambdaConversions {
    static final List<Class<?>> TYPES = List.of(byte.class, char.class, int.class, long.class, double.class, boolean.class,
        Character.class, Integer.class, Long.class, Number.class, Comparable.class, String.class, Object.class);
    static final List<Object> VALUES = List.of((byte) -1, 'c', 70000, 1L << 33, 2.5, true, "text");
    static final DirectMethodHandleDesc METAFACTORY = ofCallsiteBootstrap(LambdaMetafactory.class.describeConstable().get(),
        "metafactory", CD_CallSite, CD_MethodType, CD_MethodHandle, CD_MethodType);
    static final ClassDesc NAME = ClassDesc.of("Probe");

    static MethodTypeDesc describe(Class<?> result, Class<?> parameter) {
        return MethodType.methodType(result, parameter).describeConstable().get();
    }

    /** An interface whose `make` gives a lambda for `apply` that calls an identity method. */
    static Class<?> probe(MethodTypeDesc declared, MethodTypeDesc checked, Class<?> target) {
        MethodTypeDesc identity = describe(target, target), factory = MethodTypeDesc.of(NAME);
        int flags = ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC;
        byte[] bytes = ClassFile.of().build(NAME, type -> type.withFlags(AccessFlag.PUBLIC, AccessFlag.INTERFACE, AccessFlag.ABSTRACT)
            .withMethod("apply", declared, ClassFile.ACC_PUBLIC | ClassFile.ACC_ABSTRACT, method -> { })
            .withMethodBody("same", identity, flags, code -> code.loadLocal(TypeKind.from(target), 0).return_(TypeKind.from(target)))
            .withMethodBody("make", factory, flags, code -> code.invokedynamic(DynamicCallSiteDesc.of(METAFACTORY, "apply", factory,
                declared, MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.INTERFACE_STATIC, NAME, "same", identity), checked)).areturn()));
        return new ClassLoader(null) {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
        }.define();
    }

    static String outcome(Method method, Object receiver, Object argument) throws IllegalAccessException {
        try {
            Object result = method.invoke(receiver, argument);
            return result + ":" + result.getClass().getSimpleName();
        } catch (IllegalArgumentException e) {
            return "-";
        } catch (InvocationTargetException e) {
            return e.getCause().getClass().getSimpleName();
        }
    }

    /** Often a type close to this one, so that many sites link. */
    static Class<?> near(Random random, Class<?> type) {
        return switch (random.nextInt(4)) {
            case 0 -> type;
            case 1 -> MethodType.methodType(type).wrap().returnType();
            case 2 -> Object.class;
            default -> TYPES.get(random.nextInt(TYPES.size()));
        };
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        for (int round = 0, rounds = args.length > 0 ? Integer.parseInt(args[0]) : 200; round < rounds; round++) {
            Class<?> given = TYPES.get(random.nextInt(TYPES.size())), target = near(random, given), wanted = near(random, target);
            Class<?> parameter = random.nextBoolean() ? given : near(random, given);
            MethodTypeDesc declared = describe(near(random, wanted), parameter), checked = describe(wanted, given);
            StringJoiner line = new StringJoiner(" ").add(declared.displayDescriptor()).add(checked.displayDescriptor()).add(target.getSimpleName());
            Class<?> probe = probe(declared, checked, target);
            try {
                Object lambda = probe.getMethod("make").invoke(null);
                for (Object value : VALUES) line.add(outcome(probe.getMethod("apply", parameter), lambda, value));
            } catch (InvocationTargetException e) {
                line.add(e.getCause().getClass().getSimpleName());
            }
            System.out.println(line);
        }
    }
}
