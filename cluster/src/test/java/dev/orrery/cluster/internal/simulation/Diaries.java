package dev.orrery.cluster.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import dev.orrery.durable.Projection;
import dev.orrery.durable.StoredEvent;
import dev.orrery.durable.ValueService;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Diaries that age and are erased. Each is followed by a bookmark with plain state, by a projection
 * and by a subscription, and in the end all four are on the same page.
 */
final class Diaries implements Scenario {
  private static final List<String> IDS = List.of("ada", "bob");
  private static final DurableType<Diary, Page, Long> DIARY =
      DurableType.of(Key.of("diary", Diary.class), Page.class, Long.class)
          .snapshotEvery(2)
          .dropEventsBeforeSnapshot();
  private static final DurableType<Bookmark, Page, Page> BOOKMARK =
      DurableType.value(Key.of("bookmark", Bookmark.class), Page.class);

  sealed interface Diary {
    record Write(Reply<Long> pages) implements Diary {}

    record Burn() implements Diary {}
  }

  sealed interface Bookmark {
    record Move(long page) implements Bookmark {}

    record Burn() implements Bookmark {}

    record Where(Reply<Long> page) implements Bookmark {}
  }

  record Page(long number) {}

  private final Map<String, Long> subscribed = new HashMap<>();
  private boolean followed;

  @Override
  public void started(SimMember member) {
    if (member.id().incarnation() == 1) {
      Tables.sql(member.simulation(), "CREATE TABLE pages (id, number)");
    }
    Journal journal = member.journal();
    Hosting hosting = Hosting.anywhere().shards(1);
    journal.entities(member, DIARY, Writing::new, hosting.maxActive(1));
    journal.entities(member, BOOKMARK, Marking::new, hosting.passivation(Duration.ofMillis(300)));
    member.singleton(
        Key.of("pages", Projection.class),
        journal.projection("pages", DIARY, new Listing()),
        Hosting.anywhere());
    member.singleton(
        Key.of("reader", Projection.class),
        journal.subscription("reader", DIARY, new Reading()),
        Hosting.anywhere());
  }

  @Override
  public void step(SimMember member) {
    Timeline time = member.simulation().time();
    if (member.links().isLeaving() || !time.chance(0.04) || !isFollowed(member.simulation())) {
      return;
    }
    Handle<Diary> diary = member.node().entities(DIARY.key()).get(time.pick(IDS));
    if (time.chance(0.2)) {
      diary.tell(new Diary.Burn());
    } else {
      diary.<Long>ask(Diary.Write::new);
    }
  }

  /** Ageing waits only for the followers that it knows of. */
  private boolean isFollowed(Simulation simulation) {
    String known = "SELECT count(*) FROM orrery_projections WHERE type = 'diary'";
    followed = followed || Tables.sql(simulation, known) == 2;
    return followed;
  }

  @Override
  public void check(Simulation simulation) {
    Duration look = Duration.ofMillis(500);
    Duration patience = Duration.ofMinutes(1);
    SimMember member = simulation.living().getFirst();
    simulation.awaitUntil("the followers to begin", look, () -> isFollowed(simulation));
    for (String id : IDS) {
      Handle<Diary> diary = member.node().entities(DIARY.key()).get(id);
      simulation.await(diary.<Long>ask(Diary.Write::new, patience));
      // A bookmark's erasure drops the moves that wait behind it, so one more follows.
      simulation.awaitUntil("durable messages", look, () -> isDelivered(simulation));
      long pages = simulation.await(diary.<Long>ask(Diary.Write::new, patience));
      String rows = " FROM pages WHERE id = '" + id + "'";
      simulation.awaitUntil(
          "all to reach page " + pages + " of " + id,
          look,
          () ->
              isDelivered(simulation)
                  && subscribed.getOrDefault(id, 0L) == pages
                  && Tables.sql(simulation, "SELECT count(*)" + rows) == pages
                  && Tables.sql(simulation, "SELECT total(number)" + rows)
                      == pages * (pages + 1) / 2);
      Handle<Bookmark> bookmark = member.node().entities(BOOKMARK.key()).get(id);
      assertThat(simulation.await(bookmark.<Long>ask(Bookmark.Where::new, patience)))
          .as("the bookmark of %s", id)
          .isEqualTo(pages);
    }
  }

  private static boolean isDelivered(Simulation simulation) {
    return Tables.sql(simulation, "SELECT count(*) FROM orrery_messages") == 0;
  }

  private static final class Writing implements DurableService<Diary, Page, Long> {
    @Override
    public Long initial() {
      return 0L;
    }

    @Override
    public Long apply(Long pages, Page page) {
      assertThat(page.number()).as("the page after %d", pages).isEqualTo(pages + 1);
      return page.number();
    }

    @Override
    public void receive(DurableContext<Diary, Page, Long> context, Diary message) {
      switch (message) {
        case Diary.Write(Reply<Long> pages) -> {
          long next = context.state() + 1;
          context.commit(
              c -> c.event(new Page(next)).tell(BOOKMARK, context.id(), new Bookmark.Move(next)));
          pages.complete(next);
        }
        case Diary.Burn() ->
            context.commit(c -> c.erase().tell(BOOKMARK, context.id(), new Bookmark.Burn()));
      }
    }
  }

  private static final class Marking implements ValueService<Bookmark, Page> {
    @Override
    public Page initial() {
      return new Page(0);
    }

    @Override
    public void receive(DurableContext<Bookmark, Page, Page> context, Bookmark message) {
      long at = context.state().number();
      switch (message) {
        case Bookmark.Move(long page) -> {
          if (at != 0 && page != at + 1) {
            throw new AssertionError("a bookmark is moved from " + at + " to " + page);
          }
          context.persist(new Page(page));
        }
        case Bookmark.Burn() -> context.erase();
        case Bookmark.Where(Reply<Long> page) -> page.complete(at);
      }
    }
  }

  private static final class Listing implements Projection.Handler<Page> {
    @Override
    public void handle(Connection connection, StoredEvent<Page> stored) throws SQLException {
      update(
          connection,
          "INSERT INTO pages VALUES ('%s', %d)".formatted(stored.id(), stored.event().number));
    }

    @Override
    public void erased(Connection connection, String id) throws SQLException {
      update(connection, "DELETE FROM pages WHERE id = '" + id + "'");
    }

    private static void update(Connection connection, String sql) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.executeUpdate(sql);
      }
    }
  }

  private final class Reading implements Projection.Subscriber<Page> {
    @Override
    public void handle(StoredEvent<Page> stored) {
      subscribed.put(stored.id(), stored.event().number());
    }

    @Override
    public void erased(String id) {
      subscribed.remove(id);
    }
  }
}
