package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.util.BufferRecycler;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.core.util.RecyclerPool;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Runs a shape over Jackson's CBOR, within the limits and on recycled buffers. Thread-safe. */
final class Cbor {
  /** Shapes recurse; this many levels fit any thread's stack. */
  private static final int DEEPEST = 1000;

  /** A writer that has held more than this is dropped, so that the pool stays small. */
  private static final int MAX_KEPT_BYTES = 64 * 1024;

  private record Writer(ByteArrayBuilder bytes, JsonGenerator out) {}

  private final int maxElements;
  private final CBORFactory factory;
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
            .recyclerPool(new Recyclers())
            .build();
  }

  byte[] write(byte[] header, Shape shape, Object value) throws IOException {
    Writer writer = writers.take(); // Not given back after a failure, which leaves it mid-value.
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
    try (JsonParser in = factory.createParser(bytes, offset, bytes.length - offset)) {
      in.nextToken();
      Object value = shape.readNullable(in, new Budget(maxElements));
      if (in.nextToken() != null) {
        throw new Misfit("more bytes follow the value");
      }
      return value;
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

  private static final class Recyclers implements RecyclerPool<BufferRecycler> {
    private static final long serialVersionUID = 1;

    private final transient Pool<BufferRecycler> pool = new Pool<>(BufferRecycler::new);

    @Override
    public BufferRecycler acquirePooled() {
      return pool.take();
    }

    @Override
    public void releasePooled(BufferRecycler recycler) {
      pool.give(recycler);
    }
  }
}
