package dev.orrery.durable;

import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.entity.ShardTable;
import dev.orrery.internal.journal.MessageTable;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.message.Hint;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Target;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells the entities of one type on one node that durable messages wait for them, which starts
 * them. It carries no message and decides nothing: each entity reads its own rows, behind its own
 * fence, so a notice may be lost or repeated. Thread-safe.
 */
final class Courier implements Registration {
  private static final long SWEEP_PAUSE_MILLIS = 20;

  /** What an entity gets in its mailbox. At most one waits there. */
  final class DurableMessage implements Hint {
    private final String id;

    /** Guarded by its entry in the table. */
    private boolean announcesRows;

    private DurableMessage(String id) {
      this.id = id;
    }

    /** Lets the next one be sent, and says whether there may be rows that were not there before. */
    boolean open() {
      notices.remove(id, this);
      return announcesRows;
    }

    /** Gives the entity another turn for its messages, after what is in its mailbox now. */
    void repeat() {
      notifyHere(id, false);
    }

    void retryAt(long millis) {
      sweeper.wakeBy(millis);
    }

    @Override
    public void lost() {
      notices.remove(id, this);
    }
  }

  private final Node node;
  private final Store store;
  private final String type;
  private final Entities<?> entities;
  private final Map<String, DurableMessage> notices = new ConcurrentHashMap<>();
  private final Handle<Doorbell.Ring> doorbell;
  private final Sweeper sweeper;

  /** Where the sweep goes on. Confined to the sweeper. */
  private String sweptUpTo = "";

  Courier(Node node, Store store, Key<?> key) {
    this.node = node;
    this.store = store;
    type = key.name();
    entities = node.entities(key);
    sweeper = new Sweeper(node, store, "orrery.messages/" + type + "/sweeper", this::sweep);
    doorbell = node.spawn(Doorbell.spec(Doorbell.forMessages(type), this::rung));
  }

  private void rung(String id) {
    if (!id.isEmpty()) {
      notifyHere(id, true);
    }
  }

  /** Rings at the other node that holds the entity, if one does. */
  static void notifyElsewhere(Node node, Key<?> key, String id) {
    Target<?> shard = ShardTable.holderOf(node.entities(key).get(id));
    if (shard != null) {
      for (Handle<Doorbell.Ring> doorbell :
          Doorbell.group(node, Doorbell.forMessages(key.name())).members()) {
        if (nodeOf(Target.of(doorbell)).equals(nodeOf(shard))) {
          Doorbell.ring(doorbell, id);
        }
      }
    }
  }

  /** Returns false, having done nothing, unless this node holds the entity. */
  boolean notifyHere(String id, boolean ofNewRows) {
    Target<?> shard = ShardTable.holderOf(entities.get(id));
    if (shard == null || !ShardTable.isLocal(shard)) {
      return false;
    }
    DurableMessage fresh = new DurableMessage(id);
    DurableMessage waiting =
        notices.compute(
            id,
            (unused, earlier) -> {
              DurableMessage notice = earlier != null ? earlier : fresh;
              notice.announcesRows |= ofNewRows;
              return notice;
            });
    if (waiting.equals(fresh)) {
      shard.deliver(new Letter(fresh).keyed(id));
    }
    return true;
  }

  private static NodeId nodeOf(Target<?> target) {
    return ((Address.Fixed) target.address()).node();
  }

  /** Finds those that nobody has told: after a crash, a move or a failed attempt. */
  private long sweep(long now) throws SQLException {
    if (!store.schema().isCurrent()) {
      return Sweeper.NEVER;
    }
    MessageTable.Receivers found = store.messages().receivers(type, sweptUpTo, now);
    found.ids().forEach(id -> notifyHere(id, true));
    sweptUpTo = found.more() ? found.ids().getLast() : "";
    return found.more() ? now + SWEEP_PAUSE_MILLIS : store.messages().nextRetryMillis(type, now);
  }

  @Override
  public void close() {
    sweeper.close();
    var unused = node.stop(doorbell);
  }
}
