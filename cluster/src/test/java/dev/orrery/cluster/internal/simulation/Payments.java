package dev.orrery.cluster.internal.simulation;

import static dev.orrery.cluster.internal.simulation.Tables.sql;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import dev.orrery.durable.Projection;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.List;

/**
 * Purses that pay each other by durable messages, at once or when a reminder comes, and a
 * projection of them. In the end no money is on its way, and the projection has each event once.
 */
final class Payments implements Scenario {
  private static final List<String> IDS = List.of("ada", "bob", "cy");
  private static final Key<Projection> BOOK = Key.of("book", Projection.class);
  private static final DurableType<Purse, Moved, Long> TYPE =
      DurableType.of(Key.of("purse", Purse.class), Moved.class, Long.class).snapshotEvery(3);

  sealed interface Purse {
    record Pay(String to, long amount) implements Purse {}

    record PayLater(String to) implements Purse {}

    record Due(String to) implements Purse {}

    record Credit(long amount) implements Purse {}
  }

  record Moved(long amount) {}

  private static final class Paying implements DurableService<Purse, Moved, Long> {
    @Override
    public Long initial() {
      return 0L;
    }

    @Override
    public Long apply(Long balance, Moved moved) {
      return balance + moved.amount();
    }

    @Override
    public void receive(DurableContext<Purse, Moved, Long> context, Purse message) {
      switch (message) {
        case Purse.Pay(String to, long amount) ->
            context.commit(
                c -> c.event(new Moved(-amount)).tell(TYPE, to, new Purse.Credit(amount)));
        case Purse.PayLater(String to) ->
            context.commit(c -> c.remind(to, Duration.ofSeconds(1), Duration.ofSeconds(2)));
        case Purse.Due(String to) ->
            context.commit(
                c -> c.event(new Moved(-1)).tell(TYPE, to, new Purse.Credit(1)).cancelReminder(to));
        case Purse.Credit(long amount) -> context.persist(new Moved(amount));
      }
    }
  }

  @Override
  public void started(SimMember member) {
    if (member.id().incarnation() == 1) {
      sql(member.simulation(), "CREATE TABLE book (amount)");
    }
    Journal journal = member.journal();
    journal.deliverReminders(
        member.node(), TYPE, member.node().entities(TYPE.key())::get, Purse.Due::new);
    journal.entities(
        member, TYPE, Paying::new, Hosting.anywhere().shards(2).passivation(Duration.ofSeconds(2)));
    member.singleton(
        BOOK,
        journal.projection(
            "book",
            TYPE,
            (connection, stored) -> {
              try (PreparedStatement add =
                  connection.prepareStatement("INSERT INTO book VALUES (?)")) {
                add.setLong(1, stored.event().amount());
                add.executeUpdate();
              }
            }),
        Hosting.anywhere());
  }

  @Override
  public void step(SimMember member) {
    Timeline time = member.simulation().time();
    if (!member.links().isLeaving() && time.chance(0.03)) {
      String to = time.pick(IDS);
      member
          .node()
          .entities(TYPE.key())
          .get(time.pick(IDS))
          .tell(
              time.chance(0.3)
                  ? new Purse.PayLater(to)
                  : new Purse.Pay(to, time.random().nextLong(1, 1_000_000)));
    }
  }

  @Override
  public void check(Simulation simulation) {
    String open =
        """
        SELECT (SELECT count(*) FROM orrery_reminders) + (SELECT count(*) FROM orrery_messages)
          + max(0, (SELECT count(*) FROM orrery_events WHERE type = 'purse')
            - (SELECT count(*) FROM book))""";
    simulation.awaitUntil(
        "reminders, durable messages and the projection to finish",
        Duration.ofSeconds(1),
        () -> sql(simulation, open) == 0);
    assertThat(sql(simulation, "SELECT count(*) FROM book"))
        .isEqualTo(sql(simulation, "SELECT count(*) FROM orrery_events WHERE type = 'purse'"));
    assertThat(sql(simulation, "SELECT total(amount) FROM book")).as("money made").isZero();
  }
}
