package dev.orrery.cluster.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Channel;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.Spec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A topic, a group and a channel on each member, with listeners that come and go. */
final class Broadcasts implements Scenario {
  private static final Key<Word> TOPIC = Key.of("news", Word.class);
  private static final Key<Word> GROUP = Key.of("crew", Word.class);
  private static final Word PASSING = new Word("passing");

  record Word(String text) {}

  private final List<String> heard = new ArrayList<>();

  @Override
  public void started(SimMember member) {
    Node node = member.node();
    Service<Word> listener = (context, word) -> hear(member, word);
    Handle<Word> lasting = node.spawn(Spec.of(Word.class, () -> listener));
    node.topic(TOPIC).subscribe(lasting);
    node.group(GROUP).join(lasting);
    Channel<Word> channel = node.channel(channel(member.index()), 4);
    channel.read(Dispatcher.workers(), word -> hear(member, word));
    channel.read(Dispatcher.thread("reader"), word -> hear(member, word));
  }

  private void hear(SimMember member, Word word) {
    if (!word.equals(PASSING)) {
      heard.add(word.text() + " on " + member);
    }
  }

  private static Key<Word> channel(int index) {
    return Key.of("work-" + index, Word.class);
  }

  @Override
  public void step(SimMember member) {
    Timeline time = member.simulation().time();
    if (member.links().isLeaving()) {
      return;
    }
    Node node = member.node();
    switch (time.random().nextInt(40)) {
      case 0 -> node.topic(TOPIC).publish(PASSING);
      case 1 -> node.group(GROUP).tell(PASSING);
      case 2 -> node.group(GROUP).byKey("k" + time.random().nextInt(5)).send(PASSING);
      case 3 -> node.group(GROUP).broadcast(PASSING);
      case 4 -> {
        Handle<Word> channel =
            node.lookup(channel(time.pick(member.simulation().members()).index()));
        for (int i = 0; i < 6; i++) {
          channel.send(PASSING);
        }
      }
      case 5 -> {
        Handle<Word> guest = node.spawn(Word.class, () -> (context, word) -> {});
        node.topic(TOPIC).subscribe(guest);
        node.group(GROUP).join(guest);
        long lifeNanos = time.upTo(Duration.ofMillis(100)).toNanos();
        member.machine().schedule(() -> node.stop(guest), lifeNanos);
      }
      default -> {}
    }
  }

  @Override
  public void healed(Simulation simulation) {
    // A link can be up while its first listings are still being sent again.
    simulation.awaitUntil("the listings to arrive", () -> knowEachOther(simulation.living()));
    for (SimMember from : simulation.living()) {
      from.node().topic(TOPIC).publish(new Word("topic of " + from));
      from.node().group(GROUP).broadcast(new Word("group of " + from));
      for (SimMember to : simulation.living()) {
        from.node().lookup(channel(to.index())).send(new Word("channel of " + from));
      }
    }
  }

  private static boolean knowEachOther(List<SimMember> members) {
    for (SimMember one : members) {
      for (SimMember other : members) {
        if (one != other
            && !one.fabric().listings().learned.containsAll(other.fabric().listings().own)) {
          return false;
        }
      }
    }
    return true;
  }

  @Override
  public void check(Simulation simulation) {
    List<String> expected = new ArrayList<>();
    for (SimMember from : simulation.living()) {
      assertThat(from.node().group(GROUP).members()).hasSameSizeAs(simulation.living());
      for (SimMember to : simulation.living()) {
        for (String way : List.of("topic", "group", "channel")) {
          expected.add(way + " of " + from + " on " + to);
        }
      }
    }
    assertThat(heard.stream().sorted().toList()).isEqualTo(expected.stream().sorted().toList());
  }
}
