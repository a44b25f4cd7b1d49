package dev.orrery.contract;

import static dev.orrery.contract.Waiting.NEVER;
import static dev.orrery.contract.Waiting.eventually;
import static dev.orrery.contract.Waiting.failureOf;
import static dev.orrery.contract.Waiting.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.CallException;
import dev.orrery.DeadLetter;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reason;
import dev.orrery.cluster.Cluster;
import dev.orrery.cluster.SharedCluster;
import dev.orrery.cluster.TestCluster;
import dev.orrery.contract.Contract.Where;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Promise 4, and 5 and 7 at a link's end, over real sockets. A guest node is reached through a
 * cable that the tests break. Ending a link takes seconds, so each test covers all dispatchers at
 * once.
 */
@ExtendWith(SharedCluster.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LinkContractTest {
  private Cable cable;
  private Cluster guest;
  private Node resident;

  @BeforeAll
  void joinThroughACable(TestCluster cluster) throws IOException {
    int busPort = TestCluster.freePort();
    cable = new Cable(busPort);
    resident = cluster.node(0);
    guest =
        cluster.add(
            "orrery.cluster { bus-port = %d, public-bus-port = %d, failure-timeout = 6s }"
                .formatted(busPort, cable.port()));
  }

  @AfterAll
  void leave() throws IOException {
    cable.plugIn();
    guest.close();
    cable.close();
  }

  private static List<Subject> onEveryDispatcher(Node home, Node caller) {
    return Stream.of(Where.values())
        .map(where -> new Subject().start(home, caller, spec -> spec.on(where.on(home))))
        .toList();
  }

  @Test
  void aBrokenConnectionLosesRepeatsAndReordersNothing() throws IOException {
    List<Subject> subjects = onEveryDispatcher(guest.node(), resident);
    String padding = "x".repeat(200);

    for (int i : upTo(3000)) {
      subjects.forEach(subject -> subject.handle.tell(new Job.Note(i, padding)));
      if (i % 1000 == 999) {
        eventually().until(() -> subjects.getFirst().seen.size() > i - 999);
      } else if (i % 1000 == 500) {
        cable.cut();
      }
    }

    assertThat(subjects).allSatisfy(each -> assertThat(each.settled()).isEqualTo(upTo(3000)));
  }

  @Test
  void aLinksEndFailsCallsTellsWatchersAndReportsWhatWasInDoubt() throws IOException {
    List<Subject> subjects = onEveryDispatcher(resident, guest.node());
    Key<Job> pool = new Subject().key;
    Subject watcher = new Subject().start(guest.node(), guest.node(), spec -> spec);
    guest.node().group(pool).join(watcher.own);
    for (Subject subject : subjects) {
      resident.group(pool).join(subject.own);
      watcher.watch(subject.handle);
    }
    eventually().until(() -> guest.node().group(pool).members().size() == 6);
    Queue<DeadLetter> dead = new ConcurrentLinkedQueue<>();
    guest.node().onDeadLetter(dead::add);
    List<CompletionStage<String>> calls =
        subjects.stream().map(s -> s.handle.ask(s.answer((context, reply) -> {}), NEVER)).toList();

    cable.unplug();
    subjects.forEach(subject -> subject.handle.tell(Job.Note.of(1)));

    assertThat(calls)
        .map(call -> failureOf(call))
        .allMatch(CallException::mayHaveArrived)
        .allMatch(failure -> failure.reason() == Reason.UNREACHABLE);
    eventually()
        .untilAsserted(
            () -> {
              assertThat(watcher.seen)
                  .containsExactlyInAnyOrderElementsOf(
                      subjects.stream().map(s -> List.of(s.handle, Reason.UNREACHABLE)).toList());
              assertThat(dead)
                  .filteredOn(letter -> letter.message().orElse("").equals(Job.Note.of(1)))
                  .hasSize(5)
                  .allMatch(DeadLetter::mayHaveArrived);
              assertThat(guest.node().group(pool).members()).containsExactly(watcher.own);
            });

    cable.plugIn();

    eventually().until(() -> guest.node().group(pool).members().size() == 6);
    for (Subject subject : subjects) {
      subject.handle.tell(Job.Note.of(2));
      assertThat(subject.settled()).endsWith(2).doesNotHaveDuplicates();
      resident.stop(subject.own);
    }
  }
}
