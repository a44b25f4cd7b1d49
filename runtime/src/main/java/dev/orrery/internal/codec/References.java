package dev.orrery.internal.codec;

import dev.orrery.Handle;
import dev.orrery.Reply;
import java.util.concurrent.Flow;

/**
 * How handles, replies and streams inside a message become bytes; only the node knows. Thread-safe.
 */
public interface References {
  byte[] writeHandle(Handle<?> handle);

  /** Reads a handle whose field declares this protocol. */
  <M> Handle<M> readHandle(byte[] bytes, Class<M> protocol);

  /** Writes a reply whose field declares this type of answer. */
  <R> byte[] writeReply(Reply<R> reply, WireType<R> answer);

  <R> Reply<R> readReply(byte[] bytes, WireType<R> answer);

  /** Writes a stream whose field declares this type of item. */
  <T> byte[] writeStream(Flow.Publisher<T> stream, WireType<T> items);

  <T> Flow.Publisher<T> readStream(byte[] bytes, WireType<T> items);
}
