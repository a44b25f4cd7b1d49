package dev.orrery.drills.journal;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.cluster.testkit.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class BooksChaosTest {
  private static TestCluster start(long seed) {
    return TestCluster.start(seed, 3, member -> Books.host(member.node(), member.journal()));
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
  void theTotalIsKeptTheReadModelEqualsAReplayAndNoErasedSecretIsLeft() {
    TestCluster.forEachSeed(3, BooksChaosTest::run);
  }

  @Test
  void aSeedReplays() {
    assertThat(run(7)).isEqualTo(run(7));
  }

  /** A poll comes once a second. */
  @Test
  void aCommitWakesItsReceiverAndItsProjectionOnOtherMembers() {
    try (TestCluster cluster = start(1)) {
      cluster.advance(ofSeconds(10));
      Random random = new Random(1);
      for (int i = 0; i < 12; i++) {
        cluster.await(Books.request(cluster.member(i % 3).node(), random, "c" + i));
        cluster.advance(ofMillis(150));
        assertThat(new Audit(cluster.member(0).journal()).isAtRest()).isTrue();
      }
    }
  }

  private static List<String> run(long seed) {
    try (TestCluster cluster = start(seed)) {
      List<String> promises = new ArrayList<>();
      Random random = new Random(seed);
      for (int i = 0; i < 180; i++) {
        if (i == 20) {
          cluster.chaos(ofSeconds(40));
        }
        Books.request(cluster.member(random.nextInt(3)).node(), random, "c" + i)
            .thenAccept(promises::add);
        cluster.advance(ofMillis(random.nextInt(500)));
      }
      cluster.advance(ofSeconds(60));
      Audit audit = new Audit(cluster.member(0).journal());
      for (int seconds = 0; seconds < 60 && !audit.isAtRest(); seconds++) {
        cluster.advance(ofSeconds(1));
      }
      assertThat(audit.isAtRest()).as("at rest").isTrue();
      assertThat(audit.check(promises)).isPositive();
      return promises;
    }
  }
}
