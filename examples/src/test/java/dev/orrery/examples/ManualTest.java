package dev.orrery.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The Java in the README and the manual is real code, and the tests that it cites exist. */
class ManualTest {
  private static final Path ROOT = Path.of("..");

  @TempDir Path scratch;

  static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(top, docs).filter(p -> p.toString().endsWith(".md")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyJavaBlockCompiles(Path page) throws IOException {
    assertThat(errorsIn(Files.readAllLines(page))).as("errors in %s", page).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFile(Path page) throws IOException {
    Pattern relativeLink = Pattern.compile("]\\(([\\w./-]+)[#)]");
    assertThat(relativeLink.matcher(Files.readString(page)).results())
        .allSatisfy(link -> assertThat(page.resolveSibling(link.group(1))).exists());
  }

  @Test
  void everyTestThatTheGuaranteesCiteExists() throws IOException {
    Map<String, Path> sources = new HashMap<>();
    for (String module : List.of("runtime", "cluster")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(module).resolve("src/test/java"))) {
        files.forEach(file -> sources.put(file.getFileName().toString(), file));
      }
    }
    String guarantees = Files.readString(ROOT.resolve("docs/guarantees.md"));

    assertThat(Pattern.compile("`(\\w+Test)\\.(\\w+)`").matcher(guarantees).results())
        .isNotEmpty()
        .allSatisfy(
            cited ->
                assertThat(sources.get(cited.group(1) + ".java"))
                    .as(cited.group())
                    .content(UTF_8)
                    .contains("void " + cited.group(2) + "("));
  }

  @Test
  void aMistakeIsReportedAtItsLineOfThePage() throws IOException {
    String page =
        """
        ```java
        record Ping() {}
        int own = 1;
        ```
        Later blocks see the type, but not the variable.
        ```java
        node.spawn(Ping.class, () -> (context, ping) -> {});
        own++;
        ```
        """;

    assertThat(errorsIn(page.lines().toList()))
        .singleElement()
        .asString()
        .startsWith("line 8: cannot find symbol");
  }

  private List<String> errorsIn(List<String> markdown) throws IOException {
    PageSource source = new PageSource(markdown);
    Path file = Files.writeString(scratch.resolve("ManualPage.java"), source.text());
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    List<String> options = List.of("--release", "21", "-proc:none", "-d", scratch.toString());
    try (StandardJavaFileManager files = compiler.getStandardFileManager(found, null, UTF_8)) {
      compiler.getTask(null, files, found, options, null, files.getJavaFileObjects(file)).call();
    }
    return found.getDiagnostics().stream()
        .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
        .map(
            error ->
                "line %d: %s"
                    .formatted(
                        source.pageLineOf(error.getLineNumber()), error.getMessage(Locale.ROOT)))
        .toList();
  }
}
