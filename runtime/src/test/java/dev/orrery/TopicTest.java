package dev.orrery;

import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.orrery.testkit.Probe;
import org.junit.jupiter.api.Test;

class TopicTest extends OnTestNode {
  private static final Key<Integer> NEWS = Key.of("news", Integer.class);

  @Test
  void everySubscriberGetsEveryMessageInOrder() {
    Probe<Integer> other = node.probe(Integer.class);
    node.topic(NEWS).subscribe(seen.handle());
    node.topic(NEWS).subscribe(other.handle());

    upTo(100).forEach(node.topic(NEWS)::publish);

    assertThat(seen.drain()).isEqualTo(upTo(100));
    assertThat(other.drain()).isEqualTo(upTo(100));
  }

  @Test
  void subscribingTwiceIsSubscribingOnce() {
    Topic<Integer> topic = node.topic(NEWS);
    topic.subscribe(seen.handle());
    Registration second = topic.subscribe(seen.handle());
    topic.publish(1);

    second.close();
    topic.publish(2);

    assertThat(seen.drain()).containsExactly(1);
    assertThat(deadReasons()).containsExactly(Reason.NO_HOLDER);
  }

  @Test
  void aSubscriberThatStopsIsDropped() {
    Probe<Integer> leaving = node.probe(Integer.class);
    node.topic(NEWS).subscribe(leaving.handle());
    node.topic(NEWS).subscribe(seen.handle());
    resultOf(node.stop(leaving.handle()));
    node.awaitIdle();

    node.topic(NEWS).publish(1);

    assertThat(seen.drain()).containsExactly(1);
    assertThat(node.deadLetters()).isEmpty();
  }

  @Test
  void aFullSubscriberCostsTheOthersNothing() {
    node.topic(NEWS).subscribe(node.channel(NEWS, 1));
    node.topic(NEWS).subscribe(seen.handle());

    upTo(3).forEach(node.topic(NEWS)::publish);

    assertThat(seen.drain()).isEqualTo(upTo(3));
    assertThat(deadReasons()).containsExactly(Reason.MAILBOX_FULL, Reason.MAILBOX_FULL);
  }

  @Test
  void aGroupCannotSubscribe() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> node.topic(NEWS).subscribe(node.group(NEWS)));
  }
}
