package dev.orrery.examples.pipeline;

import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The text of some files, in pieces that cut no word. For any thread. */
final class Chunks implements Closeable {
  private static final int CHUNK_CHARS = 64 * 1024;

  private final CharBuffer text = CharBuffer.allocate(CHUNK_CHARS);
  private final Queue<Path> files;
  private @Nullable Reader in;

  Chunks(List<Path> files) {
    this.files = new ArrayDeque<>(files);
  }

  /** Null after the last. */
  synchronized @Nullable String next() throws IOException {
    Path file = files.peek();
    if (file == null) {
      return null;
    }
    try {
      in = in != null ? in : Files.newBufferedReader(file);
      while (text.hasRemaining()) {
        if (in.read(text) < 0) {
          close();
          files.remove();
          return take(text.flip().limit());
        }
      }
      return take(endOfLastWholeWord(text.flip()));
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (in != null) {
      in.close();
      in = null;
    }
  }

  private String take(int end) {
    String chunk = text.subSequence(0, end).toString();
    text.position(end).compact();
    return chunk;
  }

  private static int endOfLastWholeWord(CharBuffer text) throws IOException {
    int end = text.length() - (Character.isHighSurrogate(text.get(text.length() - 1)) ? 1 : 0);
    while (end > 0) {
      int last = Character.codePointBefore(text, end);
      if (!PlainCount.isInWord(last)) {
        return end;
      }
      end -= Character.charCount(last);
    }
    throw PlainCount.wordTooLong();
  }
}
