package dev.orrery;

import static dev.orrery.Outcomes.failureOf;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The application's code meets the same thread everywhere, and breaks nothing but itself. */
class UserCodeTest extends OnTestNode {
  private static final class Rude extends RuntimeException {
    @Override
    public String getMessage() {
      throw new IllegalStateException("no message");
    }

    @Override
    public synchronized Throwable getCause() {
      throw new IllegalStateException("no cause");
    }
  }

  private static final Step RUDE = Step.throwing(new Rude());

  @ParameterizedTest
  @EnumSource
  void anExceptionWhoseMethodsThrowFailsItsCallAndRestartsItsService(Where where) {
    Handle<Step> service = node.spawn(reporting("it").on(where.on(node)));
    try (LogLines log = LogLines.capture()) {
      CallException failure = failureOf(service.ask(reply -> RUDE));
      assertThat(failure.reason()).isEqualTo(Reason.FAILED);
      assertThat(failure.getMessage()).contains(Rude.class.getName());
      node.advance(ofSeconds(1));
      assertThat(log.with("restarts")).singleElement().asString().contains("Rude");
    }
    assertThat(seen.drain()).containsExactly("it starts", "it stops: RESTART", "it starts");
  }

  @Test
  void soItIsWithRepliesForksPipesReadersFactoriesAndListeners() {
    node.onDeadLetter(
        letter -> {
          throw new Rude();
        });
    assertThat(failureOf(spawn().ask(reply -> context -> reply.fail(new Rude()))).reason())
        .isEqualTo(Reason.FAILED);
    Handle<Step> forking = spawn(Where.SEQUENTIAL);
    forking.tell(
        context ->
            context.fork(
                () -> {
                  throw new Rude();
                }));
    Channel<Reply<String>> channel = node.channel(replies(), 1);
    channel.read(
        Dispatcher.workers(),
        reply -> {
          throw new Rude();
        });
    assertThat(failureOf(channel.<String>ask(reply -> reply)).reason()).isEqualTo(Reason.FAILED);
    Entities<Step> unmade =
        node.entities(
            Key.of("unmade", Step.class),
            id -> {
              throw new Rude();
            },
            Hosting.anywhere());
    assertThat(failureOf(unmade.get("a").ask(reply -> Step.NOTHING)).getMessage()).contains("Rude");
    node.advance(ofSeconds(1));
    forking.tell(note("alive"));
    assertThat(seen.drain()).containsExactly("alive");
    assertThat(deadReasons()).containsExactly(Reason.FAILED, Reason.FAILED);
  }

  @SuppressWarnings("unchecked")
  private static Key<Reply<String>> replies() {
    return Key.of("replies", (Class<Reply<String>>) (Class<?>) Reply.class);
  }

  @ParameterizedTest
  @EnumSource
  void anInterruptThatAHandlerLeavesIsNotForTheNext(Where where) {
    Handle<Step> service = spawn(where);
    try (Stall stall = Stall.of(service)) {
      service.tell(context -> Thread.currentThread().interrupt());
      service.tell(context -> see(Thread.currentThread().isInterrupted()));
    }
    assertThat(seen.drain()).containsExactly(false);
  }

  @Test
  void soTheNextHandlersCallsSucceed() {
    Handle<Step> slow = spawn(Where.SEQUENTIAL);
    Handle<Step> service = spawn(Where.SEQUENTIAL);
    slow.tell(context -> context.sleep(ofSeconds(1)));
    try (Stall stall = Stall.of(service)) {
      service.tell(context -> Thread.currentThread().interrupt());
      service.tell(context -> see(slow.<String>call(reply -> Step.answering(reply, "hi"))));
    }
    node.advance(ofSeconds(2));
    assertThat(seen.drain()).containsExactly("hi");
  }

  @ParameterizedTest
  @EnumSource
  void allCodeHasTheClassLoaderThatTheNodeWasStartedUnder(Where where) throws Exception {
    Thread test = Thread.currentThread();
    ClassLoader usual = test.getContextClassLoader();
    try (URLClassLoader own = new URLClassLoader(new URL[0], usual)) {
      test.setContextClassLoader(own);
      try {
        startWith("");
      } finally {
        test.setContextClassLoader(usual);
      }
      Runnable look = () -> see(Thread.currentThread().getContextClassLoader());
      Handle<Step> service = spawn(where);
      service.tell(context -> Thread.currentThread().setContextClassLoader(null));
      service.tell(context -> look.run());
      node.onDeadLetter(letter -> look.run());
      node.topic(Key.of("unheard", String.class)).publish("lost");
      service.ask(reply -> Step.NOTHING).whenComplete((answer, timeout) -> look.run());
      spawn(Where.SEQUENTIAL).tell(context -> context.fork(look));
      Channel<String> channel = node.channel(Key.of("jobs", String.class), 1);
      channel.read(where.on(node), job -> look.run());
      channel.tell("job");
      node.advance(ofSeconds(6));
      assertThat(seen.drain()).hasSize(5).containsOnly(own);
    }
  }

  @Test
  void aStormOfFailuresIsLoggedWithALimitAndCounted() {
    Handle<Step> service = node.spawn(Step.SPEC.supervised(Supervision.resume()));
    Step failing = Step.throwing(new IllegalStateException("again"));
    try (LogLines log = LogLines.capture()) {
      upTo(1000).forEach(i -> service.tell(failing));
      service.tell(Step.throwing(new IllegalArgumentException("another kind")));
      node.advance(ofSeconds(10));
      service.tell(failing);
      node.awaitIdle();
      assertThat(log.with("again")).hasSize(11).last().asString().contains("990 like it");
      assertThat(log.with("another kind")).hasSize(1);
    }
  }
}
