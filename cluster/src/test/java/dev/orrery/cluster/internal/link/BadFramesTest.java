package dev.orrery.cluster.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class BadFramesTest {
  private static final int RECORD_BYTES = 40;

  @Property(seed = "1", tries = 200)
  void noiseDeliversNothingAndLeavesTheLinkUp(@ForAll @Size(max = 200) byte[] noise) {
    Victim victim = new Victim();

    victim.take(noise);

    assertThat(victim.pair.b.received).isEmpty();
    assertThat(victim.pair.b.linksEnded).isZero();
  }

  @Property
  void aFrameCutShortAnywhereDeliversNothing(
      @ForAll @IntRange(max = Frame.HEADER_BYTES + Records.HEADER_BYTES + RECORD_BYTES - 1)
          int length) {
    Victim victim = new Victim();

    victim.take(Arrays.copyOf(victim.frame(record(RECORD_BYTES, RECORD_BYTES, false)), length));

    assertThat(victim.pair.b.received).isEmpty();
    // A bare header is a heartbeat.
    assertThat(victim.refusals()).isEqualTo(length == Frame.HEADER_BYTES ? 0 : 1);
    victim.assertRecovers();
  }

  @Property(seed = "2", tries = 100)
  void aLengthIsNeverTrusted(@ForAll @IntRange(min = 11, max = 0xFF_FFFF) int claimed) {
    Victim victim = new Victim();

    victim.takeBody(record(claimed, 10, false));

    assertThat(victim.refusals()).isOne();
    victim.assertRecovers();
  }

  @Property(seed = "3", tries = 300)
  void anyBodyIsTakenOrRefusedAndTheLinkMends(@ForAll @Size(max = 64) byte[] body) {
    Victim victim = new Victim();

    victim.takeBody(body);

    victim.assertRecovers();
  }

  @Property(seed = "4", tries = 500)
  void anyOneWrongByteOfAHeaderIsSurvived(
      @ForAll @IntRange(max = Frame.HEADER_BYTES - 1) int index, @ForAll byte value) {
    Victim victim = new Victim();
    byte[] frame = victim.frame(new byte[0]);
    frame[index] = value;

    victim.take(frame);

    victim.assertRecovers();
  }

  @Example
  void anOversizedFrameIsRefused() {
    Victim victim = new Victim();

    victim.takeBody(record(Frame.MAX_BYTES, Frame.MAX_BYTES, false));

    assertThat(victim.pair.b.received).isEmpty();
    assertThat(victim.refusals()).isOne();
  }

  @Property(seed = "5", tries = 10)
  void piecesWithoutEndAreRefusedAtTheLimit(@ForAll @IntRange(max = 65_000) int pieceBytes) {
    Victim victim = new Victim();
    byte[] piece = record(pieceBytes, pieceBytes, true);

    for (long sent = 0; victim.refusals() == 0; sent += Math.max(1024, pieceBytes)) {
      assertThat(sent).isLessThanOrEqualTo(Records.MAX_BYTES);
      victim.takeBody(piece);
    }

    victim.assertRecovers();
  }

  private static byte[] record(int claimed, int actual, boolean more) {
    return ByteBuffer.allocate(Records.HEADER_BYTES + actual)
        .putInt(Records.header(Subsystem.PARCELS, claimed, more))
        .array();
  }
}
