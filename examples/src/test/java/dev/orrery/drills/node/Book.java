package dev.orrery.drills.node;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.orrery.CallException;
import dev.orrery.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What became of each message of one stream. It is a file that the sender, the receiver and the
 * drill all map, so it survives {@code kill -9} and does not depend on what is being tested.
 */
@SuppressWarnings("EnumOrdinal") // One build writes and reads the file.
public final class Book {
  /** What the book counts for each message. */
  public enum Mark {
    HANDLED,
    /** Handled after a later one. */
    OVERTAKEN,
    /** Handled by another run of the node than its handle meant. */
    STRAYED,
    /** A dead letter that did not arrive. */
    REFUSED,
    /** A dead letter that may have arrived. */
    DOUBTED,
    /** Sent with a stage. */
    AWAITED,
    /** Its stage completed; for a question, with the right answer. */
    COMPLETED,
    /** Its stage failed, saying that it will never be handled. */
    DENIED,
    /** Its stage failed, saying that it may be handled. */
    FAILED
  }

  private static final VarHandle INTS =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final int SENT = 0;
  private static final int REACHED = 4;
  private static final int HEADER_BYTES = 8;
  private static final int REASON = Mark.values().length;
  private static final int LINE_BYTES = REASON + 1;
  private static final int MAX_MESSAGES = 4_000_000;

  private final ByteBuffer file;

  /** Opens the book of a stream, which is empty if nobody has written to it. */
  public Book(Path directory, String stream) {
    try (FileChannel channel =
        FileChannel.open(directory.resolve(stream + ".book"), CREATE, READ, WRITE)) {
      file = channel.map(FileChannel.MapMode.READ_WRITE, 0, at(MAX_MESSAGES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes the next number, before its message is sent. */
  public int next() {
    return (int) INTS.getAndAdd(file, SENT, 1);
  }

  public int sent() {
    return (int) INTS.getVolatile(file, SENT);
  }

  /** One more than the highest number that was handled. */
  public int reached() {
    return (int) INTS.getVolatile(file, REACHED);
  }

  public void handled(int number) {
    mark(number, Mark.HANDLED);
    if (number < reached()) {
      mark(number, Mark.OVERTAKEN);
    } else {
      INTS.setVolatile(file, REACHED, number + 1);
    }
  }

  public void failed(int number, CallException failure) {
    file.put(at(number) + REASON, (byte) (failure.reason().ordinal() + 1));
    mark(number, failure.mayHaveArrived() ? Mark.FAILED : Mark.DENIED);
  }

  /** Why the stage of this message failed, if it did. */
  public Optional<Reason> failure(int number) {
    int code = file.get(at(number) + REASON);
    return code == 0 ? Optional.empty() : Optional.of(Reason.values()[code - 1]);
  }

  public void mark(int number, Mark mark) {
    file.put(at(number) + mark.ordinal(), (byte) (count(number, mark) + 1));
  }

  public int count(int number, Mark mark) {
    return file.get(at(number) + mark.ordinal());
  }

  private static int at(int number) {
    return HEADER_BYTES + number * LINE_BYTES;
  }
}
