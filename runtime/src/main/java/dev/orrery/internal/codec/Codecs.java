package dev.orrery.internal.codec;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import dev.orrery.Codec;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The wire types of one node. Thread-safe. */
public final class Codecs {
  private final Cbor cbor;
  private final References references;
  private final Map<Class<?>, WireType<?>> checked = new ConcurrentHashMap<>();

  // Guarded by this.
  private final Map<Class<?>, BytesShape> custom = new LinkedHashMap<>();
  private final Set<Class<?>> usedAsProtocol = new HashSet<>();
  private final Set<Class<?>> usedAsPart = new HashSet<>();

  /** The config has its defaults already. */
  public Codecs(Config root, References references) {
    this.cbor = new Cbor(root);
    this.references = references;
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

  /**
   * Replaces the encoding of a type: as a protocol, narrowed or not, and as a field or variant.
   *
   * @throws IllegalStateException if it has already been encoded or decoded
   */
  public synchronized <M> void register(Class<M> protocol, Codec<M> codec) {
    requireNonNull(codec, "codec");
    if (usedAsPart.contains(protocol)
        || usedAsProtocol.stream().anyMatch(protocol::isAssignableFrom)) {
      throw new IllegalStateException(
          Names.inSource(protocol)
              + " has already been encoded or decoded; call Node.codec before its first message");
    }
    custom.put(protocol, BytesShape.custom(protocol, codec));
  }

  private synchronized Format format(Declared type, boolean forUse) throws CodecException {
    Shapes shapes = new Shapes(custom, references, Wire::new);
    Declared encodedAs = shapes.encodedAs(type);
    try {
      Format format = new Format(encodedAs, shapes.ofMessage(encodedAs), cbor);
      if (forUse) {
        usedAsProtocol.add(type.raw());
        usedAsPart.addAll(shapes.reached());
      }
      return format;
    } catch (Misfit e) {
      throw failure(type + " cannot be encoded", e);
    }
  }

  private static CodecException failure(String what, Exception e) {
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
