package dev.orrery.drills.compat.app;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Spec;
import dev.orrery.cluster.Launch;
import dev.orrery.cluster.Launcher;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A node with one of each thing that the admin port reports, so that no list in it is empty. */
public final class Exhibit {
  /** The name of a service that has a child, and a task that waits in a call. */
  public static final String WAITING = "waiting";

  /** The name of a service that does nothing. */
  public static final String IDLE = "idle";

  record Ping(Reply<String> reply) {}

  private Exhibit() {}

  public static void main(String[] args) {
    Launcher.run(args, Exhibit::start);
  }

  private static void start(Launch launch) {
    Node node = launch.node();
    Duration forEver = Duration.ofHours(1);
    Spec<Ping> echo = Spec.of(Ping.class, () -> (context, ping) -> ping.reply().complete("pong"));
    node.spawn(echo.named(Key.of(IDLE, Ping.class)));
    launch
        .cluster()
        .singleton(Key.of("one", Ping.class), echo, Hosting.anywhere())
        .call(Ping::new, forEver);
    launch
        .cluster()
        .entities(Key.of("many", Ping.class), id -> echo, Hosting.anywhere().shards(1))
        .get("first")
        .call(Ping::new, forEver);

    CompletableFuture<Void> called = new CompletableFuture<>();
    Spec<Ping> silent = Spec.of(Ping.class, () -> (context, ping) -> called.complete(null));
    Spec<String> waiting =
        Spec.of(
            String.class, () -> (context, go) -> context.spawn(silent).call(Ping::new, forEver));
    node.spawn(waiting.on(Dispatcher.sequential()).named(Key.of(WAITING, String.class))).tell("go");
    called.join();

    CompletableFuture<Void> reported = new CompletableFuture<>();
    node.onDeadLetter(letter -> reported.complete(null));
    Handle<String> gone = node.spawn(String.class, () -> (context, text) -> {});
    node.stop(gone).toCompletableFuture().join();
    gone.tell("too late");
    reported.join();
  }
}
