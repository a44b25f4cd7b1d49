package dev.orrery.cluster.internal.node;

import dev.orrery.cluster.internal.link.LinkListener;
import dev.orrery.cluster.internal.link.Peer;
import dev.orrery.cluster.internal.link.Subsystem;
import dev.orrery.internal.network.Capability;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The console's questions to other members, and their answers. They go over the links and through
 * no service, so they reach a node whose workers are stuck. A note is a kind, an id and a body.
 */
public final class Inquiries implements LinkListener {
  private static final byte QUESTION = 0;
  private static final byte ANSWER = 1;
  private static final byte NO_RESPONDER = 2;

  /** A link refuses no note, so questions to a member that reads none must not pile up. */
  private static final int MAX_UNANSWERED = 256;

  private record Pending(Peer peer, CompletableFuture<byte[]> answer) {}

  /** The count is of questions since the peer's last answer. */
  private record Asked(Peer peer, AtomicInteger unanswered) {}

  private final Map<String, Asked> peers = new ConcurrentHashMap<>();
  private final Map<Long, Pending> pending = new ConcurrentHashMap<>();
  private final AtomicLong ids = new AtomicLong();
  private volatile @Nullable Function<byte[], CompletableFuture<byte[]>> responder;

  /** Names what answers from now on. It runs on the link's thread, so it must not block. */
  public void answerWith(Function<byte[], CompletableFuture<byte[]>> newResponder) {
    responder = newResponder;
  }

  /** Whether the member of that name is linked, and did not announce this. */
  public boolean lacks(String member, Capability capability) {
    Asked asked = peers.get(member);
    return asked != null && !asked.peer.has(capability);
  }

  /** Asks the member of that name. The future may complete on the link's thread. */
  public CompletableFuture<byte[]> ask(String member, byte[] question, Duration timeout) {
    Asked asked = peers.get(member);
    if (asked == null) {
      return CompletableFuture.failedFuture(new IllegalStateException("it has no link"));
    }
    if (asked.unanswered.getAndUpdate(n -> Math.min(n + 1, MAX_UNANSWERED)) == MAX_UNANSWERED) {
      return CompletableFuture.failedFuture(new TimeoutException());
    }
    Peer peer = asked.peer;
    long id = ids.incrementAndGet();
    CompletableFuture<byte[]> answer = new CompletableFuture<>();
    pending.put(id, new Pending(peer, answer));
    send(peer, QUESTION, id, question);
    return answer
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .whenComplete((bytes, error) -> pending.remove(id));
  }

  @Override
  public void up(Peer peer) {
    peers.put(peer.profile().name(), new Asked(peer, new AtomicInteger()));
  }

  @Override
  public void down(Peer peer) {
    peers.values().removeIf(asked -> asked.peer == peer);
    pending.values().stream()
        .filter(waiting -> waiting.peer == peer)
        .forEach(waiting -> fail(waiting, "its link has ended"));
  }

  @Override
  public void receive(Peer peer, ByteBuffer note) {
    byte kind = note.get();
    long id = note.getLong();
    byte[] body = new byte[note.remaining()];
    note.get(body);
    if (kind == QUESTION) {
      respond(peer, id, body);
      return;
    }
    Asked asked = peers.get(peer.profile().name());
    if (asked != null && asked.peer == peer) {
      asked.unanswered.set(0);
    }
    Pending waiting = pending.get(id);
    if (waiting != null && waiting.peer == peer) {
      if (kind == ANSWER) {
        waiting.answer.complete(body);
      } else {
        fail(waiting, "it has not opened an admin port");
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Without an answer, the asker times out.
  private void respond(Peer peer, long id, byte[] question) {
    Function<byte[], CompletableFuture<byte[]>> current = responder;
    if (current == null) {
      send(peer, NO_RESPONDER, id, new byte[0]);
    } else {
      current.apply(question).thenAccept(answer -> send(peer, ANSWER, id, answer));
    }
  }

  private static void fail(Pending waiting, String why) {
    waiting.answer.completeExceptionally(new IllegalStateException(why));
  }

  private static void send(Peer peer, byte kind, long id, byte[] body) {
    ByteBuffer note = ByteBuffer.allocate(1 + Long.BYTES + body.length);
    peer.send(Subsystem.INQUIRY, note.put(kind).putLong(id).put(body).array());
  }
}
