package dev.orrery;

import com.google.protobuf.MessageLite;
import java.io.IOException;

/**
 * Encodes a class that {@code protoc} generated. For them all: {@code
 * node.codecs(MessageLite.class, ProtobufCodec::of)}. The application brings {@code protobuf-java}.
 *
 * @param <M> the generated class
 */
public final class ProtobufCodec<M extends MessageLite> implements Codec<M> {
  private final Class<M> type;
  private final MessageLite prototype;

  private ProtobufCodec(Class<M> type, MessageLite prototype) {
    this.type = type;
    this.prototype = prototype;
  }

  /**
   * The codec of one class.
   *
   * @throws IllegalArgumentException for a type that stands for many, such as {@code Message}
   */
  public static <M extends MessageLite> Codec<M> of(Class<M> type) {
    try {
      return new ProtobufCodec<>(
          type, type.cast(type.getMethod("getDefaultInstance").invoke(null)));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          type.getName() + " does not say what to decode; declare a generated class, or Any", e);
    }
  }

  @Override
  public byte[] encode(M message) {
    return message.toByteArray();
  }

  @Override
  public M decode(byte[] bytes) throws IOException {
    return type.cast(prototype.getParserForType().parseFrom(bytes));
  }
}
