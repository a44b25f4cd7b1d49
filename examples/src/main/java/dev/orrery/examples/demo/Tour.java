package dev.orrery.examples.demo;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.orrery.CallException;
import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Reason;
import dev.orrery.Terminated;
import dev.orrery.cluster.Cluster;
import dev.orrery.cluster.MemberEvent;
import dev.orrery.examples.demo.Account.Statement;
import dev.orrery.examples.demo.Greeter.Greeting;
import dev.orrery.examples.demo.Inspector.Findings;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** What earth runs. Everything that it reaches is in another process. */
final class Tour {
  private static final int MESSAGES = 1_000_000;
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Cluster cluster;
  private final Node node;

  private Tour(Cluster cluster) {
    this.cluster = cluster;
    this.node = cluster.node();
  }

  public static void main(String[] args) throws Exception {
    try (Cluster cluster = Cluster.join()) {
      var tour = new Tour(cluster);
      tour.awaitMembers();
      tour.callByName();
      tour.streamMessages();
      tour.setTimer();
      Statement before = tour.depositMoney();
      long killedNanos = tour.kill(before.node());
      tour.showBalance(before, killedNanos);
      say("%nEvery check held.");
    }
  }

  private void awaitMembers() throws InterruptedException {
    say("%n1. The cluster forms");
    var formed = new CountDownLatch(1);
    var events =
        cluster.onMemberEvent(
            event -> {
              if (event.kind() == MemberEvent.Kind.UP && cluster.members().size() == 3) {
                formed.countDown();
              }
            });
    check(formed.await(PATIENCE.toSeconds(), SECONDS), "three members are up");
    events.close();
    cluster
        .members()
        .forEach(member -> say("   %-5s is up at %s", member.name(), member.address()));
  }

  private void callByName() {
    say("%n2. A service is found by name and called");
    Greeting greeting = greet("mars");
    say(
        "   %s answers from process %d: \"%s\"",
        Greeter.on("mars").name(), greeting.process(), greeting.text());
    check(greeting.process() != ProcessHandle.current().pid(), "another process answers");
  }

  private Greeting greet(String planet) {
    return node.lookup(Greeter.on(planet)).call(Greeter.hello(node.name()), PATIENCE);
  }

  private void streamMessages() {
    say("%n3. %,d numbered messages go to venus", MESSAGES);
    Handle<Inspector.Message> inspector = node.lookup(Inspector.on("venus"));
    long start = System.nanoTime();
    for (int number = 1; number <= MESSAGES; number++) {
      if (number % 20_000 == 1) {
        // Awaiting a send now and then holds the sender to the receiver's pace.
        inspector.send(new Inspector.Numbered(number), PATIENCE).toCompletableFuture().join();
      } else {
        inspector.tell(new Inspector.Numbered(number));
      }
    }
    Findings found = inspector.call(Inspector.Report::new, PATIENCE);
    say(
        "   venus counted %,d, with %d out of order: %,.0f a second, from a cold start",
        found.received(), found.outOfOrder(), MESSAGES / secondsSince(start));
    check(found.equals(new Findings(MESSAGES, 0)), "every message arrives, in order");
  }

  private void setTimer() {
    say("%n4. A timer fires");
    Duration delay = Duration.ofMillis(500);
    Duration took = node.lookup(Alarm.on("mars")).call(Alarm.wakeAfter(delay), PATIENCE);
    say("   set on mars for %d ms, it fired after %d ms", delay.toMillis(), took.toMillis());
    check(took.compareTo(delay) >= 0, "a timer never fires early");
  }

  private Statement depositMoney() {
    say("%n5. A durable entity starts with its first message");
    account().call(Account.deposit(30), PATIENCE);
    Statement statement = account().call(Account.deposit(12), PATIENCE);
    say(
        "   deposited 30 and 12; the account is on %s and holds %d",
        statement.node(), statement.balance());
    check(statement.balance() == 42, "both deposits count");
    return statement;
  }

  private Handle<Account.Message> account() {
    return node.entities(Account.KEY).get("savings");
  }

  /** Returns when it killed, by {@link System#nanoTime}. */
  private long kill(String planet) throws Exception {
    say(
        "%n6. %s is killed, while earth watches its alarm and awaits an answer due in an hour",
        planet);
    Handle<Alarm.Message> alarm = node.lookup(Alarm.on(planet));
    var watcher = new Watcher(alarm, new CompletableFuture<>());
    node.spawn(Terminated.class, () -> watcher);
    var callFailure =
        alarm
            .ask(Alarm.wakeAfter(Duration.ofHours(1)), Duration.ofHours(2))
            .handle((answer, failure) -> failure)
            .toCompletableFuture();
    long process = greet(planet).process();

    long start = System.nanoTime();
    ProcessHandle.of(process).orElseThrow().destroyForcibly();
    Reason told = watcher.ended().get(PATIENCE.toSeconds(), SECONDS);
    say("   after %.2f s the watcher is told: %s", secondsSince(start), told);
    Throwable failure = callFailure.get(PATIENCE.toSeconds(), SECONDS);
    if (!(failure instanceof CallException call)) {
      throw new IllegalStateException("The call should have failed with a reason", failure);
    }
    Reason failed = call.reason();
    say("   after %.2f s the call has failed: %s", secondsSince(start), failed);
    check(told == Reason.UNREACHABLE && failed == Reason.UNREACHABLE, "both learn the reason");
    return start;
  }

  private void showBalance(Statement before, long killedNanos) {
    say("%n7. The other planet takes over, once the dead one's lease has run out");
    Statement after = account().call(Account.Show::new, PATIENCE);
    say(
        "   %.1f s after the kill the same handle answers from %s, and the account still holds %d",
        secondsSince(killedNanos), after.node(), after.balance());
    check(after.balance() == before.balance(), "the balance survives");
    check(!after.node().equals(before.node()), "another node takes over");
  }

  private static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  private static void check(boolean held, String promise) {
    if (!held) {
      throw new IllegalStateException("This check did not hold: " + promise);
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
  private static void say(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
