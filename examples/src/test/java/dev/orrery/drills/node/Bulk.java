package dev.orrery.drills.node;

import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.node.LocalNode;
import java.util.SplittableRandom;
import java.util.zip.CRC32;

/** Messages of an exact size on the wire. */
final class Bulk {
  private static final Key<byte[]> KEY = Key.of("bulk", byte[].class);

  private Bulk() {}

  static Handle<byte[]> receiver(Node node) {
    return node.spawn(
        Spec.<byte[]>of(
                byte[].class,
                () -> (context, bytes) -> Event.print("bulk", checksum(bytes), "came"))
            .named(KEY));
  }

  /** Returns the message's checksum, or why it failed. */
  static String send(LocalNode node, int encodedBytes) throws CodecException {
    int overhead = node.remoting().codecs().of(byte[].class).encode(new byte[0]).length;
    byte[] bytes = new byte[encodedBytes - overhead];
    new SplittableRandom(encodedBytes).nextBytes(bytes);
    return node.lookup(KEY)
        .send(bytes)
        .handle(
            (room, error) -> error == null ? checksum(bytes) : Books.unwrap(error).reason().name())
        .toCompletableFuture()
        .join();
  }

  private static String checksum(byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    return bytes.length + ":" + checksum.getValue();
  }
}
