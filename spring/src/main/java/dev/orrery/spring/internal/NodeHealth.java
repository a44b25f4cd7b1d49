package dev.orrery.spring.internal;

import dev.orrery.cluster.Cluster;
import dev.orrery.cluster.Member;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The node's part of Actuator's health, in terms that Boot 4 and 3.5 share. */
record NodeHealth(String status, Map<String, Object> details) {
  static NodeHealth of(Cluster cluster) {
    Optional<String> failure = cluster.whyNotAlive();
    Optional<String> objection = failure.or(cluster::whyNotReady);
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("node", cluster.node().name());
    details.put("members", cluster.members().stream().map(Member::name).toList());
    objection.ifPresent(why -> details.put("reason", why));
    String unwell = failure.isPresent() ? "DOWN" : "OUT_OF_SERVICE";
    return new NodeHealth(objection.isPresent() ? unwell : "UP", details);
  }
}
