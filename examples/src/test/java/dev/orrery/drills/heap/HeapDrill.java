package dev.orrery.drills.heap;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Launched nodes whose heap or log has no room. */
class HeapDrill {
  private static final Launch NODE =
      Launch.of(HeapNode.class)
          .jvm("-XX:-ExitOnOutOfMemoryError", "-Xmx128m")
          .settings("orrery.admin.port = 0");

  @Test
  void aTightHeapLosesNothingUnreportedAndAFullOneLeavesNoZombie() {
    try (Lab lab = Lab.loopback("heap", "a", "b", "c")) {
      List<NodeProcess> nodes =
          lab.startAll(NODE.settings("orrery.cluster.placement.lease = 4s"), "a", "b", "c");
      NodeProcess first = nodes.getFirst();
      await()
          .atMost(PATIENCE)
          .until(() -> nodes.stream().allMatch(node -> node.ask("members").equals("3")));
      String owner =
          await().atMost(PATIENCE).until(() -> first.ask("owner"), name -> name.length() == 1);
      NodeProcess victim = nodes.get(owner.charAt(0) - 'a');
      NodeProcess peer = victim == first ? nodes.get(1) : first;

      victim.ask("tighten");
      peer.ask("large " + owner);
      await().atMost(PATIENCE).until(() -> count(peer, "reported") + count(victim, "handled") == 6);
      assertThat(count(peer, "reported")).isPositive();
      victim.ask("loosen");
      await().atMost(PATIENCE).until(() -> peer.ask("ask " + owner).equals(owner));

      victim.send("fill 5");
      await()
          .atMost(PATIENCE)
          .until(() -> !victim.isAlive() || victim.lines().getLast().equals("= full"));
      await()
          .atMost(PATIENCE)
          .during(Duration.ofSeconds(8))
          .until(() -> !victim.isAlive() || peer.ask("ask " + owner).equals(owner));

      if (!victim.isAlive()) {
        assertThat(victim.awaitExit()).isOne();
        assertThat(victim.log()).contains("cannot go on").doesNotContain("stop-timeout");
      }
      await()
          .atMost(PATIENCE)
          .until(
              () -> peer.ask("owner"),
              name -> name.length() == 1 && (victim.isAlive() || !name.equals(owner)));
    }
  }

  @Test
  void aHeapThatStaysFullEndsTheProcess() {
    try (Lab lab = Lab.loopback("heap-stays-full", "a")) {
      NodeProcess node = lab.start("a", NODE.settings("orrery.launcher.stop-timeout = 2s"));

      node.awaitReady().send("fill 3600");

      assertThat(node.awaitExit()).isOne();
    }
  }

  @Test
  void anErrorInHazelcastEndsTheProcessThoughTheHeapHasRoomAgain() {
    try (Lab lab = Lab.loopback("heap-has-room-again", "a")) {
      NodeProcess node = lab.start("a", NODE);

      node.awaitReady().send("strike");

      assertThat(node.awaitExit()).isOne();
      assertThat(node.log()).contains("cannot go on", "Hazelcast").doesNotContain("stop-timeout");
    }
  }

  @Test
  void aLogThatNobodyReadsHoldsUpNothing() throws Exception {
    try (Lab lab = Lab.loopback("stalled-log", "a")) {
      Path pipe = lab.directory().resolve("pipe");
      assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
      try (RandomAccessFile reader = new RandomAccessFile(pipe.toFile(), "rw")) {
        int port = lab.freePort();
        String settings = "orrery { log.file = \"%s\", admin.port = %d }".formatted(pipe, port);
        NodeProcess node = lab.start("a", NODE.settings(settings));

        // More than the whole heap.
        node.awaitReady().ask("log");

        assertThat(node.ask("ask a")).isEqualTo("a");
        assertThat(URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream())
            .asString(UTF_8)
            .containsPattern("orrery_log_dropped_total 19\\d{3}");
        node.terminate();
        assertThat(node.awaitExit()).isZero();
        assertThat(reader.readLine()).isNotEmpty();
      }
    }
  }

  private static long count(NodeProcess node, String what) {
    return Long.parseLong(node.ask(what));
  }
}
