package dev.orrery.cluster.simulation;

import com.typesafe.config.Config;
import dev.orrery.cluster.internal.directory.Directory;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.LinkSettings;
import dev.orrery.internal.node.LocalNode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** One simulated process: the real runtime, directory and links, with no threads. */
public final class SimNode {
  private static final Duration THREAD_DELAY = Duration.ofMillis(1);

  private final List<Supplier<CompletionStage<?>>> handOvers = new ArrayList<>();
  private final Timeline time;
  private final Profile profile;
  private final Config config;
  private final SimThread linkThread = new SimThread();
  private final SimThread workers = new SimThread();
  private final Links links;
  private final ListingTap listings;
  private final LocalNode node;
  private long pausedUntilNanos;
  private long crashedAtNanos = Long.MAX_VALUE;
  private boolean ended;

  SimNode(Timeline time, Wires wires, LongSupplier clock, Profile profile, Config config) {
    this.time = time;
    this.profile = profile;
    this.config = config;
    this.links =
        new Links(
            profile,
            LinkSettings.from(config),
            clock,
            linkThread,
            (to, frame) -> wires.send(this, to, frame));
    Directory directory = new Directory(links);
    this.listings = new ListingTap(directory);
    this.node = LocalNode.simulated(config, profile.id(), clock, workers, listings);
    directory.attach(listings.around(node.inbound()));
  }

  public Timeline time() {
    return time;
  }

  public Profile profile() {
    return profile;
  }

  public Config config() {
    return config;
  }

  public Links links() {
    return links;
  }

  public LocalNode node() {
    return node;
  }

  /** Whether the process exists, paused or not. */
  public boolean isAlive() {
    return !ended;
  }

  public boolean isPaused() {
    return time.nowNanos() < pausedUntilNanos;
  }

  /** When it was killed, or {@link Long#MAX_VALUE} if it lives or has left in good order. */
  public long crashedAtNanos() {
    return crashedAtNanos;
  }

  /** Adds work that {@link #leave} awaits before it closes the links. */
  public void beforeLeaving(Supplier<CompletionStage<?>> handOver) {
    handOvers.add(handOver);
  }

  /** Runs a task as the application would: later, and only while the process runs. */
  public void execute(Runnable task) {
    workers.execute(task);
  }

  public void pause(Duration length) {
    pausedUntilNanos = Math.max(pausedUntilNanos, time.nowNanos() + length.toNanos());
  }

  public void crash() {
    ended = true;
    crashedAtNanos = time.nowNanos();
  }

  /** Leaves in good order. The stage completes when the process has ended. */
  public CompletionStage<Void> leave() {
    links.announceLeaving();
    return CompletableFuture.runAsync(() -> {}, workers)
        .thenCompose(running -> handOver())
        .thenCompose(handedOver -> links.close())
        .thenRunAsync(this::stopAll, this::whenIdle)
        .thenRunAsync(() -> ended = true, this::whenIdle);
  }

  @Override
  public String toString() {
    return profile.name() + "#" + profile.id().incarnation();
  }

  ListingTap listings() {
    return listings;
  }

  void receive(byte[] frame) {
    linkThread.execute(() -> links.receive(frame));
  }

  private CompletableFuture<Void> handOver() {
    return CompletableFuture.allOf(
        handOvers.stream()
            .map(handOver -> handOver.get().toCompletableFuture())
            .toArray(CompletableFuture<?>[]::new));
  }

  private void stopAll() {
    node.parts().registry.residents(0).forEach(resident -> resident.stop());
    node.parts().post.timers().close();
    node.parts().remoting.close();
  }

  private void whenIdle(Runnable next) {
    workers.execute(
        () -> {
          if (workers.tasks.isEmpty()) {
            next.run();
          } else {
            whenIdle(next);
          }
        });
  }

  /** Runs its tasks in order, a little late, and not while the process is paused. */
  private final class SimThread implements Executor {
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private boolean scheduled;

    @Override
    public void execute(Runnable task) {
      tasks.add(task);
      schedule();
    }

    private void schedule() {
      if (!scheduled && !ended && !tasks.isEmpty()) {
        scheduled = true;
        long fromNanos = Math.max(time.nowNanos(), pausedUntilNanos);
        time.at(fromNanos + time.upTo(THREAD_DELAY).toNanos(), this::run);
      }
    }

    private void run() {
      for (int due = tasks.size(); due > 0 && !ended && !isPaused(); due--) {
        tasks.remove().run();
      }
      scheduled = false;
      schedule();
    }
  }
}
