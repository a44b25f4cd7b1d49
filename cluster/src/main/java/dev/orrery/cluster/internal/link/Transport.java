package dev.orrery.cluster.internal.link;

import dev.orrery.cluster.internal.membership.Profile;
import java.util.Optional;

/** Moves frames towards {@link Links#receive} on other nodes, and promises nothing. */
public interface Transport {
  /** Called on the link's thread. Nobody changes the array afterwards. */
  void send(Profile to, byte[] frame);

  /** Whether the member's host answered the last dial, and said that nothing listens there. */
  default boolean isRefusedBy(Profile member) {
    return false;
  }

  /** What went wrong when the member was last dialled, for the log. */
  default Optional<String> trouble(Profile with) {
    return Optional.empty();
  }
}
