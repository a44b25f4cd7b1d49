package dev.orrery.cluster.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.network.Parcel;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private static final int BURSTS = Integer.getInteger("bursts", 300);

  /** Each burst ends around the size at which the queue takes a new chunk. */
  @Test
  void theLastParcelOfABurstAlwaysWakesTheReader() throws InterruptedException {
    Semaphore wakeUps = new Semaphore(0);
    Outbox outbox = new Outbox(new NodeId("b", 1), Long.MAX_VALUE, wakeUps::release);
    Parcel parcel = new Note(null, Subsystem.ROSTER, new byte[0]);
    for (int burst = 0; burst < BURSTS; burst++) {
      int size = 1020 + burst % 8;
      AtomicInteger unread = new AtomicInteger(size);
      Thread writer =
          Thread.startVirtualThread(
              () -> {
                for (int i = 0; i < size; i++) {
                  outbox.offer(parcel);
                }
              });
      while (unread.get() > 0) {
        assertThat(wakeUps.tryAcquire(60, TimeUnit.SECONDS)).as("burst %d", burst).isTrue();
        while (outbox.poll() != null) {
          outbox.release(Outbox.PARCEL_OVERHEAD_BYTES);
          unread.decrementAndGet();
        }
        outbox.rest();
      }
      writer.join();
    }
    assertThat(outbox.queuedBytes()).isZero();
  }
}
