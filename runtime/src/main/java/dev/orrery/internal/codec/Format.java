package dev.orrery.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.internal.codec.SealedShape.Variant;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * The bytes of a whole message: one byte of length, the name of the variant in UTF-8, then the
 * variant as CBOR. A byte array, and what a custom codec made, follow the name as they are.
 */
final class Format {
  private static final int MAX_NAME_BYTES = 255;

  private static final class Named {
    final Class<?> type;
    final Shape shape;
    final byte[] header;

    Named(Variant variant) throws Misfit {
      type = variant.type();
      shape = variant.shape();
      byte[] name = variant.name().getBytes(UTF_8);
      if (name.length > MAX_NAME_BYTES) {
        throw new Misfit(
            variant.name() + " is over " + MAX_NAME_BYTES + " bytes; give it a shorter @WireName");
      }
      header = join(new byte[] {(byte) name.length}, name);
    }
  }

  private final Declared type;
  private final String own;
  private final Cbor cbor;
  private final CodecTable codecs;
  private final Named[] variants;

  Format(Declared type, Shape shape, Cbor cbor, CodecTable codecs) throws Misfit {
    this.codecs = codecs;
    this.type = type;
    this.cbor = cbor;
    own = Names.whole(Names.of(type.boxed(), shape));
    Collection<Variant> all =
        shape instanceof SealedShape sealed
            ? sealed.variants()
            : List.of(new Variant(type.boxed(), own, shape));
    List<Named> named = new ArrayList<>();
    for (Variant variant : all) {
      named.add(new Named(variant));
    }
    variants = named.toArray(Named[]::new);
  }

  byte[] write(Object value) throws IOException {
    for (Named variant : variants) {
      if (variant.type.isInstance(value)) {
        return variant.shape instanceof BytesShape raw
            ? join(variant.header, raw.toBytes(value))
            : cbor.write(variant.header, variant.shape, value);
      }
    }
    throw new Misfit("it was given " + (value == null ? null : value.getClass().getName()));
  }

  Object read(byte[] bytes) throws IOException {
    int body = bytes.length == 0 ? 1 : 1 + Byte.toUnsignedInt(bytes[0]);
    if (body > bytes.length) {
      throw new Misfit("the payload is cut short");
    }
    for (Named variant : variants) {
      if (variant.header.length == body && Arrays.equals(variant.header, 0, body, bytes, 0, body)) {
        Object value =
            variant.shape instanceof BytesShape raw
                ? raw.fromBytes(Arrays.copyOfRange(bytes, body, bytes.length))
                : cbor.read(bytes, body, variant.shape);
        if (value == null) {
          throw new Misfit("a message is never null");
        }
        return value;
      }
    }
    String name = new String(bytes, 1, body - 1, UTF_8);
    BytesShape relative = codecs.relativeOf(type.boxed(), name);
    if (relative != null) {
      return relative.fromBytes(Arrays.copyOfRange(bytes, body, bytes.length));
    }
    throw new Misfit(
        "it was sent as %s, which is another protocol or a variant that %s lacks here"
            .formatted(Names.quote(name), own));
  }

  private static byte[] join(byte[] head, byte[] tail) {
    byte[] joined = Arrays.copyOf(head, head.length + tail.length);
    System.arraycopy(tail, 0, joined, head.length, tail.length);
    return joined;
  }
}
