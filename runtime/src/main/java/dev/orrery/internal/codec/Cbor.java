package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a shape over Jackson's CBOR, within the limits. Making a parser or generator costs more than
 * a small message does, so each handles many, until a failure leaves it mid-value. Thread-safe.
 */
final class Cbor {
  /** Shapes recurse; this many levels fit any thread's stack. */
  private static final int DEEPEST = 1000;

  /** A writer that has held more than this is dropped, so that the pool stays small. */
  private static final int MAX_KEPT_BYTES = 64 * 1024;

  /** A reader is dropped after this much, so that nothing a payload left in it can build up. */
  private static final int MAX_BYTES_PER_READER = 256 * 1024;

  private record Reader(Payloads payload, JsonParser in) {}

  private record Writer(ByteArrayBuilder bytes, JsonGenerator out) {}

  private final int maxElements;
  private final CBORFactory factory;
  private final Pool<Reader> readers = new Pool<>(this::newReader);
  private final Pool<Writer> writers = new Pool<>(this::newWriter);

  Cbor(Config root) {
    int maxDepth = setting(root, "orrery.codec.max-depth", DEEPEST);
    maxElements = setting(root, "orrery.codec.max-elements", Integer.MAX_VALUE);
    factory =
        CBORFactory.builder()
            // Names are matched as bytes; a table of them would only let payloads fill memory.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(maxDepth)
                    .maxStringLength(Integer.MAX_VALUE) // The payload's own size bounds it.
                    .build())
            .streamWriteConstraints(
                StreamWriteConstraints.builder().maxNestingDepth(maxDepth).build())
            .recyclerPool(JsonRecyclerPools.nonRecyclingPool()) // Their owners are recycled.
            .build();
  }

  byte[] write(byte[] header, Shape shape, Object value) throws IOException {
    Writer writer = writers.take();
    writer.bytes.write(header);
    shape.write(value, writer.out, new Budget(maxElements));
    writer.out.flush();
    byte[] written = writer.bytes.toByteArray();
    if (written.length <= MAX_KEPT_BYTES) {
      writer.bytes.reset();
      writers.give(writer);
    }
    return written;
  }

  @Nullable Object read(byte[] bytes, int offset, Shape shape) throws IOException {
    Reader reader = readers.take();
    reader.payload.next(bytes, offset);
    reader.in.nextToken();
    Object value = shape.readNullable(reader.in, new Budget(maxElements));
    if (reader.payload.hasMore()
        || reader.in.releaseBuffered(OutputStream.nullOutputStream()) > 0) {
      throw new Misfit("more bytes follow the value");
    }
    if (reader.payload.total <= MAX_BYTES_PER_READER) {
      readers.give(reader);
    }
    return value;
  }

  private Reader newReader() {
    Payloads payloads = new Payloads();
    try {
      return new Reader(payloads, factory.createParser(payloads));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Writer newWriter() {
    ByteArrayBuilder bytes = new ByteArrayBuilder();
    try {
      return new Writer(bytes, factory.createGenerator(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int setting(Config root, String path, int most) {
    int value = root.getInt(path);
    if (value < 1 || value > most) {
      throw new ConfigException.BadValue(
          root.getValue(path).origin(), path, "must be from 1 to " + most + ", not " + value);
    }
    return value;
  }

  /** One payload after another, each of which ends as a stream would. */
  private static final class Payloads extends ByteArrayInputStream {
    long total;

    Payloads() {
      super(new byte[0]);
    }

    void next(byte[] bytes, int offset) {
      buf = bytes;
      pos = offset;
      count = bytes.length;
      total += count - pos;
    }

    boolean hasMore() {
      return pos < count;
    }
  }
}
