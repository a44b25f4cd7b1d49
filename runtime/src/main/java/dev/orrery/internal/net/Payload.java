package dev.orrery.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.internal.address.Text;
import java.util.function.Function;

/** What a frame's bytes are to a service. */
public record Payload<F>(Class<F> type, Function<byte[], F> read, Function<F, byte[]> write) {
  public static final Payload<String> TEXT =
      new Payload<>(
          String.class,
          bytes -> new String(bytes, UTF_8),
          text -> Text.requireWhole("A frame", text).getBytes(UTF_8));
  public static final Payload<byte[]> BYTES =
      new Payload<>(byte[].class, Function.identity(), Function.identity());
}
