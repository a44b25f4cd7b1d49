package dev.orrery.durable;

import dev.orrery.Reason;
import dev.orrery.ServiceContext;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.journal.JournalCounts;
import dev.orrery.internal.journal.MessageTable;
import dev.orrery.internal.journal.MessageTable.Row;
import dev.orrery.internal.journal.Outcome;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.service.Context;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The durable messages of one instance. Confined to that service's tasks.
 *
 * <p>A message takes effect once because its row goes in the handler's first commit. The rows were
 * read after the instance recovered, so if another instance has removed one since, it has also
 * moved the fence, and that commit is refused.
 */
final class Inbox<M> {
  /** The service's own {@code receive}. */
  interface Receiver<M> {
    void receive(M message) throws Exception;
  }

  private final Store store;
  private final DurableType<M, ?, ?> type;
  private final History<?, ?> history;
  private final ServiceContext<M> context;
  private final ArrayDeque<Row> page = new ArrayDeque<>();
  private boolean mayHaveMore = true;

  /** The recovery after which the page and the message in hand were read. */
  private int readAfter;

  /** The task that is handling a message, and that message until a commit has removed it. */
  private @Nullable Turn handler;

  private @Nullable Row inHand;

  Inbox(Store store, DurableType<M, ?, ?> type, History<?, ?> history, ServiceContext<M> context) {
    this.store = store;
    this.type = type;
    this.history = history;
    this.context = context;
  }

  /** Handles one message at most, so that those in the mailbox get their turns in between. */
  void takeTurn(Courier.DurableMessage notice, boolean newRows, Turn turn, Receiver<M> receiver)
      throws Exception {
    mayHaveMore |= newRows;
    if (handler != null) {
      return; // The service is re-entrant, and that handler will go on.
    }
    Row row;
    M message;
    try {
      row = next();
      message = row == null ? null : decode(row, notice);
    } catch (SQLException e) {
      forget(); // The next poll brings another notice.
      store
          .logLimit()
          .warn(context.log(), "Durable messages wait for the database: {}", e.getMessage());
      return;
    }
    if (row != null && message != null) {
      handle(row, message, notice, turn, receiver);
    }
    if (!page.isEmpty() || mayHaveMore) {
      notice.repeat();
    }
  }

  private @Nullable Row next() throws SQLException {
    if (readAfter != history.recoveries()) {
      readAfter = history.recoveries();
      forget();
    }
    if (page.isEmpty() && mayHaveMore) {
      MessageTable.Page read =
          store.messages().deliverable(history.stream(), context.clock().millis());
      page.addAll(read.rows());
      mayHaveMore = read.more();
    }
    return page.poll();
  }

  /** One that this release cannot read fails as any other, since the next release may read it. */
  private @Nullable M decode(Row row, Courier.DurableMessage notice) throws SQLException {
    try {
      return type.decodeMessage(row.payload());
    } catch (CodecException | RuntimeException e) {
      failed(row, notice, "it cannot be read: " + e.getMessage());
      return null;
    }
  }

  private void handle(
      Row row, M message, Courier.DurableMessage notice, Turn turn, Receiver<M> receiver)
      throws Exception {
    handler = turn;
    inHand = row;
    try {
      Context.noteFetched(context, message);
      receiver.receive(message);
      if (inHand != null) {
        history.remove(heldBy(turn));
      }
    } catch (Throwable e) {
      UserCode.contained(e);
      forget();
      if (inHand == null || turn.isCancelled() || isTheJournals(e) || count(row, notice, e)) {
        notice.repeat();
      }
      throw e;
    } finally {
      handler = null;
      inHand = null;
    }
  }

  /** An outage or a conflict says nothing about the message. */
  private static boolean isTheJournals(Throwable failure) {
    return failure instanceof JournalException.NotCommitted commit
        ? !commit.forItsContent
        : failure instanceof JournalException journal
            && journal.kind() == JournalException.Kind.UNAVAILABLE;
  }

  /** False if the failure could not be recorded, so that only a poll should bring it back. */
  private boolean count(Row row, Courier.DurableMessage notice, Throwable failure) {
    try {
      failed(row, notice, UserCode.describe(failure));
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private void failed(Row row, Courier.DurableMessage notice, String why) throws SQLException {
    forget();
    store.counts().failed(JournalCounts.Failure.MESSAGE);
    if (row.attempts() + 1 < store.settings().messageAttempts()) {
      long retryAt = context.clock().millis() + Retries.pause(row.attempts()).toMillis();
      store.messages().fail(row, retryAt, why);
      notice.retryAt(retryAt);
    } else {
      store.messages().fail(row, MessageTable.PARKED, why);
      store
          .logLimit()
          .error(
              context.log(),
              "The durable message {} ({} from {}) is parked after {} attempts, and holds up that"
                  + " sender's later ones; see 'ctl parked'. The last failure: {}",
              row.offset(),
              row.payload().name(),
              row.from(),
              row.attempts() + 1,
              why);
    }
  }

  /** What was read may be out of date. */
  void forget() {
    page.clear();
    mayHaveMore = true;
  }

  /** Whether this task is handling a message that no commit has removed yet. */
  boolean isHeldBy(Turn turn) {
    return inHand != null && turn.equals(handler);
  }

  /** The offset of the message that a commit by this task must remove, if there is one. */
  List<Long> heldBy(Turn turn) {
    if (inHand == null || !turn.equals(handler)) {
      return List.of();
    }
    if (readAfter != history.recoveries()) {
      throw new JournalException.NotCommitted(
          history.stream()
              + " stored nothing, because it recovered while it handled a durable message, which"
              + " another instance may have taken");
    }
    return List.of(inHand.offset());
  }

  void committedBy(Turn turn) {
    inHand = turn.equals(handler) ? null : inHand;
  }

  /** Commits an erasure, which removes and reports all that waits. */
  <T> T erase(Turn turn, Function<List<Long>, T> commit) {
    forget();
    try {
      while (true) {
        MessageTable.Page waiting =
            store.messages().allBut(history.stream(), inHand == null ? 0 : inHand.offset());
        List<Row> removed = waiting.rows();
        List<Long> offsets = new ArrayList<>(removed.stream().map(Row::offset).toList());
        if (waiting.more()) {
          history.remove(offsets);
          removed.forEach(this::report);
        } else {
          offsets.addAll(heldBy(turn));
          T result = commit.apply(offsets);
          removed.forEach(this::report);
          return result;
        }
      }
    } catch (SQLException e) {
      throw new JournalException.NotCommitted(
          "The erasure of " + history.stream(), new Outcome.Failed(e, false));
    }
  }

  private void report(Row row) {
    Object message;
    try {
      message = type.decodeMessage(row.payload());
    } catch (CodecException | RuntimeException e) {
      message = row.payload();
    }
    String detail =
        "%s was erased while this durable message from %s waited".formatted(row.to(), row.from());
    Target.of(context.self()).refuse(new Envelope(message), Reason.ERASED, detail);
  }
}
