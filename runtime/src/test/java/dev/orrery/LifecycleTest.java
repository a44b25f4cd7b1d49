package dev.orrery;

import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.orrery.testkit.Probe;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LifecycleTest extends OnTestNode {
  @ParameterizedTest
  @EnumSource
  void aStopEndsAfterTheCurrentMessageAndWhatIsLeftBecomesDeadLetters(Where where) {
    Handle<Step> service = node.spawn(reporting("a").on(where.on(node)));
    try (Stall stall = Stall.of(service)) {
      service.tell(
          context -> {
            context.stash(note("stashed"));
            context.stop();
            see("finishes");
          });
      service.tell(note("left"));
    }

    assertThat(seen.drain()).containsExactly("a starts", "finishes", "a stops: REQUESTED");
    assertThat(deadReasons()).containsExactly(Reason.STOPPED, Reason.STOPPED);
  }

  @Test
  void aStopFromOutsideOvertakesTheBacklog() {
    Handle<Step> service = spawn();
    CompletionStage<Void> stopped;
    try (Stall stall = Stall.of(service)) {
      upTo(5).forEach(i -> service.tell(note(i)));
      stopped = node.stop(service);
      assertThat(stopped).isNotDone();
    }

    resultOf(stopped);
    resultOf(node.stop(service));
    seen.expectNone();
    assertThat(deadReasons()).hasSize(5);
  }

  @ParameterizedTest
  @EnumSource
  void childrenStopBeforeTheirParent(Where where) {
    Dispatcher dispatcher = where.on(node);
    Handle<Step> parent = node.spawn(reporting("parent").on(dispatcher));
    Handle<Step> child = inside(parent, c -> c.spawn(reporting("child").on(dispatcher)));
    child.tell(context -> context.spawn(reporting("grandchild")));
    assertThat(seen.drain()).hasSize(3);

    node.stop(parent);

    assertThat(seen.drain())
        .containsExactly(
            "grandchild stops: REQUESTED", "child stops: REQUESTED", "parent stops: REQUESTED");
  }

  @Test
  void aLongLineOfDescendantsStops() {
    Handle<Step> root = spawn();
    root.tell(descend(20_000));
    Handle<?> last = seen.expect(Handle.class);

    resultOf(node.stop(root));

    assertThat(node.watch(last).next().reason()).isEqualTo(Reason.STOPPED);
  }

  private Step descend(int depth) {
    return context -> {
      if (depth == 0) {
        see(context.self());
      } else {
        context.spawn(Step.SPEC).tell(descend(depth - 1));
      }
    };
  }

  @Test
  void aChildsEndLeavesItsParentRunning() {
    Handle<Step> parent = spawn();
    parent.tell(context -> context.spawn(Step.SPEC).tell(ServiceContext::stop));
    node.awaitIdle();

    parent.tell(note("running"));

    assertThat(seen.next()).isEqualTo("running");
  }

  @Test
  void whatTheFactoryThrowsIsThrownBySpawnAndLeavesTheNameFree() {
    Key<Step> key = Key.of("free", Step.class);
    RuntimeException failure = new IllegalStateException("no database");
    Spec<Step> broken =
        Spec.of(
            Step.class,
            () -> {
              throw failure;
            });

    assertThatThrownBy(() -> node.spawn(broken.named(key))).isSameAs(failure);
    node.spawn(Step.SPEC.named(key)).tell(note("spawned"));
    assertThat(seen.next()).isEqualTo("spawned");
  }

  @Test
  void aServiceChoosesItsDispatcherUnlessItsSpecDoes() {
    Spec<Step> blocking =
        Spec.of(
            Step.class,
            () ->
                new Service<>() {
                  @Override
                  public Dispatcher dispatcher() {
                    return Dispatcher.sequential();
                  }

                  @Override
                  public void receive(ServiceContext<Step> context, Step step) {
                    see(Thread.currentThread());
                  }
                });

    node.spawn(blocking).tell(Step.NOTHING);
    assertThat(seen.expect(Thread.class).isVirtual()).isTrue();
    node.spawn(blocking.on(Dispatcher.thread("native"))).tell(Step.NOTHING);
    assertThat(seen.expect(Thread.class).getName()).contains("native");
  }

  @Test
  void aContextRefusesThreadsOutsideItsService() {
    Handle<Step> service = spawn();
    ServiceContext<Step> leaked = inside(service, context -> context);
    node.awaitIdle();

    assertThat(leaked.self()).isEqualTo(service);
    assertThatIllegalStateException().isThrownBy(leaked::stop);
    assertThatIllegalStateException().isThrownBy(() -> leaked.spawn(Step.SPEC));
    assertThatIllegalStateException().isThrownBy(() -> leaked.after(Duration.ZERO, Step.NOTHING));
    Throwable fromAnotherService = inside(spawn(), context -> catchThrowable(leaked::unstash));
    assertThat(fromAnotherService).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void onlyAServiceOfThisNodeCanBeStopped() {
    Key<Step> key = Key.of("nobody", Step.class);

    assertThatIllegalArgumentException().isThrownBy(() -> node.stop(node.lookup(key)));
    assertThatIllegalArgumentException().isThrownBy(() -> node.stop(node.group(key)));
  }

  @Test
  void aClosedWatchDoesNotFireEvenIfItsMessageIsQueued() {
    Handle<Step> watched = spawn();
    resultOf(node.stop(watched));

    spawn().tell(context -> context.watch(watched, terminated -> note("fired")).close());

    seen.expectNone();
  }

  @Test
  void everyWatcherIsTold() {
    Handle<Step> watched = spawn();
    var watchers = upTo(50).stream().map(i -> node.watch(watched)).toList();

    node.stop(watched);

    for (Probe<Terminated> watcher : watchers) {
      assertThat(watcher.drain()).singleElement().returns(watched, Terminated::handle);
    }
  }
}
