package dev.orrery.durable;

import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.Scheduled;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.StopCause;
import dev.orrery.Terminated;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Passes everything but {@code become} on to the node's own context. */
abstract class ForwardingContext<M> implements ServiceContext<M> {
  final ServiceContext<M> context;

  ForwardingContext(ServiceContext<M> context) {
    this.context = context;
  }

  @Override
  public Handle<M> self() {
    return context.self();
  }

  @Override
  public Node node() {
    return context.node();
  }

  @Override
  public Clock clock() {
    return context.clock();
  }

  @Override
  public Logger log() {
    return context.log();
  }

  @Override
  public <C> Handle<C> spawn(Spec<C> spec) {
    return context.spawn(spec);
  }

  @Override
  public void stop() {
    context.stop();
  }

  @Override
  public Registration watch(Handle<?> handle, Function<Terminated, ? extends M> toMessage) {
    return context.watch(handle, toMessage);
  }

  @Override
  public Scheduled after(Duration delay, M message) {
    return context.after(delay, message);
  }

  @Override
  public Scheduled every(Duration period, M message) {
    return context.every(period, message);
  }

  @Override
  public Scheduled whenIdle(Duration timeout, M message) {
    return context.whenIdle(timeout, message);
  }

  @Override
  public <T> void pipe(
      CompletionStage<T> stage,
      BiFunction<@Nullable T, @Nullable Throwable, ? extends M> toMessage) {
    context.pipe(stage, toMessage);
  }

  @Override
  public <T> Handle<T> adapter(Class<T> type, Function<? super T, ? extends M> toMessage) {
    return context.adapter(type, toMessage);
  }

  @Override
  public void stash(M message) {
    context.stash(message);
  }

  @Override
  public void unstash() {
    context.unstash();
  }

  @Override
  public void sleep(Duration duration) {
    context.sleep(duration);
  }

  @Override
  public <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    return context.await(stage);
  }

  @Override
  public <T extends @Nullable Object> CompletionStage<T> fork(Callable<T> task) {
    return context.fork(task);
  }

  @Override
  public CompletionStage<Void> fork(Runnable task) {
    return context.fork(task);
  }

  @Override
  public StopCause stopCause() {
    return context.stopCause();
  }

  @Override
  public Optional<Throwable> failure() {
    return context.failure();
  }
}
