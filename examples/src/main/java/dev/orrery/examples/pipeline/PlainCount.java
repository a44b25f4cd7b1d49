package dev.orrery.examples.pipeline;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The count on one thread, letter by letter. A word is a run of letters and their accents. */
final class PlainCount {
  private static final int MAX_WORD_CHARS = 50_000;

  private PlainCount() {}

  static Map<String, Long> of(List<Path> files) throws IOException {
    Map<String, Long> counts = new HashMap<>();
    for (Path file : files) {
      try (Reader in = Files.newBufferedReader(file)) {
        count(in, counts);
      } catch (IOException e) {
        throw TextFiles.unreadable(file, e);
      }
    }
    return counts;
  }

  static boolean isInWord(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.NON_SPACING_MARK, Character.COMBINING_SPACING_MARK, Character.ENCLOSING_MARK ->
          true;
      default -> Character.isLetter(codePoint);
    };
  }

  static IOException wordTooLong() {
    return new IOException("it has a word of over " + MAX_WORD_CHARS + " characters");
  }

  private static void count(Reader in, Map<String, Long> counts) throws IOException {
    StringBuilder word = new StringBuilder();
    int next;
    do {
      next = in.read();
      if (Character.isHighSurrogate((char) next)) {
        next = Character.toCodePoint((char) next, (char) in.read());
      }
      if (next >= 0 && isInWord(next)) {
        if (word.appendCodePoint(next).length() > MAX_WORD_CHARS) {
          throw wordTooLong();
        }
      } else if (!word.isEmpty()) {
        counts.merge(word.toString().toLowerCase(Locale.ROOT), 1L, Long::sum);
        word.setLength(0);
      }
    } while (next >= 0);
  }
}
