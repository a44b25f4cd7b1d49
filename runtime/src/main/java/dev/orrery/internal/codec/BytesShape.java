package dev.orrery.internal.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.orrery.Codec;
import java.io.IOException;

/** What something else turns into bytes: a byte array, a handle, a reply, a custom codec's type. */
final class BytesShape extends Shape {
  interface Conversion<A, B> {
    B apply(A value) throws Exception;
  }

  private final String kind;
  private final Conversion<Object, byte[]> encode;
  private final Conversion<byte[], ?> decode;

  BytesShape(String kind, Conversion<Object, byte[]> encode, Conversion<byte[], ?> decode) {
    this.kind = kind;
    this.encode = encode;
    this.decode = decode;
  }

  static BytesShape plain() {
    return new BytesShape("bytes", value -> (byte[]) value, bytes -> bytes);
  }

  static <M> BytesShape custom(Class<M> type, Codec<M> codec) {
    return new BytesShape("codec", value -> codec.encode(type.cast(value)), codec::decode);
  }

  byte[] toBytes(Object value) throws Misfit {
    return convert(encode, value);
  }

  Object fromBytes(byte[] bytes) throws Misfit {
    return convert(decode, bytes);
  }

  @Override
  void write(Object value, JsonGenerator out, Budget budget) throws IOException {
    if (value instanceof byte[]) {
      budget.spendContainer(value, byte[].class);
    }
    out.writeBinary(toBytes(value));
  }

  @Override
  Object read(JsonParser in, Budget budget) throws IOException {
    if (in.currentToken() != JsonToken.VALUE_STRING) { // Base64, as in a default.
      expect(in, JsonToken.VALUE_EMBEDDED_OBJECT);
    }
    return fromBytes(in.getBinaryValue());
  }

  @Override
  boolean isText() {
    return true;
  }

  @Override
  String kind() {
    return kind;
  }

  private static <A, B> B convert(Conversion<A, B> conversion, A value) throws Misfit {
    B converted;
    try {
      converted = conversion.apply(value);
    } catch (Throwable e) {
      throw Misfit.of(e);
    }
    if (converted == null) {
      throw new Misfit("its codec returned null");
    }
    return converted;
  }
}
