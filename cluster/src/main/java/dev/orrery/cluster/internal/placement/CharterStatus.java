package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.arbiter.Charter.Seat;
import dev.orrery.cluster.internal.placement.Offers.Host;
import dev.orrery.cluster.internal.placement.PlacementView.CharterView;
import dev.orrery.internal.address.NodeId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Puts the charter, its changes and what is wrong with its voters into words, for operators. */
final class CharterStatus {
  private final CharterCopy copy;
  private final Offers offers;

  CharterStatus(CharterCopy copy, Offers offers) {
    this.copy = copy;
    this.offers = offers;
  }

  /** How the voters stand, for a node that needs grants of that length. */
  Leasing.Status of(boolean reachesMajority, long grantMillis, boolean everInTouch) {
    Charter charter = copy.charter();
    boolean inTouch = copy.isInTouch();
    List<NodeId> seats = charter.seats().stream().map(Seat::process).toList();
    List<String> voters = seats.stream().map(NodeId::name).toList();
    List<NodeId> absent = seats.stream().filter(it -> !offers.isAwake(it)).toList();
    List<String> problems = new ArrayList<>();
    boolean starting = !everInTouch && copy.failure().isEmpty();
    if (!reachesMajority || charter.grantMillis() < grantMillis) {
      copy.failure()
          .or(() -> inTouch ? Optional.empty() : Optional.of("it has not answered"))
          .ifPresent(why -> problems.add("it cannot use the arbiter: " + why));
    }
    if (!reachesMajority && !voters.isEmpty()) {
      problems.add(
          "it reaches no majority of the voters %s: %s%s"
              .formatted(
                  voters,
                  String.join(", ", absent.stream().map(this::whyUnfit).toList()),
                  charter.isChallenged() && inTouch
                      ? "; they are replaced unless they answer within %d ms of the challenge"
                          .formatted((charter.permitMillis() + charter.grantMillis()) * 11 / 10)
                      : ""));
    }
    CharterView view =
        new CharterView(
            charter.epoch(),
            charter.voters().stream().map(Seat::toString).toList(),
            charter.next().stream().map(Seat::toString).toList(),
            charter.isChallenged(),
            copy.failure());
    return new Leasing.Status(
        Optional.of(view), voters, absent.stream().map(NodeId::name).toList(), problems, starting);
  }

  /** Why that process should not be a voter, as far as this node sees. */
  private String whyUnfit(NodeId process) {
    Host host = offers.get(process);
    if (host == null) {
      return process + " is out of reach";
    }
    String suspicion = host.suspicion;
    if (suspicion != null) {
      return suspicion;
    }
    if (!host.awake) {
      return process + " is cut off from the arbiter";
    }
    return process + (host.leaving ? " is leaving" : " is not needed");
  }

  /** Empty if neither the voters nor the challenge have changed. */
  Optional<String> changeSince(Charter before) {
    Charter after = copy.charter();
    if (after.epoch() != before.epoch()) {
      return Optional.of(voters(before, after));
    }
    if (after.challenge() == before.challenge()) {
      return Optional.empty();
    }
    return Optional.of(
        after.isChallenged()
            ? "a node that reaches no majority has challenged the voters " + after.voters()
            : "a node that reaches a majority has cleared the challenge");
  }

  private String voters(Charter before, Charter after) {
    if (after.voters().isEmpty()) {
      return "there are no voters, as the last node has left";
    }
    if (after.isJoint()) {
      List<String> going =
          after.voters().stream()
              .filter(seat -> !after.next().contains(seat))
              .map(Seat::process)
              .map(this::whyUnfit)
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
