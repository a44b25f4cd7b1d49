package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.arbiter.Charter.Seat;
import dev.orrery.internal.address.NodeId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Puts a change of the charter into words, for the history. */
final class CharterChange {
  private CharterChange() {}

  /** Empty if neither the voters nor the challenge have changed. */
  static Optional<String> describe(Charter before, Charter after, Function<NodeId, String> why) {
    if (after.epoch() != before.epoch()) {
      return Optional.of(voters(before, after, why));
    }
    if (after.challenge() == before.challenge()) {
      return Optional.empty();
    }
    return Optional.of(
        after.isChallenged()
            ? "a node that reaches no majority has challenged the voters " + after.voters()
            : "a node that reaches a majority has cleared the challenge");
  }

  private static String voters(Charter before, Charter after, Function<NodeId, String> why) {
    if (after.voters().isEmpty()) {
      return "there are no voters, as the last node has left";
    }
    if (after.isJoint()) {
      List<String> going =
          after.voters().stream()
              .filter(seat -> !after.next().contains(seat))
              .map(Seat::process)
              .map(why)
              .toList();
      return "the voters %s are changing to %s, as %s"
          .formatted(
              after.voters(),
              after.next(),
              going.isEmpty() ? "the cluster has grown" : String.join(" and ", going));
    }
    String voters = "the voters are " + after.voters();
    if (before.isJoint() && after.voters().equals(before.voters())) {
      return voters + " again, as no majority of " + before.next() + " answered";
    }
    return before.isChallenged() && !after.voters().equals(before.next())
        ? voters + ", as " + before.voters() + " did not answer a challenge"
        : voters;
  }
}
