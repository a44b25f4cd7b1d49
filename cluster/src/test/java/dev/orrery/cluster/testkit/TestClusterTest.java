package dev.orrery.cluster.testkit;

import static dev.orrery.Hosting.anywhere;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.orrery.CallException;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.Spec;
import dev.orrery.cluster.Member;
import dev.orrery.cluster.internal.simulation.Trial;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.ValueService;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class TestClusterTest {
  record Ping(int hops, Reply<String> reply) {}

  record Note(String text) {}

  private static CompletionStage<Long> add(TestCluster cluster, int via, long amount) {
    return Counter.on(cluster.member(via), "ada")
        .ask(reply -> new Counter.Add(amount, reply), ofSeconds(30));
  }

  private static int holderOfAda(TestCluster cluster) {
    String name = Counter.on(cluster.member(0), "ada").call(Counter.Where::new);
    return Integer.parseInt(name.substring(1));
  }

  private static List<String> names(TestMember member) {
    return member.members().stream().map(Member::name).toList();
  }

  @Test
  void aDurableEntityOutlivesItsMember() {
    try (TestCluster cluster = TestCluster.start(1, 3, Counter::host)) {
      assertThat(cluster.await(add(cluster, 0, 5))).isEqualTo(5);
      int holder = holderOfAda(cluster);

      cluster.crash(holder);
      cluster.advance(ofSeconds(12));
      assertThat(cluster.await(add(cluster, (holder + 1) % 3, 2))).isEqualTo(7);

      cluster.restart(holder);
      cluster.advance(ofSeconds(10));
      assertThat(holderOfAda(cluster)).isEqualTo(holder);
      assertThat(cluster.await(add(cluster, holder, 1))).isEqualTo(8);
      assertThat(cluster.member(0).journal().read(Counter.TYPE, 0, 10)).hasSize(3);
    }
  }

  @Test
  void servicesOnEveryDispatcherCallEachOtherAcrossMembers() {
    List<Dispatcher> blocking =
        List.of(Dispatcher.sequential(), Dispatcher.reentrant(), Dispatcher.thread("own"));
    try (TestCluster cluster = TestCluster.start(2, 3, member -> {})) {
      for (int i = 0; i < 3; i++) {
        TestMember member = cluster.member(i);
        Handle<Ping> next = member.node().lookup(Key.of("hop" + (i + 1), Ping.class));
        Spec<Ping> spec =
            Spec.of(
                Ping.class,
                () ->
                    (context, ping) -> {
                      String rest = next.call(reply -> new Ping(ping.hops() + 1, reply));
                      ping.reply().complete(context.node().name() + " " + rest);
                    });
        member.node().spawn(spec.on(blocking.get(i)).named(Key.of("hop" + i, Ping.class)));
      }
      var loop = cluster.member(0).node().vertx().getOrCreateContext();
      Spec<Ping> last =
          Spec.of(
              Ping.class,
              () ->
                  (context, ping) ->
                      ping.reply().complete(ping.hops() + " " + (Vertx.currentContext() == loop)));
      cluster
          .member(0)
          .node()
          .spawn(last.on(Dispatcher.eventLoop(loop)).named(Key.of("hop3", Ping.class)));

      Handle<Ping> first = cluster.member(2).node().lookup(Key.of("hop0", Ping.class));
      assertThat(first.<String>call(reply -> new Ping(0, reply))).isEqualTo("n0 n1 n2 3 true");
    }
  }

  @Test
  void membersComeGoAndAreCutOff() {
    try (TestCluster cluster = TestCluster.start(3, 3, member -> {})) {
      TestMember added = cluster.add(ConfigFactory.parseString("orrery.cluster.roles = [edge]"));
      assertThat(added.self().roles()).containsExactly("edge");
      assertThat(names(added)).containsExactly("n0", "n1", "n2", "n3");

      cluster.leave(1);
      cluster.partition(0);
      cluster.advance(ofSeconds(8));
      assertThat(names(cluster.member(0))).containsExactly("n0");
      assertThat(names(added)).containsExactly("n2", "n3");

      cluster.heal();
      cluster.freeze(2, ofSeconds(20));
      cluster.advance(ofSeconds(10));
      assertThat(names(added)).containsExactly("n0", "n3");
      cluster.awaitUntil("n2 to be back", () -> names(added).size() == 3);
    }
  }

  @Test
  void aMemberThatIsAddedDuringAPartitionIsAmongTheOthers() {
    try (TestCluster cluster = TestCluster.start(3, 3, member -> {})) {
      cluster.partition(2);
      TestMember added = cluster.add();
      cluster.advance(ofSeconds(8));

      assertThat(names(added)).containsExactly("n0", "n1", "n3");
      assertThat(names(cluster.member(2))).containsExactly("n2");
    }
  }

  @Test
  void theDatabaseRefusesDelaysAndLosesAnswers() {
    try (TestCluster cluster = TestCluster.start(4, 3, Counter::host)) {
      cluster.await(add(cluster, 0, 1));

      cluster.databaseOutage(ofMinutes(1));
      assertThatThrownBy(() -> cluster.await(add(cluster, 0, 10)))
          .isInstanceOfSatisfying(
              CallException.class, e -> assertThat(e.reason()).isEqualTo(Reason.FAILED));
      cluster.heal();
      assertThat(cluster.await(add(cluster, 0, 1))).isEqualTo(2);

      cluster.loseCommitAnswers(ofMinutes(1));
      add(cluster, 0, 100);
      cluster.advance(ofMinutes(1));
      assertThat(cluster.trace()).anyMatch(step -> step.contains("loses the database's answer"));
      assertThat(cluster.await(add(cluster, 0, 1))).isEqualTo(103);

      cluster.delayCommits(ofMinutes(1));
      var slow = add(cluster, 0, 1).toCompletableFuture();
      cluster.advance(ofMillis(100));
      assertThat(slow).isNotDone();
      cluster.heal();
      cluster.advance(ofMillis(300));
      assertThat(slow).isCompletedWithValue(104L);
    }
  }

  @Test
  void theTraceShowsDurableMessages() {
    DurableType<Note, Note, Note> type = DurableType.value(Key.of("desk", Note.class), Note.class);
    ValueService<Note, Note> desk =
        new ValueService<>() {
          @Override
          public Note initial() {
            return new Note("");
          }

          @Override
          public void receive(DurableContext<Note, Note, Note> context, Note note) {
            if (context.id().equals("ada")) {
              context.commit(c -> c.tell(type, "bob", note));
            }
          }
        };
    try (TestCluster cluster =
        TestCluster.start(5, 2, m -> m.journal().entities(m, type, () -> desk, anywhere()))) {
      cluster.member(0).node().entities(type.key()).get("ada").tell(new Note("tea"));
      cluster.advance(ofSeconds(2));

      assertThat(cluster.trace())
          .anyMatch(step -> step.matches(".* desk/bob .* the durable message Note.text=tea."));
    }
  }

  @Test
  void noAcknowledgedCommitIsLostUnderChaos() {
    Trial.seeds(
        3,
        seed -> {
          try (TestCluster cluster = TestCluster.start(seed, 3, Counter::host)) {
            long[] acknowledged = {0};
            cluster.chaos(ofMinutes(1));
            for (int i = 0; i < 60; i++) {
              add(cluster, i % 3, 1).thenRun(() -> acknowledged[0]++);
              cluster.advance(ofSeconds(1));
            }
            cluster.advance(ofSeconds(40));
            assertThat(cluster.await(add(cluster, 0, 0))).isBetween(acknowledged[0], 60L);
          }
        });
  }
}
