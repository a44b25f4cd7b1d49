package dev.orrery;

import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Where passivation and {@code maxActive} meet the other features. */
class PassivationTest extends OnTestNode {
  private static final Key<Step> TYPE = Key.of("steps", Step.class);
  private static final Hosting IDLE_50_MS = Hosting.anywhere().passivation(ofMillis(50));

  private Entities<Step> host(Hosting hosting) {
    return node.entities(TYPE, this::reporting, hosting);
  }

  private Entities<Step> hostSequential(Hosting hosting) {
    return node.entities(TYPE, id -> reporting(id).on(Dispatcher.sequential()), hosting);
  }

  @Test
  void aCallThatIsStashedAtTheIdleDeadlineIsStillAnswered() {
    Entities<Step> entities = node.entities(TYPE, id -> Step.SPEC, IDLE_50_MS);
    Queue<CompletionStage<String>> answers = new ConcurrentLinkedQueue<>();
    for (int i = 0; i < 500; i++) {
      Handle<Step> entity = entities.get("e" + i);
      entity.tell(Step.NOTHING);
      Step asking = context -> answers.add(entity.ask(PassivationTest::stashedOnce));
      spawn().tell(context -> context.after(ofMillis(50), asking));
    }
    node.advance(ofSeconds(1));
    assertThat(answers).hasSize(500).allMatch(answer -> resultOf(answer).equals("done"));
    assertThat(deadReasons()).isEmpty();
  }

  private static Step stashedOnce(Reply<String> reply) {
    return new Step() {
      private boolean stashed;

      @Override
      public void run(ServiceContext<Step> context) {
        if (stashed) {
          reply.complete("done");
        } else {
          stashed = true;
          context.stash(this);
          context.after(ofMillis(200), ServiceContext::unstash);
        }
      }
    };
  }

  @Test
  void whatAChildSaysAsItStopsDoesNotStartTheEntityAgain() {
    host(IDLE_50_MS)
        .get("a")
        .tell(
            context -> {
              Handle<Step> parent = context.self();
              Service<Step> child =
                  new Service<>() {
                    @Override
                    public void receive(ServiceContext<Step> own, Step step) {}

                    @Override
                    public void onStop(ServiceContext<Step> own) {
                      parent.tell(Step.NOTHING);
                    }
                  };
              context.watch(context.spawn(Spec.of(Step.class, () -> child)), gone -> Step.NOTHING);
            });
    node.advance(ofSeconds(5));
    assertThat(seen.drain()).containsExactly("a starts", "a stops: REQUESTED");
    assertThat(deadReasons()).containsExactly(Reason.STOPPED);
  }

  @Test
  void aTickThatAlwaysMeetsTheDeadlineKeepsNoEntityAwake() {
    host(IDLE_50_MS).get("a").tell(context -> context.every(ofMillis(25), Step.NOTHING));
    node.advance(ofMillis(51));
    assertThat(seen.drain()).containsExactly("a starts", "a stops: REQUESTED");
  }

  @Test
  void anEntityWaitsForWhatItHasPiped() {
    CompletableFuture<String> slow = new CompletableFuture<>();
    host(IDLE_50_MS).get("a").tell(context -> context.pipe(slow, (value, error) -> note(value)));
    node.advance(ofSeconds(5));
    slow.complete("piped");
    assertThat(seen.drain()).containsExactly("a starts", "piped", "a stops: REQUESTED");
  }

  @Test
  void anEntityWaitsForItsForksAndItsChildrensWork() {
    Function<String, Step> napping =
        who ->
            context -> {
              context.sleep(ofSeconds(who.length()));
              see(who);
            };
    hostSequential(IDLE_50_MS)
        .get("a")
        .tell(
            context -> {
              context.spawn(Step.SPEC.on(Dispatcher.sequential())).tell(napping.apply("child"));
              context.fork(
                  () -> {
                    napping.apply("fork").run(context);
                    return true;
                  });
            });
    node.advance(ofSeconds(6));
    assertThat(seen.drain()).containsExactly("a starts", "fork", "child", "a stops: REQUESTED");
  }

