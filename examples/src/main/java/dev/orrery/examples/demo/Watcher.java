package dev.orrery.examples.demo;

import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Terminated;
import java.util.concurrent.CompletableFuture;

/** Watches a service, and passes on why it ended. */
record Watcher(Handle<?> watched, CompletableFuture<Reason> ended) implements Service<Terminated> {
  @Override
  public void onStart(ServiceContext<Terminated> context) {
    context.watch(watched, terminated -> terminated);
  }

  @Override
  public void receive(ServiceContext<Terminated> context, Terminated terminated) {
    ended.complete(terminated.reason());
    context.stop();
  }
}
