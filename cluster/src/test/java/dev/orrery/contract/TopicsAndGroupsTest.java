package dev.orrery.contract;

import static dev.orrery.contract.Waiting.eventually;
import static dev.orrery.contract.Waiting.resultOf;
import static dev.orrery.contract.Waiting.upTo;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Codec;
import dev.orrery.Group;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Registration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TopicsAndGroupsTest extends OnTwoNodes {
  record Headline(String text) {}

  private final Key<Job> key = new Subject().key;

  /** Names travel in order, so once a later one has arrived, so has all that came before it. */
  private void awaitListingsFromThere() {
    startOn(there);
  }

  private List<Subject> joinOn(Node... homes) {
    List<Subject> members = upTo(homes.length).stream().map(i -> startOn(homes[i])).toList();
    upTo(homes.length).forEach(i -> homes[i].group(key).join(members.get(i).own));
    for (Node node : List.of(here, there)) {
      eventually().until(() -> node.group(key).members().size() == homes.length);
    }
    return members;
  }

  @Test
  void aTopicReachesTheSubscribersOfEveryNodeInOrder() {
    List<Subject> subscribers = List.of(startOn(here), startOn(there), startOn(there));
    here.topic(key).subscribe(subscribers.get(0).own);
    there.topic(key).subscribe(subscribers.get(1).own);
    there.topic(key).subscribe(subscribers.get(2).own);
    awaitListingsFromThere();

    upTo(500).forEach(i -> here.topic(key).publish(Job.Note.of(i)));

    eventually().until(() -> subscribers.stream().allMatch(each -> each.seen.size() >= 500));
    assertThat(subscribers).allSatisfy(each -> assertThat(each.settled()).isEqualTo(upTo(500)));
  }

  @Test
  void aTopicSendsOneCopyToANodeHoweverManySubscribeThere() {
    AtomicInteger encoded = new AtomicInteger();
    Codec<Headline> counting =
        new Codec<>() {
          @Override
          public byte[] encode(Headline headline) {
            encoded.incrementAndGet();
            return headline.text().getBytes(UTF_8);
          }

          @Override
          public Headline decode(byte[] bytes) {
            return new Headline(new String(bytes, UTF_8));
          }
        };
    here.codec(Headline.class, counting);
    there.codec(Headline.class, counting);
    Key<Headline> news = Key.of("news", Headline.class);
    Queue<Headline> read = new ConcurrentLinkedQueue<>();
    List<Handle<Headline>> readers =
        upTo(5).stream()
            .map(i -> there.spawn(Headline.class, () -> (context, headline) -> read.add(headline)))
            .toList();
    readers.forEach(there.topic(news)::subscribe);
    awaitListingsFromThere();

    here.topic(news).publish(new Headline("once"));

    eventually().until(() -> read.size() == 5);
    assertThat(encoded).hasValue(1);
    readers.forEach(there::stop);
  }

  @Test
  void aRemoteHandleCanBeSubscribedAndUnsubscribed() {
    Subject remote = startOn(there);
    Registration subscription = here.topic(key).subscribe(remote.handle);
    here.topic(key).publish(Job.Note.of(1));

    subscription.close();
    here.topic(key).publish(Job.Note.of(2));

    assertThat(remote.settled()).containsExactly(1);
  }

  @Test
  void aGroupTakesTurnsAndBroadcastsAcrossNodes() {
    List<Subject> members = joinOn(here, there, there);

    upTo(30).forEach(i -> here.group(key).tell(Job.Note.of(i)));
    here.group(key).broadcast(Job.Note.of(-1));

    assertThat(members).allSatisfy(member -> assertThat(member.settled()).hasSize(11).endsWith(-1));
  }

  @Test
  void aKeyMeansTheSameMemberFromEveryNode() {
    joinOn(here, here, there, there);

    List<List<Handle<Job>>> chosen =
        List.of(here.group(key), there.group(key)).stream()
            .map(group -> upTo(60).stream().map(i -> memberFor(group, "key-" + i)).toList())
            .toList();

    assertThat(chosen.get(0)).isEqualTo(chosen.get(1));
    assertThat(chosen.get(0).stream().distinct()).hasSizeGreaterThan(1);
  }

  private static Handle<Job> memberFor(Group<Job> group, String key) {
    return group.byKey(key).call(Job.Identify::new, Waiting.PATIENCE);
  }

  @Test
  void everyNodesListingEqualsTheSurvivors() {
    List<Subject> members = joinOn(here, here, there, there);

    resultOf(here.stop(members.get(0).own));
    resultOf(there.stop(members.get(2).own));

    for (Node node : List.of(here, there)) {
      eventually()
          .untilAsserted(
              () ->
                  assertThat(node.group(key).members())
                      .containsExactlyInAnyOrder(members.get(1).own, members.get(3).own));
    }
  }
}
