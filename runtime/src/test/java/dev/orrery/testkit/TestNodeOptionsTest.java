package dev.orrery.testkit;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.CallException;
import dev.orrery.DeadLetter;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TestNodeOptionsTest {
  private static final Instant LEAP_DAY = Instant.parse("2028-02-29T12:00:00Z");

  record Order(List<String> items, Handle<String> customer, Reply<List<String>> reply) {}

  record Job(Runnable work, Reply<String> reply) {}

  record Measure(Reply<String> reply) {}

  @AutoClose private TestNode node = TestNode.builder().encodeMessages().startAt(LEAP_DAY).start();

  @Test
  void anEncodedMessageAndItsAnswerAreCopiesWhoseHandlesAndRepliesWork() {
    Key<Order> orders = Key.of("orders", Order.class);
    Probe<Order> kitchen = node.probe(orders);
    Probe<String> customer = node.probe(String.class);
    Handle<Order> waiter =
        node.spawn(Order.class, () -> (context, order) -> node.lookup(orders).tell(order));
    List<String> items = new ArrayList<>(List.of("tea"));

    var served = waiter.<List<String>>ask(reply -> new Order(items, customer.handle(), reply));
    items.add("too late");
    Order order = kitchen.next();
    order.customer().tell("coming");
    order.reply().complete(items);

    assertThat(order.items()).containsExactly("tea");
    assertThat(customer.next()).isEqualTo("coming");
    assertThat(served.toCompletableFuture().join()).isEqualTo(items).isNotSameAs(items);
  }

  @Test
  void aProtocolThatCannotTravelFailsOnlyWhenMessagesAreEncoded() {
    try (TestNode plain = TestNode.start()) {
      assertThat(runJobOn(plain)).isEqualTo("done");
    }
    assertThatThrownBy(() -> runJobOn(node))
        .isInstanceOfSatisfying(
            CallException.class, e -> assertThat(e.reason()).isEqualTo(Reason.UNENCODABLE))
        .hasMessageContaining("Runnable");
  }

  private static String runJobOn(TestNode host) {
    return host.spawn(Job.class, () -> (context, job) -> job.reply().complete("done"))
        .call(reply -> new Job(() -> {}, reply));
  }

  @Test
  void aPublishedMessageThatCannotTravelIsADeadLetter() {
    Key<Job> jobs = Key.of("jobs", Job.class);
    Probe<Job> subscriber = node.probe(Job.class);
    node.topic(jobs).subscribe(subscriber.handle());

    node.topic(jobs).publish(new Job(() -> {}, null));

    subscriber.expectNone();
    assertThat(node.deadLetters()).map(DeadLetter::reason).containsExactly(Reason.UNENCODABLE);
  }

  @Test
  void anAnswerThatCannotTravelFailsItsCall() {
    Handle<Measure> wordy =
        node.spawn(Measure.class, () -> (c, ask) -> ask.reply().complete("x".repeat(17 << 20)));

    assertThatThrownBy(() -> wordy.call(Measure::new))
        .isInstanceOfSatisfying(
            CallException.class, e -> assertThat(e.reason()).isEqualTo(Reason.TOO_LARGE));
  }

  sealed interface Lease {
    record Sign(Reply<Instant> reply) implements Lease {}

    record Due() implements Lease {}

    record Payments(Reply<Integer> reply) implements Lease {}
  }

  record Paid() {}

  private static final DurableType<Lease, Paid, Integer> LEASES =
      DurableType.of(Key.of("lease", Lease.class), Paid.class, Integer.class);

  private static final class Tenancy implements DurableService<Lease, Paid, Integer> {
    @Override
    public Integer initial() {
      return 0;
    }

    @Override
    public Integer apply(Integer payments, Paid event) {
      return payments + 1;
    }

    @Override
    public void receive(DurableContext<Lease, Paid, Integer> context, Lease message) {
      switch (message) {
        case Lease.Sign(var reply) -> {
          context.commit(changes -> changes.event(new Paid()).remind("rent", ofDays(30)));
          reply.complete(context.clock().instant());
        }
        case Lease.Due() -> context.commit(c -> c.event(new Paid()).cancelReminder("rent"));
        case Lease.Payments(var reply) -> reply.complete(context.state());
      }
    }
  }

  private static Handle<Lease> host(TestNode host) {
    var leases = host.entities(LEASES.key());
    host.journal().deliverReminders(host, LEASES, leases::get, name -> new Lease.Due());
    host.entities(
        LEASES.key(), id -> host.journal().spec(LEASES, id, Tenancy::new), Hosting.anywhere());
    return leases.get("ada");
  }

  @Test
  void aRestartKeepsTheJournalAndTheClockGoesOn() {
    assertThat(host(node).call(Lease.Sign::new)).isEqualTo(LEAP_DAY);
    node.advance(ofDays(10));

    TestNode first = node;
    node = node.restart(ofDays(19));
    first.close();
    Handle<Lease> ada = host(node);

    assertThat(node.clock().instant()).isEqualTo(LEAP_DAY.plus(ofDays(29)));
    assertThat(ada.call(Lease.Payments::new)).isEqualTo(1);
    node.advance(ofDays(2));
    assertThat(ada.call(Lease.Payments::new)).isEqualTo(2);
    assertThatIllegalStateException().isThrownBy(() -> first.restart(ofDays(1)));
  }
}
