package dev.orrery.internal.mailbox;

import static dev.orrery.internal.Interleavings.check;

import dev.orrery.internal.Interleavings;
import dev.orrery.internal.mailbox.Mailbox.Push;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class MailboxInterleavingTest {
  @Test
  void noWakeUpIsLostAndOnlyOneThreadReads() {
    Interleavings.explore(
        400,
        () -> {
          Mailbox mailbox = new Mailbox();
          List<Object> read = new ArrayList<>();
          Interleavings.inParallel(
              () -> read(mailbox, read),
              () -> write(mailbox, read, 1, 2),
              () -> write(mailbox, read, 3));
          check(read.size() == 3 && read.indexOf(1) < read.indexOf(2), "each read once, in order");
          check(!mailbox.hasReader(), "idle at the end");
        });
  }

  @Test
  void racingWritersNeverPassTheCapacity() {
    Interleavings.explore(
        100,
        () -> {
          Mailbox mailbox = new Mailbox();
          AtomicInteger queued = new AtomicInteger();
          Runnable writer =
              () -> queued.addAndGet(mailbox.push(new Envelope(0), 2) == Push.FULL ? 0 : 1);
          Interleavings.inParallel(writer, writer, writer);
          check(queued.get() == 2, "two fit");
        });
  }

  @Test
  void aMessageThatRacesWithCloseIsRefusedOrHandedOver() {
    Interleavings.explore(
        100,
        () -> {
          Mailbox mailbox = new Mailbox();
          AtomicInteger accounted = new AtomicInteger();
          Runnable writer =
              () -> {
                if (mailbox.push(new Envelope(0), Mailbox.UNBOUNDED) == Push.CLOSED) {
                  accounted.incrementAndGet();
                }
              };
          Interleavings.inParallel(
              writer, writer, () -> mailbox.close(left -> accounted.incrementAndGet()));
          check(accounted.get() == 2, "both accounted for");
        });
  }

  private static void write(Mailbox mailbox, List<Object> read, int... messages) {
    for (int message : messages) {
      if (mailbox.push(new Envelope(message), Mailbox.UNBOUNDED) == Push.WOKE) {
        read(mailbox, read);
      }
    }
  }

  private static void read(Mailbox mailbox, List<Object> read) {
    do {
      for (Envelope envelope; (envelope = mailbox.poll()) != null; ) {
        read.add(envelope.message());
      }
    } while (!mailbox.rest());
  }
}
