package dev.orrery.internal.group;

import static dev.orrery.internal.address.Hashing.mix;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Destination;
import dev.orrery.internal.message.Forwarder;
import dev.orrery.internal.message.Letter;
import java.util.List;
import java.util.function.Consumer;

/** A group that has members, as the destination that picks one for each message. */
final class Members implements Destination {
  final Holders holders = new Holders();

  @Override
  public void forward(Envelope envelope, Class<?> protocol) {
    prepare(envelope, protocol).forward(envelope, protocol);
  }

  @Override
  public Forwarder prepare(Envelope envelope, Class<?> protocol) {
    String key = envelope instanceof Letter letter ? letter.key() : null;
    if (key == null) {
      return holders.next().destination().prepare(envelope, protocol);
    }
    Forwarder member = pick(holders.all(), key).destination().prepare(envelope, protocol);
    return (keyed, sentAs) -> member.forward(Letter.of(keyed).keyed(null), sentAs);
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
