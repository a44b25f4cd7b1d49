package dev.orrery.cluster;

import java.util.Set;

/**
 * One run of a node. It is immutable, and equal only to the same run: a restarted process is a new
 * member, even with the same name and address.
 */
public interface Member {
  /** Its {@code orrery.node.name}. */
  String name();

  /** Its "host:port", as a list of seeds would name it. */
  String address();

  /** Its {@code orrery.cluster.roles}. */
  Set<String> roles();
}
