package dev.orrery.cluster.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.time.Duration;

/** A node with a link that is up, to be given bytes as if its peer had sent them. */
final class Victim {
  final Pair pair = Pair.linked();
  private final Frame last = Frames.header(pair.a.frames.getLast());
  private long sequence;

  /** Takes a body behind a header that is right for the next frame of records. */
  void takeBody(byte[] body) {
    take(frame(body));
    sequence++;
  }

  byte[] frame(byte[] body) {
    byte[] frame = new byte[Frame.HEADER_BYTES + body.length];
    ByteBuffer.wrap(frame).put(Frame.HEADER_BYTES, body);
    return new Frame(last.from(), last.to(), Frame.DATA, 0, last.epoch(), sequence, 0, 1, 0)
        .writeTo(frame);
  }

  void take(byte[] frame) {
    pair.b.links.receive(frame);
  }

  long refusals() {
    return pair.b.links.refusals();
  }

  /** Unless it was told goodbye, the link mends by itself and carries parcels again. */
  void assertRecovers() {
    pair.pass(Duration.ofSeconds(1));
    if (pair.b.stats().state() == LinkState.CLOSED) {
      return;
    }
    pair.b.received.clear();
    pair.a.tell(new byte[] {42});
    pair.settle();
    assertThat(pair.b.received).containsExactly(new byte[] {42});
  }
}
