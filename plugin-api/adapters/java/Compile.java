package guessjudge;

import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles one submission, without running any of it. Its arguments are the source and the output.
 *
 * <p>The output holds the name of the class with {@code main}, which is empty if there is none,
 * and then each class: its name, its length and its bytes.
 */
public final class Compile {
    /** Inline concatenation spares each game the slow start of {@code invokedynamic}. */
    private static final List<String> OPTIONS = List.of(
            "-proc:none", "-implicit:none", "-g", "-XDstringConcat=inline", "-Xlint:divzero,empty,fallthrough");

    private static final List<String> MAIN_PARAMETERS = List.of("java.lang.String[]", "java.lang.String...");

    private Compile() {}

    public static void main(String[] arguments) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager system = compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
        system.setLocation(StandardLocation.CLASS_PATH, List.of());
        system.setLocation(StandardLocation.SOURCE_PATH, List.of());
        Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
        int[] errors = {0};
        JavacTask task = (JavacTask) compiler.getTask(null, inMemory(system, classes), diagnostic -> {
            System.err.println(diagnostic.toString().replaceFirst("^/", ""));
            errors[0] += diagnostic.getKind() == javax.tools.Diagnostic.Kind.ERROR ? 1 : 0;
        }, OPTIONS, null, List.of(source(arguments[0])));
        List<TypeElement> withMain = new ArrayList<>();
        for (Element element : task.analyze()) {
            findMain(element, withMain);
        }
        // Of several, a public class goes first, and then one that is called Main.
        withMain.sort(Comparator.comparing((TypeElement type) -> !type.getModifiers().contains(Modifier.PUBLIC))
                .thenComparing(type -> !type.getSimpleName().contentEquals("Main")));
        String main = withMain.isEmpty() ? "" : task.getElements().getBinaryName(withMain.get(0)).toString();
        if (errors[0] == 0) {
            task.generate();
        }
        if (errors[0] > 0) {
            System.exit(1);
        }
        write(Path.of(arguments[1]), main, classes);
    }

    private static void findMain(Element element, List<TypeElement> found) {
        if (!(element instanceof TypeElement type)) {
            return;
        }
        for (Element member : type.getEnclosedElements()) {
            if (member instanceof ExecutableElement method && method.getSimpleName().contentEquals("main")) {
                List<String> parameters = method.getParameters().stream().map(it -> it.asType().toString()).toList();
                if (parameters.isEmpty() || MAIN_PARAMETERS.contains(String.join(",", parameters))) {
                    found.add(type);
                }
            }
        }
        for (Element member : type.getEnclosedElements()) {
            findMain(member, found);
        }
    }

    private static JavaFileObject source(String name) throws IOException {
        String text = Files.readString(Path.of(name));
        return new SimpleJavaFileObject(URI.create("source:///" + name), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreErrors) {
                return text;
            }

            @Override
            public boolean isNameCompatible(String simpleName, Kind wanted) {
                return !simpleName.endsWith("-info");
            }
        };
    }

    private static JavaFileManager inMemory(JavaFileManager system, Map<String, ByteArrayOutputStream> classes) {
        return new ForwardingJavaFileManager<>(system) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind wanted, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("class:///output"), wanted) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classes.computeIfAbsent(name, key -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }

    private static void write(Path path, String main, Map<String, ByteArrayOutputStream> classes) throws IOException {
        try (DataOutputStream output = new DataOutputStream(Files.newOutputStream(path))) {
            output.writeUTF(main);
            output.writeInt(classes.size());
            for (Map.Entry<String, ByteArrayOutputStream> entry : classes.entrySet()) {
                output.writeUTF(entry.getKey());
                output.writeInt(entry.getValue().size());
                entry.getValue().writeTo(output);
            }
        }
    }
}
