package dev.orrery.drills.node;

import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reply;

/** What a {@link Sink} takes. */
sealed interface Traffic {
  /** A message that has its line in the {@link Book} of its stream. */
  sealed interface Numbered extends Traffic {
    String stream();

    int number();
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Note(String stream, int number, byte[] padding) implements Numbered {}

  record Question(String stream, int number, Reply<Integer> reply) implements Numbered {}

  record Identify(Reply<Handle<Traffic>> reply) implements Traffic {}

  /** Answered only when the sink stops. */
  record Hold(Reply<Boolean> reply) implements Traffic {}

  record RollCall(Handle<String> roll) implements Traffic {}

  static Key<Traffic> sink(String round, String node) {
    return Key.of(round + "." + node, Traffic.class);
  }

  /** The topic, and the group, of all the sinks of a round. */
  static Key<Traffic> everyone(String round) {
    return Key.of(round, Traffic.class);
  }
}
