package dev.orrery.examples.pipeline;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Which files the arguments stand for. */
final class TextFiles {
  private static final List<String> ENDINGS = List.of(".txt", ".md", ".java");

  private TextFiles() {}

  static List<Path> find(List<String> names) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String name : names) {
      Path path = Path.of(name);
      if (Files.isRegularFile(path)) {
        files.add(path);
      } else if (Files.isDirectory(path)) {
        try (Stream<Path> all = Files.walk(path.toRealPath())) {
          all.filter(TextFiles::isText).sorted().forEach(files::add);
        } catch (UncheckedIOException e) {
          throw unreadable(path, requireNonNull(e.getCause()));
        }
      } else {
        throw new IOException(name + " is not a file or folder");
      }
    }
    if (files.isEmpty()) {
      throw new IOException("There are no text files under " + String.join(" or ", names));
    }
    return files;
  }

  static IOException unreadable(Path file, IOException cause) {
    String why =
        switch (cause) {
          case CharacterCodingException e -> "it is not UTF-8";
          case AccessDeniedException e -> "no permission for " + e.getFile();
          default -> cause.getMessage();
        };
    return new IOException("Cannot count " + file + ": " + why, cause);
  }

  private static boolean isText(Path path) {
    return Files.isRegularFile(path) && ENDINGS.stream().anyMatch(path.toString()::endsWith);
  }
}
