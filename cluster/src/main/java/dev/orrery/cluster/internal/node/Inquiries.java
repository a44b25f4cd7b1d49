package dev.orrery.cluster.internal.node;

import dev.orrery.cluster.internal.link.LinkListener;
import dev.orrery.cluster.internal.link.Peer;
import dev.orrery.cluster.internal.link.Subsystem;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The console's questions to other members, and their answers. They go over the links and through
 * no service, so they reach a node whose workers are stuck. A note is a kind, an id and a body.
 */
public final class Inquiries implements LinkListener {
  private static final byte QUESTION = 0;
  private static final byte ANSWER = 1;
  private static final byte NO_RESPONDER = 2;

  private record Pending(Peer peer, CompletableFuture<byte[]> answer) {}

  private final Map<String, Peer> peers = new ConcurrentHashMap<>();
  private final Map<Long, Pending> pending = new ConcurrentHashMap<>();
  private final AtomicLong ids = new AtomicLong();
  private volatile @Nullable UnaryOperator<byte[]> responder;

  /** Names what answers from now on. It runs on a virtual thread, and must not throw. */
  public void answerWith(UnaryOperator<byte[]> newResponder) {
    responder = newResponder;
  }

  /** Asks the member of that name. The future may complete on the link's thread. */
  public CompletableFuture<byte[]> ask(String member, byte[] question, Duration timeout) {
    Peer peer = peers.get(member);
    if (peer == null) {
      return CompletableFuture.failedFuture(new IllegalStateException("it has no link"));
    }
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
    peers.put(peer.profile().name(), peer);
  }

  @Override
  public void down(Peer peer) {
    peers.remove(peer.profile().name(), peer);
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
    Pending waiting = pending.get(id);
    if (kind == QUESTION) {
      respond(peer, id, body);
    } else if (waiting != null && waiting.peer == peer) {
      if (kind == ANSWER) {
        waiting.answer.complete(body);
      } else {
        fail(waiting, "it has not opened an admin port");
      }
    }
  }

  private void respond(Peer peer, long id, byte[] question) {
    UnaryOperator<byte[]> current = responder;
    if (current == null) {
      send(peer, NO_RESPONDER, id, new byte[0]);
    } else {
      Thread.startVirtualThread(() -> send(peer, ANSWER, id, current.apply(question)));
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