  @Test
  void maxActivePassivatesTheLeastRecentlyUsed() {
    Entities<Step> entities = host(Hosting.anywhere().maxActive(2));
    for (String id : List.of("a", "b", "a", "c", "b")) {
      entities.get(id).tell(Step.NOTHING);
      node.awaitIdle();
    }
    assertThat(seen.drain())
        .containsExactly(
            "a starts",
            "b starts",
            "b stops: REQUESTED",
            "c starts",
            "a stops: REQUESTED",
            "b starts");
  }

  @Test
  void maxActivePassesOverAnEntityWithAStash() {
    Entities<Step> entities = host(Hosting.anywhere().maxActive(2));
    entities.get("a").tell(context -> context.stash(Step.NOTHING));
    for (String id : List.of("b", "c")) {
      node.awaitIdle();
      entities.get(id).tell(Step.NOTHING);
    }
    assertThat(seen.drain())
        .containsExactly("a starts", "b starts", "b stops: REQUESTED", "c starts");
  }

  @Test
  void aFloodOfIdsNeverHasMoreThanMaxActiveAndLosesNothing() {
    AtomicInteger active = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    AtomicInteger handled = new AtomicInteger();
    Service<Step> counting =
        new Service<>() {
          @Override
          public void onStart(ServiceContext<Step> context) {
            most.accumulateAndGet(active.incrementAndGet(), Math::max);
          }

          @Override
          public void receive(ServiceContext<Step> context, Step step) {
            handled.incrementAndGet();
          }

          @Override
          public void onStop(ServiceContext<Step> context) {
            active.decrementAndGet();
          }
        };
    Entities<Step> entities =
        node.entities(
            TYPE, id -> Spec.of(Step.class, () -> counting), Hosting.anywhere().maxActive(10));
    upTo(20_000).forEach(i -> entities.get("e" + i % 5000).tell(Step.NOTHING));
    assertThat(deadReasons()).isEmpty();
    assertThat(handled).hasValue(20_000);
    assertThat(most).hasValue(10);
  }

  @Test
  void whileThereIsNoPlaceSendWaitsAndTellIsRefusedPastTheBuffer() {
    startWith("orrery.node.names.buffer = 2");
    Entities<Step> entities = hostSequential(Hosting.anywhere().maxActive(1));
    entities.get("busy").tell(context -> context.sleep(ofSeconds(10)));
    node.awaitIdle();
    List.of("a", "b", "c").forEach(id -> entities.get(id).tell(note("told " + id)));
    CompletionStage<Void> sent = entities.get("d").send(note("sent d"));
    node.advance(ofSeconds(9));
    assertThat(sent).isNotDone();
    assertThat(node.deadLetters())
        .singleElement()
        .matches(letter -> letter.reason() == Reason.BUFFER_FULL)
        .matches(letter -> letter.recipient().contains("steps/c"))
        .matches(letter -> letter.detail().contains("maxActive"));
    node.advance(ofSeconds(2));
    assertThat(seen.drain()).containsSubsequence("told a", "told b", "sent d");
  }

  @Test
  void entitiesThatCallEachOtherDoNotDeadlockOverTheLastPlace() {
    Entities<Step> entities = hostSequential(Hosting.anywhere().maxActive(1));
    entities
        .get("a")
        .tell(context -> see(entities.get("b").<String>call(reply -> Step.answering(reply, "hi"))));
    node.advance(ofSeconds(1));
    assertThat(seen.drain())
        .containsExactlyInAnyOrder("a starts", "b starts", "hi", "a stops: REQUESTED");
  }

  @Test
  void closingReportsWhatStillWaitsForAPlace() {
    Entities<Step> entities = hostSequential(Hosting.anywhere().maxActive(1));
    entities.get("busy").tell(context -> context.sleep(ofSeconds(10)));
    node.awaitIdle();
    entities.get("a").tell(Step.NOTHING);
    node.close();
    assertThat(node.deadLetters()).anyMatch(letter -> letter.recipient().contains("steps/a"));
  }

  @Test
  void entitiesThatNothingStopsBringAWarningThatNamesTheSetting() {
    Entities<Step> entities = node.entities(TYPE, id -> Step.SPEC, Hosting.anywhere());
    try (LogLines log = LogLines.capture()) {
      upTo(65_536).forEach(i -> entities.get("e" + i).tell(Step.NOTHING));
      assertThat(log.with("Hosting.maxActive")).isNotEmpty().hasSizeLessThan(6);
    }
  }
}
