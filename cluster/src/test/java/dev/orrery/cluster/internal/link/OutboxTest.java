package dev.orrery.cluster.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Reason;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.network.Parcel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private static final int BURSTS = Integer.getInteger("bursts", 300);

  private final Budget.Account account = new Budget(1 << 20).of(Budget.Use.LINKS);

  /** Each burst ends around the size at which the queue takes a new chunk. */
  @Test
  void theLastParcelOfABurstAlwaysWakesTheReader() throws InterruptedException {
    Semaphore wakeUps = new Semaphore(0);
    Outbox outbox = new Outbox(new NodeId("b", 1), Long.MAX_VALUE, account, wakeUps::release);
    Parcel parcel = new Note(null, Subsystem.ROSTER, new byte[0]);
    for (int burst = 0; burst < BURSTS; burst++) {
      int size = 1020 + burst % 8;
      int unread = size;
      Thread writer =
          Thread.startVirtualThread(
              () -> {
                for (int i = 0; i < size; i++) {
                  outbox.offer(parcel);
                }
              });
      while (unread > 0) {
        assertThat(wakeUps.tryAcquire(60, TimeUnit.SECONDS)).as("burst %d", burst).isTrue();
        while (outbox.poll() != null) {
          outbox.release(Outbox.PARCEL_OVERHEAD_BYTES);
          unread--;
        }
        outbox.rest();
      }
      writer.join();
    }
    assertThat(outbox.queuedBytes()).isZero();
    assertThat(account.used()).isZero();
  }

  @Test
  void stalledLinksShareTheNodesBudgetAndStarveNoOther() {
    List<Reason> refusals = new ArrayList<>();
    Parcel parcel =
        new Parcel() {
          @Override
          public int size() {
            return 1024 - Outbox.PARCEL_OVERHEAD_BYTES;
          }

          @Override
          public void writeTo(ByteBuffer out) {}

          @Override
          public boolean refusable() {
            return true;
          }

          @Override
          public void lost(Reason reason, boolean mayHaveArrived, String detail) {
            refusals.add(reason);
          }
        };
    long room = account.room();
    Outbox first = new Outbox(new NodeId("b", 1), Long.MAX_VALUE, account, () -> {});
    Outbox second = new Outbox(new NodeId("c", 2), Long.MAX_VALUE, account, () -> {});

    for (Outbox outbox : List.of(first, second)) {
      for (int i = 0; i < 2_000; i++) {
        outbox.offer(parcel);
      }
    }

    assertThat(first.queuedBytes()).isEqualTo(room);
    assertThat(second.queuedBytes()).isEqualTo(256 * 1024);
    assertThat(refusals).hasSize(4_000 - (int) room / 1024 - 256).containsOnly(Reason.LINK_FULL);
    for (Outbox outbox : List.of(first, second)) {
      outbox.refuse("it has ended");
      outbox.discard();
    }
    assertThat(account.used()).isZero();
  }
}
