package dev.orrery.benchmarks.measure;

import java.util.Locale;

/** What is measured, in the order of the table. */
public enum Workload {
  PING_PONG(Peers.PEKKO, "one pair, one message in flight"),
  PAIRS(Peers.PEKKO, "8 pairs, 256 messages in flight each"),
  RING(Peers.PEKKO, "a token through 1,000 services"),
  COUNTING(Peers.PEKKO, "an outside thread to one service"),
  SPAWN_TREE(Peers.PEKKO, "a ten-way tree to a million leaves, summed"),
  CALL_100(Peers.PEKKO, "100 sequential callers, a callee each, with timeouts"),
  ASK_100(Peers.PEKKO, "the same, with callers on the workers that ask and pipe"),
  CALL_1(Peers.PEKKO, "one lone sequential caller to a service on the workers"),
  TIMER_START_CANCEL(Peers.PEKKO, "a million timers started, then cancelled"),
  TIMER_LATENESS(Peers.PEKKO, "how late timers fire with a million pending"),
  IDLE_ACTOR(Peers.PEKKO, "heap per idle service"),
  IDLE_NODE(Peers.PEKKO, "CPU and threads of a lone node after its work has ended"),
  REMOTE_STREAM(Peers.PEKKO_AND_BUS, "100-byte payloads to another process, windowed"),
  REMOTE_RECORDS(Peers.PEKKO, "the same stream with a five-field record"),
  REMOTE_FLOW(Peers.NONE, "the payloads as a Flow.Publisher, to a subscriber and to a loop"),
  REMOTE_STREAM_TLS(Peers.PEKKO_AND_BUS, "the stream of payloads over mutual TLS"),
  REMOTE_ROUND_TRIP(Peers.PEKKO_AND_BUS, "one remote call at a time"),
  REMOTE_LATENCY(Peers.PEKKO_AND_BUS, "percentiles of remote calls at 2,000 a second"),
  ENTITY_CALLS(Peers.PEKKO, "100 asks in flight, over 1,000 entities on three nodes"),
  IDLE_MEMBER(Peers.NONE, "CPU and threads of an idle member of a cluster of two"),
  DURABLE_SQLITE(Peers.NONE, "committed appends to SQLite, from 100 services and from one"),
  DURABLE_POSTGRES(Peers.PEKKO, "committed appends to PostgreSQL, from 100 services and from one"),
  DURABLE_FEATURES(Peers.NONE, "read models, durable messages, erasure and reads, on PostgreSQL"),
  DURABLE_PROCESSES(Peers.NONE, "one journal with 1, 3 and 6 writing processes, and 1 ms further"),
  SHOP(Peers.NONE, "percentiles of the shop's HTTP API at 500 requests a second, on PostgreSQL"),
  LAUNCH(Peers.PEKKO, "from launching three JVMs until 1,000 entities have answered each"),
  CLUSTER_START(Peers.NONE, "from launching three JVMs until each sees all three"),
  TEST_CLUSTER(Peers.NONE, "a test cluster of three: a seed with chaos, its start, a quiet minute"),
  COLD_START(Peers.PEKKO, "a first node, until 300 entities have answered"),
  TAKE_OVER_KILL(Peers.PEKKO, "from kill -9 of the oldest of three until 300 entities answer"),
  TAKE_OVER_FREEZE(Peers.PEKKO, "the same after SIGSTOP"),
  HAND_OVER(Peers.NONE, "the longest that a call waits while a node joins, and while one leaves"),
  MAJORITY_LOST(Peers.NONE, "from kill -9 of two of three until 300 entities answer"),
  OVERLOAD(Peers.NONE, "an idle service among busy ones, and a service at ten times its rate"),
  SCALE(Peers.NONE, "time and heap at ten times the services, timers, names, backlog and more");

  private enum Peers {
    NONE,
    PEKKO,
    PEKKO_AND_BUS
  }

  private final Peers peers;
  private final String description;

  Workload(Peers peers, String description) {
    this.peers = peers;
    this.description = description;
  }

  /** What it does, in a line. */
  public String description() {
    return description;
  }

  /** Whether it needs {@link Postgres}. */
  public boolean needsPostgres() {
    return switch (this) {
      case SHOP, DURABLE_POSTGRES, DURABLE_FEATURES, DURABLE_PROCESSES -> true;
      default -> false;
    };
  }

  /** Whether the contender takes part. */
  public boolean includes(Contender contender) {
    return switch (contender) {
      case ORRERY, BASELINE -> true;
      case PEKKO, PEKKO_TUNED -> peers != Peers.NONE;
      case BUS -> peers == Peers.PEKKO_AND_BUS;
    };
  }

  /** Whether it is one of those that run, one after another, on one pair of processes. */
  public boolean sharesPair() {
    return switch (this) {
      case REMOTE_STREAM, REMOTE_RECORDS, REMOTE_ROUND_TRIP, REMOTE_LATENCY -> true;
      case REMOTE_FLOW, IDLE_MEMBER -> true;
      default -> false;
    };
  }

  /** Whether several processes share the cores, which makes it slow to warm up. */
  boolean spansProcesses() {
    return sharesPair()
        || this == REMOTE_STREAM_TLS
        || this == ENTITY_CALLS
        || this == SHOP
        || this == DURABLE_POSTGRES
        || this == DURABLE_PROCESSES;
  }

  /** Whether it keeps little, and so runs in a small heap. */
  public boolean keepsLittle() {
    return switch (this) {
      case PING_PONG, PAIRS, RING, CALL_100, ASK_100, CALL_1 -> true;
      case DURABLE_SQLITE -> true;
      default -> spansProcesses();
    };
  }

  /** Whether it is a rate whose rounds go through gigabytes of a large heap. */
  public boolean fillsLargeHeap() {
    return this == COUNTING || this == SPAWN_TREE || this == TIMER_START_CANCEL;
  }

  /** Whether it needs nothing that Orrery 0.1 lacks. */
  public boolean runsOnFirstRelease() {
    return switch (this) {
      case PING_PONG, PAIRS, RING, COUNTING, SPAWN_TREE, CALL_100, ASK_100, CALL_1 -> true;
      case TIMER_START_CANCEL, TIMER_LATENESS, IDLE_ACTOR, IDLE_NODE, IDLE_MEMBER -> true;
      case REMOTE_STREAM, REMOTE_RECORDS, REMOTE_STREAM_TLS, REMOTE_ROUND_TRIP -> true;
      case REMOTE_LATENCY, ENTITY_CALLS, DURABLE_SQLITE, DURABLE_POSTGRES, CLUSTER_START -> true;
      default -> false;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
