package guessjudge;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;

/** Loads a submission's classes and calls its {@code main}. The judge calls {@code read}, and then {@code run}. */
public final class Launch extends ClassLoader implements Thread.UncaughtExceptionHandler {
    private static final int SHOWN_FRAMES = 20;
    private static final int MOST_CAUSES = 20;
    private static final Launch LOADER = new Launch();

    private final Map<String, byte[]> classes = new HashMap<>();
    private String mainClass;
    /** It is given up to make room for the report of a full heap. */
    private byte[] reserve = new byte[1 << 18];

    private Launch() {
        super(ClassLoader.getPlatformClassLoader());
    }

    private static native void tell(boolean isMemory, String message);

    /** Reads what {@link Compile} wrote. None of it runs yet. */
    static void read(String path) throws IOException {
        try (DataInputStream input = new DataInputStream(new BufferedInputStream(new FileInputStream(path)))) {
            LOADER.mainClass = input.readUTF();
            for (int left = input.readInt(); left > 0; left--) {
                LOADER.classes.put(input.readUTF(), input.readNBytes(input.readInt()));
            }
        }
        for (byte[] bytes : LOADER.classes.values()) {
            startLibraries(new String(bytes, StandardCharsets.ISO_8859_1));
        }
        Thread.setDefaultUncaughtExceptionHandler(LOADER);
        Thread.currentThread().setContextClassLoader(LOADER);
    }

    /** The first use of each of these takes longer than most games, and belongs to the machine's own start. */
    private static void startLibraries(String classFile) {
        if (classFile.contains("java/util/Scanner")) {
            Scanner scanner = new Scanner(new ByteArrayInputStream(new byte[] {'1', ' ', '2', '\n'}));
            scanner.nextInt();
            scanner.next();
            scanner.nextLine();
        }
        if (classFile.contains("printf") || classFile.contains("format")) {
            String.format("%d%n", 1);
        }
        if (classFile.contains("LambdaMetafactory")) {
            Runnable lambda = () -> {};
            lambda.run();
        }
    }

    /** Returns the status that {@code java} would exit with. */
    static int run() {
        try {
            callMain(Class.forName(LOADER.mainClass, true, LOADER));
            return 0;
        } catch (InvocationTargetException | ExceptionInInitializerError wrapped) {
            LOADER.uncaughtException(Thread.currentThread(), wrapped.getCause());
        } catch (ReflectiveOperationException | RuntimeException | Error error) {
            LOADER.uncaughtException(Thread.currentThread(), error);
        }
        return 1;
    }

    private static void callMain(Class<?> type) throws ReflectiveOperationException {
        Method main;
        Object[] arguments = {new String[0]};
        try {
            main = type.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException absent) {
            main = type.getDeclaredMethod("main");
            arguments = new Object[0];
        }
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.setAccessible(true);
        main.invoke(instance, arguments);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = classes.get(name);
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }

    /** A program often wraps an exception, whose line is the one to mend. Causes may form a circle. */
    private Throwable firstCause(Throwable thrown) {
        Throwable first = thrown;
        Throwable cause = thrown.getCause();
        for (int depth = 0; depth < MOST_CAUSES && cause != null; depth++) {
            if (cause instanceof VirtualMachineError || hasOwnFrame(cause)) {
                first = cause;
            }
            cause = cause.getCause();
        }
        return first;
    }

    private boolean hasOwnFrame(Throwable error) {
        for (StackTraceElement frame : error.getStackTrace()) {
            if (classes.containsKey(frame.getClassName())) {
                return true;
            }
        }
        return false;
    }

    /** Prints the contestant's own frames, and tells the judge of the innermost. */
    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        reserve = null;
        Throwable error = firstCause(thrown);
        StringBuilder trace = new StringBuilder(error.toString());
        String place = "";
        int shown = 0;
        for (StackTraceElement frame : error.getStackTrace()) {
            if (classes.containsKey(frame.getClassName()) && shown++ < SHOWN_FRAMES) {
                String line = frame.getFileName() + ":" + frame.getLineNumber();
                place = place.isEmpty() ? " at " + line : place;
                trace.append("\n  " + line + ", in " + frame.getClassName() + "." + frame.getMethodName());
            }
        }
        System.err.println(trace);
        tell(error instanceof OutOfMemoryError || error instanceof StackOverflowError, "threw " + error + place);
    }
}
