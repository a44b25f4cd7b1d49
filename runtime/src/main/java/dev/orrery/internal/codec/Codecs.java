package dev.orrery.internal.codec;

import com.typesafe.config.Config;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The wire types of one node. Thread-safe. */
public final class Codecs {
  private final Cbor cbor;
  private final Shapes.Travel travel;
  private final CodecTable table = new CodecTable();
  private final Map<Class<?>, WireType<?>> checked = new ConcurrentHashMap<>();

  /** The config has its defaults already. */
  public Codecs(Config root, References references) {
    this.cbor = new Cbor(root);
    this.travel = new Shapes.Travel(references, this::ofAnswer);
  }

  /** Where the application's codecs are registered. */
  public CodecTable table() {
    return table;
  }

  /**
   * The wire type of a protocol; one map look-up after the first call.
   *
   * @throws CodecException if it cannot travel, or the protocol of a handle or the answer of a
   *     reply in it cannot
   */
  @SuppressWarnings("unchecked") // Each class maps to its own wire type.
  public <M> WireType<M> of(Class<M> protocol) throws CodecException {
    WireType<?> known = checked.get(protocol);
    if (known == null) {
      Declared type = Declared.of(protocol);
      format(type, false);
      known = checked.computeIfAbsent(protocol, unused -> new Wire<>(type));
    }
    return (WireType<M>) known;
  }

  private WireType<Object> ofAnswer(Declared answer) {
    return answer.raw() == Void.class ? NoAnswer.TYPE : new Wire<>(answer);
  }

  private Format format(Declared type, boolean forUse) throws CodecException {
    synchronized (table) { // No codec may come between the walk and the note of what it used.
      Shapes shapes = new Shapes(table, travel);
      Declared encodedAs = table.encodedAs(type);
      try {
        Format format = new Format(encodedAs, shapes.ofMessage(encodedAs), cbor, table);
        if (forUse) {
          table.usedAsProtocol(type.raw());
          table.usedAsParts(shapes.openToCodecs());
        }
        return format;
      } catch (Misfit | RuntimeException | LinkageError e) {
        throw failure(type + " cannot be encoded", e);
      }
    }
  }

  private static CodecException failure(String what, Throwable e) {
    Throwable cause = e;
    while (cause instanceof Misfit) {
      cause = cause.getCause();
    }
    return new CodecException(what + ": " + Misfit.describe(e), cause);
  }

  /** Settles its format at first use, so that a codec may be registered until then. */
  private final class Wire<T> implements WireType<T> {
    private final Declared type;
    private final Class<?> boxed;
    private volatile @Nullable Format settled;

    Wire(Declared type) {
      this.type = type;
      this.boxed = type.boxed();
    }

    @Override
    public byte[] encode(T value) throws CodecException {
      try {
        return settled().write(value);
      } catch (IOException | RuntimeException e) {
        throw failure("Cannot encode " + type, e);
      }
    }

    @Override
    @SuppressWarnings("unchecked") // The cast checks the class, and the shape its arguments.
    public T decode(byte[] bytes) throws CodecException {
      try {
        return (T) boxed.cast(settled().read(bytes));
      } catch (IOException | RuntimeException e) {
        throw failure("Cannot decode " + type, e);
      }
    }

    private Format settled() throws CodecException {
      Format format = settled;
      if (format == null) {
        format = format(type, true);
        settled = format;
      }
      return format;
    }
  }
}
