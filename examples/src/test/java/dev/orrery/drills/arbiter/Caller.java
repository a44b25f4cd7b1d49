package dev.orrery.drills.arbiter;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.drills.NodeProcess;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import org.awaitility.core.ConditionFactory;

/** The drill's end of the {@link PollingNode} that polls. */
record Caller(NodeProcess node) {
  /** What happened since the last tally. A move counts as a restart. */
  record Tally(long failures, long restarts, Duration longestWait) {
    Tally plus(Tally later) {
      Duration longest = Collections.max(List.of(longestWait, later.longestWait));
      return new Tally(failures + later.failures, restarts + later.restarts, longest);
    }
  }

  Caller {
    node.ask("poll");
  }

  /** Waits until every entity has answered a new call, and these are the nodes that answered. */
  void awaitHosts(String... names) {
    String expected = String.join(" ", new TreeSet<>(List.of(names)));
    long since = System.nanoTime();
    patiently()
        .untilAsserted(() -> assertThat(node.ask("hosts-since " + since)).isEqualTo(expected));
  }

  /** Makes the fault, waits as {@link #awaitHosts} does, and prints how long both took. */
  void awaitTakeOver(String after, Runnable fault, String... hosts) {
    long startNanos = System.nanoTime();
    fault.run();
    awaitHosts(hosts);
    System.out.printf(
        "After %s, all entities answered within %.1f s%n",
        after, (System.nanoTime() - startNanos) / 1e9);
  }

  /**
   * Waits until these nodes host and nothing moves any more, and tallies all the time until then.
   */
  Tally settle(String... hosts) throws InterruptedException {
    awaitHosts(hosts);
    Tally all = tally();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Tally last;
    do {
      assertThat(System.nanoTime()).as("still unsettled: " + all).isLessThan(deadline);
      Thread.sleep(Duration.ofSeconds(1));
      last = tally();
      all = all.plus(last);
    } while (last.restarts > 0 || last.failures > 0);
    return all;
  }

  /** Asserts that no call has failed and no entity has lost its state since the last tally. */
  void assertNoEffect(String of, String... hosts) {
    awaitHosts(hosts);
    Tally tally = tally();
    System.out.printf("In %s: %s%n", of, tally);
    assertThat(tally.failures).as("calls that failed in " + of).isZero();
    assertThat(tally.restarts).as("entities that restarted in " + of).isZero();
  }

  static ConditionFactory patiently() {
    return await().atMost(PATIENCE).pollInterval(Duration.ofMillis(100));
  }

  /** Counts every call that has been made so far, so it first waits for their end. */
  Tally tally() {
    long now = System.nanoTime();
    patiently().until(() -> node.ask("ended-before " + now).equals("true"));
    String[] words = node.ask("tally").split(" ", -1);
    return new Tally(
        Long.parseLong(words[0]),
        Long.parseLong(words[1]),
        Duration.ofNanos(Long.parseLong(words[2])));
  }
}
