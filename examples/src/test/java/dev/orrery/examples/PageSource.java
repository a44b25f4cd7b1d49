package dev.orrery.examples;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The Java blocks of one Markdown page as one source file. Types and static members are shared by
 * the page; each block's statements become a method, with {@code node}, {@code cluster} and {@code
 * config} in scope. A line that starts at the block's margin decides which of these follows.
 */
final class PageSource {
  private static final Pattern DECLARATION =
      Pattern.compile(
          "(@|static |((public|final|abstract|sealed|non-sealed) )*(class|interface|record|enum) ).*");
  private static final Pattern AT_MARGIN = Pattern.compile("[@\\w].*");
  private static final String IMPORTS =
      """
      com.typesafe.config.Config com.typesafe.config.ConfigFactory com.zaxxer.hikari.*
      dev.orrery.* dev.orrery.cluster.* dev.orrery.durable.* dev.orrery.net.* dev.orrery.testkit.*
      dev.orrery.cluster.testkit.*
      io.vertx.core.Context io.vertx.core.Vertx io.vertx.core.VertxOptions io.vertx.core.buffer.*
      io.vertx.core.http.* io.vertx.core.net.*
      java.io.* java.math.* java.net.InetSocketAddress java.net.URI
      java.nio.ByteBuffer java.nio.charset.* java.nio.file.* java.time.*
      java.util.* java.util.concurrent.* java.util.function.* java.util.stream.* javax.sql.*
      """;

  /** A line of Java, and its number in the page; 0 if it was supplied here. */
  private record Line(String text, int number) {}

  private final List<Line> imports = new ArrayList<>();
  private final List<Line> declarations = new ArrayList<>();
  private final List<Line> statements = new ArrayList<>();

  PageSource(List<String> markdown) {
    Pattern.compile("\\s+")
        .splitAsStream(IMPORTS)
        .forEach(name -> imports.add(new Line("import " + name + ";", 0)));
    // An interface, so that the classes nested in it are static.
    declarations.add(new Line("interface ManualPage {", 0));
    declarations.add(
        new Line("Node node = null; Cluster cluster = null; Config config = null;", 0));
    for (int i = 0; i < markdown.size(); i++) {
      if (markdown.get(i).strip().equals("```java")) {
        addBlock(markdown, i);
      }
    }
    statements.add(new Line("}", 0));
  }

  private void addBlock(List<String> markdown, int fence) {
    int margin = markdown.get(fence).indexOf('`');
    statements.add(new Line("static void block" + fence + "() throws Exception {", fence + 1));
    List<Line> part = statements;
    for (int i = fence + 1; !markdown.get(i).strip().equals("```"); i++) {
      String text = markdown.get(i).isBlank() ? "" : markdown.get(i).substring(margin);
      if (text.startsWith("import ")) {
        part = imports;
      } else if (AT_MARGIN.matcher(text).matches()) {
        part = DECLARATION.matcher(text).matches() ? declarations : statements;
      }
      // Comments are left out: one that spans lines could be cut in two.
      if (!text.matches("\\s*/\\*.*|\\s+\\*( .*|/)?")) {
        part.add(new Line(text, i + 1));
      }
    }
    statements.add(new Line("}", fence + 1));
  }

  private Stream<Line> lines() {
    return Stream.of(imports, declarations, statements).flatMap(List::stream);
  }

  String text() {
    return lines().map(Line::text).collect(joining("\n"));
  }

  int pageLineOf(long sourceLine) {
    return lines().skip(Math.max(0, sourceLine - 1)).findFirst().map(Line::number).orElse(0);
  }
}
