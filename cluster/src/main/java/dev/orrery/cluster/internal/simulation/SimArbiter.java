package dev.orrery.cluster.internal.simulation;

import dev.orrery.cluster.internal.arbiter.Arbiter;
import dev.orrery.cluster.internal.arbiter.Arbiter.Entry;
import dev.orrery.cluster.internal.arbiter.Charter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The cluster's one record, and what can go wrong on the way to it and back. */
public final class SimArbiter {
  private static final Duration LATENCY = Duration.ofMillis(2);
  private static final Duration SLOWEST = Duration.ofSeconds(4);
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final Timeline time;
  private final Trace trace;
  private final Map<Integer, Long> cutUntilNanos = new HashMap<>();
  private final Map<Integer, Long> heldUntilNanos = new HashMap<>();
  private final Map<Integer, Long> readOnlyUntilNanos = new HashMap<>();
  private final List<BiConsumer<Integer, Charter>> listeners = new ArrayList<>();
  private Entry stored = Entry.NONE;
  private List<Charter.Seat> voters = List.of();
  private long awayUntilNanos;
  private long slowUntilNanos;
  private long deafUntilNanos;
  private long calls;

  SimArbiter(Timeline time, Trace trace) {
    this.time = time;
    this.trace = trace;
  }

  /** For a while, no member reaches it. */
  public void refuse(Duration length) {
    awayUntilNanos = Math.max(awayUntilNanos, time.in(length));
  }

  /** For a while, the member at that index does not reach it. */
  public void cut(int member, Duration length) {
    cutUntilNanos.merge(member, time.in(length), Math::max);
  }

  /** For a while, the member at that index may only read. */
  public void refuseWrites(int member, Duration length) {
    readOnlyUntilNanos.merge(member, time.in(length), Math::max);
  }

  /** For a while, each request and each answer takes up to 4 s, so a write may outlive its call. */
  public void delay(Duration length) {
    slowUntilNanos = Math.max(slowUntilNanos, time.in(length));
  }

  /** For a while, writes take effect but their answers are lost. */
  public void loseAnswers(Duration length) {
    deafUntilNanos = Math.max(deafUntilNanos, time.in(length));
  }

  /** That member's answers all come at the end of this time, and its calls do not time out. */
  public void holdAnswers(int member, Duration length) {
    heldUntilNanos.put(member, time.in(length));
  }

  /** Breaks the arbiter's contract, as the restore of a backup does. */
  public void rollBackTo(Charter charter) {
    stored = charter.toEntry();
  }

  /** Tells the listener of each write that takes effect, and the index of its writer. */
  public void onWrite(BiConsumer<Integer, Charter> listener) {
    listeners.add(listener);
  }

  public Charter charter() {
    return Charter.from(stored);
  }

  /** How many reads and writes the members have begun. */
  public long calls() {
    return calls;
  }

  void heal() {
    awayUntilNanos = 0;
    slowUntilNanos = 0;
    deafUntilNanos = 0;
    cutUntilNanos.clear();
    heldUntilNanos.clear();
    readOnlyUntilNanos.clear();
  }

  /** One process's way to it. */
  Arbiter clientAt(int member) {
    return new Arbiter() {
      @Override
      public CompletionStage<Entry> read() {
        return call(member, null);
      }

      @Override
      public CompletionStage<Entry> compareAndSet(Entry next) {
        return call(member, next);
      }

      @Override
      public void close() {}
    };
  }

  private CompletionStage<Entry> call(int member, @Nullable Entry next) {
    calls++;
    CompletableFuture<Entry> answer = new CompletableFuture<>();
    if (time.nowNanos() >= heldUntilNanos.getOrDefault(member, 0L)) {
      time.after(TIMEOUT, () -> fail(answer, "the arbiter did not answer within 5 s"));
    }
    time.after(travel(), () -> arrive(member, next, answer));
    return answer;
  }

  private void arrive(int member, @Nullable Entry next, CompletableFuture<Entry> answer) {
    if (time.nowNanos() < Math.max(awayUntilNanos, cutUntilNanos.getOrDefault(member, 0L))) {
      if (time.chance(0.5)) {
        fail(answer, "the arbiter refuses connections");
      }
      return;
    }
    if (next != null && time.nowNanos() < readOnlyUntilNanos.getOrDefault(member, 0L)) {
      fail(answer, "this member may not write");
      return;
    }
    if (next != null && next.version() == stored.version() + 1) {
      stored = next;
      Charter charter = charter();
      if (!charter.voters().equals(voters)) {
        voters = charter.voters();
        trace.step("n" + member, "sets the voters to", names(voters));
      }
      listeners.forEach(listener -> listener.accept(member, charter));
    }
    Entry found = stored;
    if (next == null || time.nowNanos() >= deafUntilNanos) {
      long atNanos = Math.max(time.in(travel()), heldUntilNanos.getOrDefault(member, 0L));
      time.at(atNanos, () -> answer.complete(found));
    }
  }

  private static List<String> names(List<Charter.Seat> seats) {
    return seats.stream().map(seat -> seat.process().name()).toList();
  }

  private Duration travel() {
    return time.upTo(time.nowNanos() < slowUntilNanos ? SLOWEST : LATENCY);
  }

  private static void fail(CompletableFuture<Entry> answer, String why) {
    if (!answer.isDone()) {
      answer.completeExceptionally(new IOException(why));
    }
  }
}
