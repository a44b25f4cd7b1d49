package dev.orrery.cluster.internal.admin;

import com.typesafe.config.ConfigFactory;
import dev.orrery.cluster.Cluster;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** Admin ports on free loopback ports, closed together. */
final class Ports implements AutoCloseable {
  static final String TOKEN = "sesame";
  static final String BEARER = "Authorization: Bearer " + TOKEN;

  private final List<AdminServer> servers = new ArrayList<>();

  static AdminSettings settings(String hocon) {
    return AdminSettings.from(
        Settings.resolve(ConfigFactory.parseString("orrery.admin { port = 0, " + hocon + " }")));
  }

  Http open(Cluster cluster) {
    AdminServer server = AdminServer.listen(settings("token = " + TOKEN));
    servers.add(server);
    server.serve((ClusterNode) cluster);
    return new Http(server.port());
  }

  @Override
  public void close() {
    servers.forEach(AdminServer::close);
  }
}
