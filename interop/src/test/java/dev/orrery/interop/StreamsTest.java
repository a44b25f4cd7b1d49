package dev.orrery.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static reactor.adapter.JdkFlowAdapter.flowPublisherToFlux;
import static reactor.adapter.JdkFlowAdapter.publisherToFlowPublisher;

import com.typesafe.config.ConfigFactory;
import dev.orrery.CallException;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.cluster.Cluster;
import io.smallrye.mutiny.Multi;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Streams over a real link: the Reactive Streams TCK, Reactor and Mutiny. */
class StreamsTest {
  private static final Key<Request> SERVER = Key.of("server", Request.class);
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  sealed interface Request {}

  /** A negative count gives a stream that fails. */
  record FromReactor(long count, Reply<Flow.Publisher<Long>> reply) implements Request {}

  record FromLoop(long count, Reply<Flow.Publisher<Long>> reply) implements Request {}

  record Squares(Flow.Publisher<Long> numbers, Reply<Flow.Publisher<Long>> reply)
      implements Request {}

  private static Cluster near;
  private static Cluster far;
  private static Handle<Request> server;

  @BeforeAll
  static void join() {
    String common = "orrery.cluster.failure-timeout = 30s\n";
    far = Cluster.join(ConfigFactory.parseString(common));
    String seeds = "orrery.cluster.seeds = [\"%s\"]".formatted(far.self().address());
    near = Cluster.join(ConfigFactory.parseString(common + seeds));
    far.node()
        .spawn(
            Spec.<Request>of(Request.class, () -> StreamsTest::serve)
                .named(SERVER)
                .on(Dispatcher.sequential()));
    server = near.node().lookup(SERVER);
  }

  @AfterAll
  static void leave() {
    // The TCK leaves streams open, whose writers a closing node would wait for.
    far.node().stop(far.node().lookup(SERVER));
    near.close();
    far.close();
  }

  private static void serve(ServiceContext<Request> context, Request request) {
    switch (request) {
      case FromReactor(long count, var reply) ->
          reply.complete(
              publisherToFlowPublisher(
                  count < 0
                      ? Flux.error(new IOException("no numbers"))
                      : Flux.fromIterable(() -> LongStream.range(0, count).iterator())));
      case FromLoop(long count, var reply) ->
          reply.complete(
              context.writeStream(
                  out -> {
                    if (count < 0) {
                      throw new IOException("no numbers");
                    }
                    LongStream.range(0, count).forEach(out::accept);
                  }));
      case Squares(var numbers, var reply) ->
          reply.complete(Multi.createFrom().publisher(numbers).map(n -> n * n));
    }
  }

  @TestFactory
  Stream<DynamicTest> aStreamFromAnotherNodePassesTheTck() {
    return tck(count -> server.call(reply -> new FromReactor(count, reply), PATIENCE));
  }

  @TestFactory
  Stream<DynamicTest> aServicesLoopPassesTheTck() {
    return tck(
        count -> far.node().lookup(SERVER).call(reply -> new FromLoop(count, reply), PATIENCE));
  }

  @Test
  void reactorOnOneNodeFeedsMutinyOnAnotherAndReadsItsAnswer() {
    Flux<Long> numbers = Flux.range(0, 50_000).map(Long::valueOf).publishOn(Schedulers.parallel());

    assertThat(
            flowPublisherToFlux(squares(publisherToFlowPublisher(numbers)))
                .collectList()
                .block(PATIENCE))
        .isEqualTo(LongStream.range(0, 50_000).map(n -> n * n).boxed().toList());
  }

  @Test
  void mutinysCancellationCrossesTwoLinksToASourceThatHasGoneQuiet() throws Exception {
    CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    Multi<Long> numbers =
        Multi.createBy()
            .concatenating()
            .streams(Multi.createFrom().items(1L, 2L, 3L), Multi.createFrom().<Long>nothing())
            .onCancellation()
            .invoke(() -> cancelled.complete(true));

    List<Long> first =
        Multi.createFrom()
            .publisher(squares(numbers))
            .select()
            .first(3)
            .collect()
            .asList()
            .await()
            .atMost(PATIENCE);

    assertThat(first).containsExactly(1L, 4L, 9L);
    assertThat(cancelled.get(30, TimeUnit.SECONDS)).isTrue();
  }

  @Test
  void aSourcesExceptionCrossesAsACallsDoes() {
    Flow.Publisher<Long> broken = server.call(reply -> new FromReactor(-1, reply), PATIENCE);

    assertThatThrownBy(() -> flowPublisherToFlux(broken).blockLast(PATIENCE))
        .hasMessageContaining("no numbers")
        .isInstanceOfSatisfying(
            CallException.class, e -> assertThat(e.failedWith(IOException.class)).isTrue());
  }

  private static Flow.Publisher<Long> squares(Flow.Publisher<Long> numbers) {
    return server.call(reply -> new Squares(numbers, reply), PATIENCE);
  }

  /** The kit is written for TestNG. Its optional rules for several subscribers do not apply. */
  private static Stream<DynamicTest> tck(Function<Long, Flow.Publisher<Long>> streams) {
    return Stream.of(Kit.class.getMethods())
        .filter(rule -> rule.getName().matches("(required|stochastic|optional)_(?!spec111).*"))
        .sorted(Comparator.comparing(Method::getName))
        .map(rule -> dynamicTest(rule.getName(), () -> new Kit(streams).verify(rule)));
  }

  private static final class Kit extends FlowPublisherVerification<Long> {
    private final Function<Long, Flow.Publisher<Long>> streams;

    Kit(Function<Long, Flow.Publisher<Long>> streams) {
      super(new TestEnvironment(PATIENCE.toMillis(), 30, 10), 500);
      this.streams = streams;
    }

    @Override
    public Flow.Publisher<Long> createFlowPublisher(long elements) {
      return streams.apply(elements);
    }

    @Override
    public Flow.Publisher<Long> createFailedFlowPublisher() {
      return streams.apply(-1L);
    }

    /** A rule that the kit skips throws too, and so fails. */
    void verify(Method rule) throws Throwable {
      try {
        rule.invoke(this);
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }
  }
}
