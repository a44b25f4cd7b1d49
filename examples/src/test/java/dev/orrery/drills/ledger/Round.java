package dev.orrery.drills.ledger;

import static dev.orrery.drills.ledger.Fleet.patiently;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Reason;
import dev.orrery.drills.NodeProcess;
import dev.orrery.drills.node.Book.Mark;
import dev.orrery.drills.node.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Numbered traffic between every two nodes of a fleet, and its ledger. Each node sends each other
 * one stream by name and one by handle, watches it, and keeps a call to it open.
 */
public final class Round implements AutoCloseable {
  private static final int PER_SECOND = 200;

  /** A stream. One that goes by name outlives {@code to}, and reaches its replacement. */
  private record Flow(NodeProcess from, NodeProcess to, boolean byName, Account account) {
    boolean reaches(NodeProcess node) {
      return byName ? to.name().equals(node.name()) : to.equals(node);
    }
  }

  /** A watch and an open call. */
  private record Watch(NodeProcess from, NodeProcess to, String id) {}

  private final List<Flow> flows = new ArrayList<>();
  private final List<Watch> watches = new ArrayList<>();
  private final Map<NodeProcess, String> sinks = new HashMap<>();
  private final List<NodeProcess> killed = new ArrayList<>();
  private final Fleet fleet;
  private final String name;
  private final long startNanos;

  /** Returns when all the streams flow. */
  public Round(Fleet fleet, String name) {
    this.fleet = fleet;
    this.name = name;
    fleet.awaitOneCluster();
    startNanos = System.nanoTime();
    includeNewNodes();
    awaitFlow();
  }

  /** Brings in the nodes that have started since. Streams to their predecessors go on. */
  public void includeNewNodes() {
    List<NodeProcess> fresh = fleet.all().stream().filter(n -> !sinks.containsKey(n)).toList();
    fresh.forEach(node -> sinks.put(node, node.ask("open " + name + " " + node.run())));
    forEachPair(
        (from, to) -> {
          if (fresh.contains(from) || fresh.contains(to)) {
            if (flows.stream().noneMatch(f -> f.from.equals(from) && f.reaches(to))) {
              stream(from, to, true, PER_SECOND, 0);
            }
            stream(from, to, false, PER_SECOND, 0);
            observe(from, to);
          }
        });
  }

  /** Adds a stream by handle. */
  public Account load(NodeProcess from, NodeProcess to, int perSecond, int paddingBytes) {
    return stream(from, to, false, perSecond, paddingBytes);
  }

  /** How the handle of that node's sink prints. */
  public String sink(NodeProcess node) {
    return sinks.get(node);
  }

  /** The streams that use a handle to this run of a node. */
  public List<Account> byHandleTo(NodeProcess node) {
    return accounts(flow -> !flow.byName && flow.to.equals(node));
  }

  public List<Account> accounts() {
    return accounts(flow -> true);
  }

  /** Sends SIGKILL, and excuses what those processes held. */
  public void kill(NodeProcess... victims) {
    NodeProcess.kill(victims);
    for (NodeProcess victim : victims) {
      killed.add(victim);
      accounts(flow -> flow.reaches(victim)).forEach(Account::receiverCrashed);
      accounts(flow -> flow.from.equals(victim)).forEach(Account::senderCrashed);
    }
  }

  /**
   * Waits until each witness's watch of that node has fired, its open call has ended and it has
   * been told that the member is down. Returns how long after the fault the last of these was.
   */
  public Duration awaitAlarm(
      Collection<NodeProcess> witnesses, NodeProcess lost, Reason reason, long faultNanos) {
    String callEnd = reason == Reason.STOPPED ? "ANSWERED" : reason.name();
    List<Event> heard = new ArrayList<>();
    for (NodeProcess witness : witnesses) {
      String id =
          watches.stream()
              .filter(watch -> watch.from.equals(witness) && watch.to.equals(lost))
              .toList()
              .getLast()
              .id;
      Event watch = await(witness, "watch", id, event -> true);
      Event call = await(witness, "call", id, event -> true);
      assertThat(watch.detail()).as("the watch on %s", witness).isEqualTo(reason.name());
      assertThat(call.detail()).as("the open call on %s", witness).isEqualTo(callEnd);
      assertThat(watch.nanos() - faultNanos).as("the fault came before the alarm").isPositive();
      Predicate<Event> down = e -> e.nanos() - faultNanos > 0 && e.detail().equals("DOWN");
      heard.addAll(List.of(watch, call, await(witness, "member", lost.name(), down)));
    }
    return Duration.ofNanos(
        heard.stream().mapToLong(event -> event.nanos() - faultNanos).max().orElseThrow());
  }

  /** Waits until each stream between running nodes delivers a message that is not yet sent. */
  public void awaitFlow() {
    awaitFlow(fleet.all());
  }

  /** As {@link #awaitFlow()}, between these nodes only. */
  public void awaitFlow(List<NodeProcess> nodes) {
    Map<Account, Integer> sent =
        accounts(flow -> nodes.contains(flow.from) && nodes.stream().anyMatch(flow::reaches))
            .stream()
            .collect(toMap(account -> account, account -> account.book().sent()));
    patiently("traffic")
        .untilAsserted(
            () -> assertThat(sent.keySet()).noneMatch(a -> a.book().reached() <= sent.get(a)));
  }

