package dev.orrery.internal.remote;

import static java.util.Objects.requireNonNullElse;

import dev.orrery.Reason;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.codec.WireType;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.message.Call;
import dev.orrery.internal.message.DeadLetters;
import dev.orrery.internal.message.Failure;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** This node's calls that other nodes know of, until each ends. For any thread. */
final class CallTable {
  private final ConcurrentHashMap<Long, Entry> entries = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private final Set<Address.Fixed> replaced = new HashSet<>();
  private final NodeId node;
  private final DeadLetters deadLetters;
  private final Callbacks callbacks;

  private final class Entry implements Call.Export {
    final long id = lastId.incrementAndGet();
    final Call<?> call;

    /** Where its letter went; unknown if a local service passed the reply on. */
    volatile @Nullable NodeId peer;

    /** Written before {@link #peer}, and read after it. */
    long recipient;

    volatile @Nullable WireType<?> answer;

    private volatile @Nullable Whereabouts whereabouts;

    Entry(Call<?> call) {
      this.call = call;
    }

    synchronized void passedOn(NodeId from, NodeId to) {
      Whereabouts known = whereabouts;
      if (known == null) {
        known = new Whereabouts(requireNonNullElse(peer, node));
        whereabouts = known;
      }
      known.passed(from, to);
    }

    boolean endsWith(NodeId gone) {
      Whereabouts known = whereabouts;
      return gone.equals(peer) || (known != null && known.wasLast(gone));
    }

    @Override
    public void remove() {
      entries.remove(id);
    }
  }

  CallTable(NodeId node, DeadLetters deadLetters, Callbacks callbacks) {
    this.node = node;
    this.deadLetters = deadLetters;
    this.callbacks = callbacks;
  }

  /** The id of a call whose letter goes to that address on a peer. */
  long awaiting(Call<?> call, Address.Fixed to) {
    Entry entry = entry(call);
    entry.recipient = to.id();
    entry.peer = to.node();
    return entry.id;
  }

  /** The id of a call whose reply leaves in a field that declares this type of answer. */
  long expecting(Call<?> call, WireType<?> answer) {
    Entry entry = entry(call);
    entry.answer = answer;
    return entry.id;
  }

  @Nullable Call<?> find(long id) {
    Entry entry = entries.get(id);
    return entry == null ? null : entry.call;
  }

  void answered(long id, byte[] bytes, NodeId peer) {
    Entry entry = entries.get(id);
    WireType<?> type = entry == null ? null : entry.answer;
    if (entry == null || type == null || !entry.call.completeEncoded(bytes, type)) {
      reportLate(peer);
    }
  }

  void passedOn(Call<?> call, NodeId from, NodeId to) {
    entry(call).passedOn(from, to);
  }

  void passedOn(long id, NodeId from, NodeId to) {
    Entry entry = entries.get(id);
    if (entry != null) {
      entry.passedOn(from, to);
    }
  }

  void admitted(long id) {
    Call<?> call = find(id);
    if (call != null) {
      call.admit();
    }
  }

  void failed(long id, WireFailure news, NodeId peer) {
    Call<?> call = find(id);
    if (call != null) {
      call.abort(news.failure());
    } else if (news.isReply()) {
      reportLate(peer);
    }
  }

  void linkEnded(NodeId peer) {
    abort(
        entry -> entry.endsWith(peer),
        new Failure(Reason.UNREACHABLE, true, "the link to " + peer + " ended"));
  }

  /** Fails the calls to that holder. Many are replaced at once, and share one walk of the table. */
  void replaced(Address.Fixed holder) {
    synchronized (replaced) {
      if (replaced.add(holder) && replaced.size() > 1) {
        return;
      }
    }
    callbacks.deliver(this::abortReplaced);
  }

  private void abortReplaced() {
    Set<Address.Fixed> holders;
    synchronized (replaced) {
      holders = new HashSet<>(replaced);
      replaced.clear();
    }
    abort(
        entry -> {
          NodeId peer = entry.peer;
          return peer != null && holders.contains(new Address.Fixed(peer, entry.recipient));
        },
        new Failure(Reason.UNREACHABLE, true, "another node has taken over from its holder"));
  }

  void close() {
    abort(entry -> true, new Failure(Reason.STOPPED, true, "node " + node + " has closed"));
  }

  int size() {
    return entries.size();
  }

  private void abort(Predicate<Entry> which, Failure failure) {
    List<Entry> ended = entries.values().stream().filter(which).toList();
    ended.forEach(entry -> entry.call.abort(failure));
  }

  private Entry entry(Call<?> call) {
    return (Entry)
        call.export(
            () -> {
              Entry entry = new Entry(call);
              entries.put(entry.id, entry);
              return entry;
            });
  }

  private void reportLate(NodeId peer) {
    deadLetters.reportUnread("a call from " + node, Reason.LATE_REPLY, peer + " answered too late");
  }
}
