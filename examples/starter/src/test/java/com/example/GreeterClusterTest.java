package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.orrery.Hosting;
import dev.orrery.cluster.testkit.TestCluster;
import dev.orrery.cluster.testkit.TestMember;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class GreeterClusterTest {
  private static void host(TestMember member) {
    member.entities(Greeter.TYPE, GreeterService::spec, Hosting.anywhere());
  }

  private static String greet(TestCluster cluster, int through) {
    return cluster.member(through).node().entities(Greeter.TYPE).get("Ada").call(Greeter.greet());
  }

  @Test
  void allMembersReachTheSameGreeter() {
    try (TestCluster cluster = TestCluster.start(1, 3, GreeterClusterTest::host)) {
      assertEquals("Hello, Ada #1", greet(cluster, 0));
      assertEquals("Hello, Ada #2", greet(cluster, 1));
      assertEquals("Hello, Ada #3", greet(cluster, 2));
    }
  }

  @Test
  void anotherMemberTakesOverAfterACrash() {
    try (TestCluster cluster = TestCluster.start(1, 3, GreeterClusterTest::host)) {
      for (int victim = 0; victim < 3; victim++) {
        cluster.crash(victim);
        cluster.advance(Duration.ofSeconds(15));
        assertTrue(greet(cluster, (victim + 1) % 3).startsWith("Hello, Ada"));

        cluster.restart(victim);
        cluster.advance(Duration.ofSeconds(15));
      }
    }
  }

  @Test
  void thereIsOneGreeterAgainAfterAnyFaults() {
    TestCluster.forEachSeed(
        5,
        seed -> {
          try (TestCluster cluster = TestCluster.start(seed, 3, GreeterClusterTest::host)) {
            cluster.chaos(Duration.ofMinutes(1));
            cluster.advance(Duration.ofMinutes(2));

            assertEquals("Hello, Ada #1", greet(cluster, 0));
            assertEquals("Hello, Ada #2", greet(cluster, 2));
          }
        });
  }
}
