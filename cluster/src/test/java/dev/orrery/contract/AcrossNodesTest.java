package dev.orrery.contract;

import static dev.orrery.contract.Waiting.NEVER;
import static dev.orrery.contract.Waiting.eventually;
import static dev.orrery.contract.Waiting.failureOf;
import static dev.orrery.contract.Waiting.resultOf;
import static dev.orrery.contract.Waiting.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.CallException;
import dev.orrery.Channel;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.contract.Contract.Where;
import dev.orrery.internal.node.LocalNode;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What only a message between two nodes can show. */
class AcrossNodesTest extends OnTwoNodes {
  record Stranger(Reply<String> reply) {}

  private Subject startOn(Node home, Dispatcher dispatcher) {
    return start(new Subject(), home, spec -> spec.on(dispatcher));
  }

  @ParameterizedTest
  @EnumSource
  void aRemoteMessageIsDecodedInItsReceiversTurn(Where where) {
    Subject subject = startOn(there, where.on(there));

    subject.handle.tell(new Job.Traced(0));

    assertThat(subject.settled()).containsExactly(true);
  }

  @ParameterizedTest
  @EnumSource
  void aMessageOfAnotherProtocolFailsItsCallAndNotTheService(Where where) {
    Subject subject = startOn(there, where.on(there));
    Handle<Stranger> mistaken = here.lookup(Key.of(subject.key.name(), Stranger.class));

    assertThat(failureOf(mistaken.ask(Stranger::new, NEVER)))
        .returns(Reason.UNDECODABLE, CallException::reason)
        .returns(false, CallException::mayHaveArrived)
        .hasMessageContainingAll("Stranger", "Job");
    subject.handle.tell(Job.Note.of(1));
    assertThat(subject.settled()).containsExactly(1);
  }

  @Test
  void aHundredThousandFinishedCallsLeaveNoTimersOrTableEntries() {
    Subject subject = startOn(there);
    LocalNode local = (LocalNode) here;
    int entries = local.remoting().entries();
    int timers = local.timers().pending();

    for (int batch = 0; batch < 100; batch++) {
      upTo(1000).stream()
          .map(i -> subject.handle.<Integer>ask(reply -> new Job.NoteAndAnswer(i, reply), NEVER))
          .toList()
          .forEach(Waiting::resultOf);
    }

    // The node is shared, and what other tests left on it may end meanwhile.
    eventually()
        .untilAsserted(
            () -> {
              assertThat(local.remoting().entries()).isLessThanOrEqualTo(entries);
              assertThat(local.timers().pending()).isLessThanOrEqualTo(timers);
            });
  }

  @Test
  void aCycleAcrossNodesFailsAtOnceAndNamesItsServices() {
    Subject a = startOn(here, Dispatcher.sequential());
    Subject b = startOn(there, Dispatcher.sequential());
    Subject c = startOn(there, Dispatcher.sequential());
    List<Handle<Job>> route = List.of(b.handle, c.handle, a.handle);

    String outcome = resultOf(a.handle.ask(reply -> new Job.Relay(route, reply), NEVER));

    assertThat(outcome).startsWith("CYCLE").contains(route.stream().map(Object::toString).toList());
  }

  @Test
  void aReentrantServiceMayBeCalledBackFromAnotherNode() {
    Subject a = startOn(here, Dispatcher.reentrant());
    Subject b = startOn(there, Dispatcher.sequential());
    List<Handle<Job>> route = List.of(b.handle, a.handle);

    String outcome = resultOf(a.handle.ask(reply -> new Job.Relay(route, reply), NEVER));

    assertThat(outcome).isEqualTo("end");
  }

  @Test
  void stoppingAWaitingServiceFailsItsRemoteCaller() {
    Subject subject = startOn(there, Dispatcher.sequential());
    CompletableFuture<Void> waiting = new CompletableFuture<>();
    Subject.Answering sleep =
        (context, reply) -> {
          waiting.complete(null);
          context.sleep(NEVER);
        };
    CompletionStage<String> call = subject.handle.ask(subject.answer(sleep), NEVER);
    resultOf(waiting);

    there.stop(subject.own);

    assertThat(failureOf(call))
        .returns(Reason.STOPPED, CallException::reason)
        .returns(true, CallException::mayHaveArrived);
  }

  @Test
  void aWriterOnAnotherNodeFeedsAChannelAtItsReadersPace() {
    Key<Integer> key = Key.of("fed-from-afar", Integer.class);
    Queue<Integer> read = new ConcurrentLinkedQueue<>();
    Channel<Integer> channel = there.channel(key, 8);
    List<CompletionStage<Void>> sends = upTo(500).stream().map(here.lookup(key)::send).toList();
    resultOf(sends.get(7));
    eventually().until(() -> channel.backlog() == 500);
    assertThat(sends.get(8)).isNotDone();

    var readers =
        List.of(Where.values()).stream().map(w -> channel.read(w.on(there), read::add)).toList();

    sends.forEach(Waiting::resultOf);
    channel.close();
    resultOf(channel.drained());
    assertThat(read).containsExactlyInAnyOrderElementsOf(upTo(500));
    readers.forEach(reader -> reader.close());
  }

  @Test
  void aRemoteDeadLetterReachesListenersOnAVirtualThread() {
    Subject subject = startOn(there, Dispatcher.sequential());
    CompletableFuture<Thread> listener = new CompletableFuture<>();
    try (var listening = there.onDeadLetter(letter -> listener.complete(Thread.currentThread()))) {
      resultOf(there.stop(subject.own));
      subject.handle.tell(Job.Note.of(1));

      assertThat(resultOf(listener).isVirtual()).isTrue();
    }
  }
}
