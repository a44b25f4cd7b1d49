package dev.orrery.drills;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Hosts on one bridge, each in its own namespace, with no route out; and their network's faults.
 */
public final class Network {
  static final int MEMBER_PORT = 2551;
  static final int BUS_PORT = 2552;

  /** Reserved for documentation, so it is nobody's. */
  private static final String SUBNET = "192.0.2.";

  static final String HUB_ADDRESS = SUBNET + 254;

  private record Host(String address, Namespace namespace) {}

  private final Children children;
  private final Namespace hub;
  private final Map<String, Host> hosts = new LinkedHashMap<>();

  Network(Children children) {
    this.children = children;
    hub = new Namespace(children);
    // Without an address of its own, a bridge changes it as ports are added.
    hub.ip(
        "link add name hub address 02:00:00:00:00:fe type bridge",
        "address add " + HUB_ADDRESS + "/24 dev hub",
        "link set hub up");
    hub.nft("flush ruleset");
    hub.run("ss", "--version");
  }

  Namespace hub() {
    return hub;
  }

  String address(String host) {
    return host(host).address();
  }

  Namespace namespace(String host) {
    return host(host).namespace();
  }

  /** Silently drops everything between these hosts and all others. Servers stay in reach. */
  public void partition(String... side) {
    List<String> cutOff = List.of(side);
    for (String other : hosts.keySet()) {
      if (!cutOff.contains(other)) {
        for (String host : side) {
          dropFrom(other, host);
          dropFrom(host, other);
        }
      }
    }
  }

  /** Silently drops everything between the servers and every host. */
  public void cutOffServers() {
    hosts.keySet().forEach(host -> drop(host, "ip saddr " + HUB_ADDRESS));
  }

  /** Silently drops what one host sends to another, but not the other way. */
  public void dropFrom(String sender, String receiver) {
    drop(receiver, "ip saddr " + address(sender));
  }

  /** Silently drops this host's bus traffic, both ways. Its member port stays open. */
  public void blockBus(String host) {
    drop(host, "tcp dport " + BUS_PORT);
    drop(host, "tcp sport " + BUS_PORT);
  }

  /** New connections to this host's bus port reach another of its ports instead. */
  public void divertBus(String host, int port) {
    rule(host, "divert", "nat hook prerouting", "tcp dport " + BUS_PORT + " redirect to :" + port);
    // While any rule translates addresses, diverted connections stay so, even after heal.
    namespace(host)
        .nft(
            "table ip kept { chain c { type nat hook prerouting priority 1; tcp dport 1 redirect; }; }");
  }

  /** Aborts the bus connections to and from this host, and returns how many there were. */
  public int resetBus(String host) {
    return busConnections(host, "--kill").size();
  }

  /** The most bytes that one of this host's bus connections has been unable to send. */
  public long unsentBusBytes(String host) {
    return busConnections(host, "--numeric").stream()
        .mapToLong(line -> Long.parseLong(line.strip().split("\\s+", 3)[1]))
        .max()
        .orElse(0);
  }

  /** Caps the kernel's buffers for each of this host's connections, in both directions. */
  public void limitSocketBuffers(String host, int bytes) {
    for (String setting : List.of("tcp_rmem", "tcp_wmem")) {
      String write = "echo 4096 16384 %d > /proc/sys/net/ipv4/%s".formatted(bytes, setting);
      namespace(host).run("sh", "-c", write);
    }
  }

  /** Ends every fault. */
  public void heal() {
    hosts
        .values()
        .forEach(host -> host.namespace().nft("add table ip faults; delete table ip faults"));
  }

  private List<String> busConnections(String host, String option) {
    String filter = "sport = :%d or dport = :%d".formatted(BUS_PORT, BUS_PORT);
    return namespace(host)
        .run("ss", "-Htn", option, "state", "established", filter)
        .lines()
        .filter(line -> line.contains(SUBNET))
        .toList();
  }

  /** On arrival, because a sender is told of a packet that its own host drops. */
  private void drop(String host, String match) {
    rule(host, "arriving", "filter hook input", match + " drop");
  }

  private void rule(String host, String chain, String type, String rule) {
    namespace(host)
        .nft(
            "table ip faults { chain %s { type %s priority 0; %s; }; }"
                .formatted(chain, type, rule));
  }

  private Host host(String name) {
    return hosts.computeIfAbsent(name, unused -> plugIn(hosts.size() + 1));
  }

  private Host plugIn(int number) {
    Host host = new Host(SUBNET + number, new Namespace(children));
    String port = "port" + number;
    hub.ip(
        "link add name " + port + " type veth peer name eth0 netns " + host.namespace().id(),
        "link set " + port + " master hub up");
    host.namespace().ip("address add " + host.address() + "/24 dev eth0", "link set eth0 up");
    return host;
  }
}