  /** Waits until all nodes are one cluster, in which names, topics, groups and handles all work. */
  public void awaitRecovery() {
    awaitFlow();
    fleet.awaitOneCluster();
    String command =
        fleet.all().stream().map(NodeProcess::name).collect(joining(" ", "census ", ""));
    String everyone = "names=%1$s topic=%1$s group=%1$s".formatted(fleet.all());
    for (NodeProcess node : fleet.all()) {
      patiently("names, topics and groups on " + node)
          .untilAsserted(() -> assertThat(node.ask(command)).isEqualTo(everyone));
    }
  }

  /** Holds that none of these nodes has lost another of them, or a message to it, in this round. */
  public void assertStayedTogether(List<NodeProcess> nodes) {
    List<String> names = nodes.stream().map(NodeProcess::name).toList();
    for (NodeProcess node : nodes) {
      assertThat(Event.among(node.lines()))
          .as("what %s heard of %s", node, names)
          .filteredOn(e -> e.nanos() - startNanos > 0 && names.contains(e.subject()))
          .noneMatch(event -> event.detail().equals("DOWN"));
    }
    for (Account account : accounts(f -> nodes.contains(f.from) && nodes.contains(f.to))) {
      assertThat(account.count(Mark.HANDLED))
          .as("messages handled of %s", account)
          .isEqualTo(account.book().sent());
      assertThat(account.count(Mark.COMPLETED))
          .as("calls answered of %s", account)
          .isEqualTo(account.count(Mark.AWAITED));
    }
  }

  /**
   * Ends the traffic and holds it to the ledger: each message was handled once and in order, or
   * reported, or in a crashed process; each call ended; each watch fired once.
   */
  public void audit() {
    fleet.all().forEach(node -> node.ask("hush"));
    patiently("a balanced ledger")
        .untilAsserted(
            () -> assertThat(accounts().stream().flatMap(a -> a.breaches().stream())).isEmpty());
    // This fires the watches, and answers the open calls, that no fault has ended.
    fleet.all().forEach(node -> node.ask("close"));
    for (NodeProcess node : fleet.all()) {
      patiently("empty tables of calls and watches on " + node)
          .untilAsserted(() -> assertThat(node.ask("table-entries")).isEqualTo("0"));
    }
    for (Watch watch : watches) {
      // A watcher that has ended hears no more, but a node that leaves still ends its calls.
      assertOnce(watch, "watch", watch.from.isAlive());
      assertOnce(watch, "call", !killed.contains(watch.from));
    }
    for (NodeProcess node : sinks.keySet()) {
      assertThat(node.log().lines().filter(line -> line.matches("(?i).* (unhandled|uncaught) .*")))
          .as("the log of %s", node.run())
          .isEmpty();
    }
    report(
        "sent %d, handled %d, refused %d, may have arrived %d; %d calls and sends; %d watches"
            .formatted(
                accounts().stream().mapToLong(account -> account.book().sent()).sum(),
                total(Mark.HANDLED),
                total(Mark.REFUSED),
                total(Mark.DOUBTED),
                total(Mark.AWAITED),
                watches.size()));
  }

  /** Prints a time that was measured, and holds it to its limit. */
  public void within(Duration limit, String what, Duration took) {
    report("%s in %d ms".formatted(what, took.toMillis()));
    assertThat(took).as(what).isLessThanOrEqualTo(limit);
  }

  public void report(String finding) {
    System.out.println("[" + name + "] " + finding);
  }

  public static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }

  /** Waits for the first such event of a node. */
  public static Event await(NodeProcess node, String kind, String subject, Predicate<Event> which) {
    return patiently("%s %s on %s".formatted(kind, subject, node))
        .until(() -> events(node, kind, subject).stream().filter(which).toList(), e -> !e.isEmpty())
        .getFirst();
  }

  /** Stops the traffic of a round that failed, which would disturb the next. */
  @Override
  public void close() {
    for (NodeProcess node : fleet.all()) {
      node.thaw();
      node.ask("hush");
    }
  }

  private void assertOnce(Watch watch, String kind, boolean due) {
    if (due) {
      await(watch.from, kind, watch.id, event -> true);
    }
    assertThat(events(watch.from, kind, watch.id)).hasSizeLessThan(2);
  }

  private static List<Event> events(NodeProcess node, String kind, String subject) {
    return Event.among(node.lines()).stream()
        .filter(event -> event.kind().equals(kind) && event.subject().equals(subject))
        .toList();
  }

  private Account stream(NodeProcess from, NodeProcess to, boolean byName, int rate, int padding) {
    String stream =
        "%s-%d.%s.%s".formatted(name, flows.size(), from.run(), byName ? to.name() : to.run());
    Account account = new Account(fleet.lab().directory(), stream);
    flows.add(new Flow(from, to, byName, account));
    from.ask("stream %s %s %d %d".formatted(stream, to.name(), rate, padding));
    return account;
  }

  private void observe(NodeProcess from, NodeProcess to) {
    Watch watch = new Watch(from, to, name + "." + to.run());
    watches.add(watch);
    from.ask("observe " + watch.id + " " + to.name());
  }

  private void forEachPair(BiConsumer<NodeProcess, NodeProcess> action) {
    fleet.all().forEach(from -> fleet.except(from).forEach(to -> action.accept(from, to)));
  }

  private List<Account> accounts(Predicate<Flow> which) {
    return flows.stream().filter(which).map(Flow::account).toList();
  }

  private long total(Mark mark) {
    return accounts().stream().mapToLong(account -> account.count(mark)).sum();
  }
}
