package dev.orrery.drills.node;

import static java.lang.Integer.parseInt;
import static java.util.stream.Collectors.joining;

import com.hazelcast.core.Hazelcast;
import dev.orrery.cluster.Cluster;
import dev.orrery.cluster.Member;
import dev.orrery.cluster.internal.link.LinkStats;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.drills.Commands;
import dev.orrery.drills.LiveHeap;
import dev.orrery.internal.node.LocalNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToLongFunction;

/** The application that the drills run. It uses internals only to read counters. */
public final class DrillNode implements Commands.Handler {
  private final List<Socket> ignored = new CopyOnWriteArrayList<>();
  private final ClusterNode cluster = (ClusterNode) Cluster.join();
  private final LocalNode node = cluster.node();
  private final Crowd crowd = new Crowd(node);
  private final Books books;
  private final Rounds rounds;

  /** Joins the cluster, and leaves it on SIGTERM. */
  public DrillNode(Path bookDirectory) {
    books = new Books(bookDirectory);
    rounds = new Rounds(node, books);
    node.onDeadLetter(books::report);
    cluster.onMemberEvent(event -> Event.print("member", event.member().name(), event.kind()));
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::close, "leave"));
  }

  /** Takes the directory of the books. */
  public static void main(String[] args) throws IOException {
    Commands.serve(new DrillNode(Path.of(args[0])));
  }

  public LocalNode node() {
    return node;
  }

  @Override
  public Object handle(List<String> words) throws Exception {
    List<String> args = words.subList(1, words.size());
    return switch (words.getFirst()) {
      case "open" -> rounds.open(args.get(0), args.get(1));
      case "stream" ->
          rounds.stream(args.get(0), args.get(1), parseInt(args.get(2)), parseInt(args.get(3)));
      case "observe" -> rounds.observe(args.get(0), args.get(1));
      case "census" -> rounds.census(args);
      case "group-size" -> rounds.groupSize();
      case "hush" -> rounds.hush();
      case "close" -> rounds.close();

      case "slow-receiver" -> Flood.receiver(node, books);
      case "flood" ->
          Flood.sender(node, books.of(args.get(0)), args.get(0), Duration.parse(args.get(1)));
      case "spawn-crowd" -> crowd.spawn(parseInt(args.get(0)));
      case "watch-crowd" -> crowd.watch(parseInt(args.get(0)));
      case "call-crowd" -> crowd.call(parseInt(args.get(0)));
      case "drop-crowd" -> crowd.drop();
      case "fired-once" -> crowd.firedOnce();
      case "bulk-receiver" -> Bulk.receiver(node);
      case "bulk" -> Bulk.send(node, parseInt(args.get(0)));
      case "accept-and-ignore" -> acceptAndIgnore(parseInt(args.get(0)));
      case "ignored" -> ignored.size();

      case "members" -> cluster.members().stream().map(Member::name).sorted().toList();
      case "by-age" -> hazelcastMembers();
      case "table-entries" -> node.remoting().entries();
      case "resends" -> overLinks(LinkStats::resends);
      case "unacknowledged-bytes" -> overLinks(LinkStats::unacknowledgedBytes);
      case "live-heap-bytes" -> LiveHeap.bytes();
      case "resident-bytes" -> residentBytes();
      default -> throw new IllegalArgumentException("Unknown command: " + words);
    };
  }

  private Thread acceptAndIgnore(int port) throws IOException {
    ServerSocket server = new ServerSocket(port);
    return Thread.ofVirtual()
        .start(
            () -> {
              try (server) {
                while (true) {
                  ignored.add(server.accept());
                }
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  private static String hazelcastMembers() {
    var members = Hazelcast.getAllHazelcastInstances().iterator().next().getCluster().getMembers();
    return members.stream().map(m -> m.getAttribute("orrery.name")).collect(joining(" "));
  }

  private long overLinks(ToLongFunction<LinkStats> counter) {
    return cluster.links().stats().stream().mapToLong(counter).sum();
  }

  /** With the buffers outside the heap, and without the books. */
  private static long residentBytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("RssAnon:"))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
