package dev.orrery.internal.group;

import static dev.orrery.internal.address.Hashing.mix;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Destination;
import dev.orrery.internal.message.Letter;
import java.util.List;
import java.util.function.Consumer;

/** A group that has members, as the destination that picks one for each message. */
final class Members implements Destination {
  final Holders holders = new Holders();

  @Override
  public void forward(Envelope envelope, Class<?> protocol) {
    String key = envelope instanceof Letter letter ? letter.key() : null;
    if (key == null) {
      holders.next().destination().forward(envelope, protocol);
    } else {
      pick(holders.all(), key).destination().forward(Letter.of(envelope).keyed(null), protocol);
    }
  }

  @Override
  public Registration watch(Consumer<Reason> watcher) {
    throw new IllegalArgumentException("A group has no single holder; watch its members()");
  }

  /** Rendezvous hashing: every node agrees, and a change of members moves the fewest keys. */
  private static Holders.Holder pick(List<Holders.Holder> all, String key) {
    Holders.Holder best = all.getFirst();
    long bestScore = Long.MIN_VALUE;
    for (Holders.Holder holder : all) {
      long member = mix(holder.address().node().incarnation() + holder.address().id());
      long score = mix(member + key.hashCode());
      if (score > bestScore) {
        best = holder;
        bestScore = score;
      }
    }
    return best;
  }
}
