package dev.orrery.cluster.testkit;

import dev.orrery.cluster.Cluster;
import dev.orrery.durable.Journal;

/**
 * One run of a member of a {@link TestCluster}. A restart makes another, with another node. It has
 * no gates and no admin port. Only Orrery implements this.
 */
public interface TestMember extends Cluster {
  /**
   * This member's journal, opened on first use and closed when it has left. All members share one
   * database, which outlives them.
   *
   * @throws IllegalStateException if {@code org.xerial:sqlite-jdbc} is not on the class path
   */
  Journal journal();
}
