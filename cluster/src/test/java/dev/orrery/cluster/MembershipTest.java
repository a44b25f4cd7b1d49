package dev.orrery.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.orrery.CallException;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.cluster.MemberEvent.Kind;
import dev.orrery.cluster.RemoteMessagingTest.Desk;
import dev.orrery.cluster.internal.node.ClusterNode;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedCluster.class)
class MembershipTest {
  private static final Duration PATIENCE = TestCluster.PATIENCE;

  record Hang(Reply<String> reply) {}

  record Numbered(int number) {}

  @Test
  void aMemberIsHeardToComeDrainAndGo(TestCluster cluster) {
    List<MemberEvent> events = new CopyOnWriteArrayList<>();
    Key<Desk> key = RemoteMessagingTest.clerkOn(cluster.node(0));
    try (Registration listening =
            cluster
                .get(0)
                .onMemberEvent(
                    event -> {
                      if (Thread.currentThread().isVirtual()) {
                        events.add(event);
                      }
                    });
        Cluster guest = cluster.add("orrery { node.name = guest, cluster.roles = [\"a, b\"] }")) {
      Member member = guest.self();
      assertThat(guest.members()).map(Member::name).contains("guest", "n0", "n1", "n2");
      assertThat(member.roles()).containsExactly("a, b");
      awaitKinds(events, member, Kind.UP);
      assertThat(events).map(MemberEvent::member).contains(cluster.get(0).self());

      ((ClusterNode) guest).drain().toCompletableFuture().join();
      awaitKinds(events, member, Kind.UP, Kind.LEAVING);
      assertThat(((ClusterNode) guest).whyNotReady()).contains("the node is leaving");
      assertThat(guest.node().lookup(key).call(Desk.Where::new, PATIENCE)).isEqualTo("n0");

      guest.node().close();
      awaitKinds(events, member, Kind.UP, Kind.LEAVING, Kind.DOWN);
      assertThat(cluster.get(0).members()).doesNotContain(member);
      assertThat(guest.members()).isEmpty();
    }
  }

  @Test
  void leavingDeliversWhatWasSentAndEndsCallsToTheNode(TestCluster cluster) {
    Set<Integer> handledHere = ConcurrentHashMap.newKeySet();
    Key<Numbered> here = Key.of("stays", Numbered.class);
    Key<Hang> hanging = Key.of("hangs", Hang.class);
    Service<Numbered> counting = (context, message) -> handledHere.add(message.number());
    cluster.node(0).spawn(Spec.of(Numbered.class, () -> counting).named(here));
    Cluster guest = cluster.add("");
    CompletableFuture<Hang> asked = new CompletableFuture<>();
    Service<Hang> silent = (context, message) -> asked.complete(message);
    guest.node().spawn(Spec.of(Hang.class, () -> silent).named(hanging));
    CompletableFuture<String> call =
        cluster.node(0).lookup(hanging).ask(Hang::new, Duration.ofDays(1)).toCompletableFuture();
    asked.join();

    Handle<Numbered> stays = guest.node().lookup(here);
    for (int i = 0; i < 50_000; i++) {
      stays.tell(new Numbered(i));
    }
    guest.close();

    await().atMost(PATIENCE).until(() -> handledHere.size() == 50_000);
    assertThatExceptionOfType(Exception.class)
        .isThrownBy(call::get)
        .havingCause()
        .isInstanceOfSatisfying(
            CallException.class,
            failure -> assertThat(failure.reason()).isIn(Reason.UNREACHABLE, Reason.STOPPED));
  }

  @Test
  void aNodeThatIsFloodedStillLeavesAtOnceAndEveryCallToItEnds(TestCluster cluster) {
    Cluster guest = cluster.add("orrery.node.shutdown-timeout = 1d");
    Key<Hang> key = Key.of("flooded", Hang.class);
    AtomicInteger handled = new AtomicInteger();
    Service<Hang> answering =
        (context, message) -> {
          // Slower than its callers, so that its mailbox is never empty.
          context.sleep(Duration.ofMillis(2));
          handled.incrementAndGet();
          message.reply().complete("");
        };
    guest.node().spawn(Spec.of(Hang.class, () -> answering).on(Dispatcher.sequential()).named(key));
    Handle<Hang> flooded = cluster.node(0).lookup(key);
    List<CompletableFuture<String>> callers =
        Stream.generate(() -> askUntilRefused(flooded)).limit(200).toList();
    await().atMost(PATIENCE).until(() -> handled.get() > 200);

    guest.close();

    assertThat(callers)
        .allSatisfy(
            caller ->
                assertThat(caller)
                    .failsWithin(PATIENCE)
                    .withThrowableThat()
                    .withCauseInstanceOf(CallException.class));
  }

  private static CompletableFuture<String> askUntilRefused(Handle<Hang> service) {
    return service
        .ask(Hang::new, Duration.ofDays(1))
        .toCompletableFuture()
        .thenCompose(answer -> askUntilRefused(service));
  }

  private static void awaitKinds(List<MemberEvent> events, Member member, Kind... kinds) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(events)
                    .filteredOn(event -> event.member().equals(member))
                    .map(MemberEvent::kind)
                    .containsExactly(kinds));
  }
}
