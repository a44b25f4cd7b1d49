package dev.orrery.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Handle;
import dev.orrery.Reply;
import dev.orrery.internal.settings.Settings;
import java.lang.reflect.Proxy;
import java.util.concurrent.Flow;

/** Codecs whose handles are labels, and whose replies show the wire type of their answer. */
final class Wires implements References {
  private static final Config DEFAULTS = Settings.resolve(ConfigFactory.empty());

  record Answering<R>(WireType<R> answer) implements Reply<R> {
    @Override
    public void complete(R value) {}

    @Override
    public void fail(Throwable exception) {}
  }

  static Config config(String settings) {
    return ConfigFactory.parseString(settings).withFallback(DEFAULTS);
  }

  static Codecs codecs() {
    return codecs("");
  }

  static Codecs codecs(String settings) {
    return new Codecs(config(settings), new Wires());
  }

  /** Encodes on one node and decodes on another. */
  static <A, B> B cross(Class<A> sentAs, A message, Class<B> readAs) throws CodecException {
    return codecs().of(readAs).decode(codecs().of(sentAs).encode(message));
  }

  static <A> A cross(Class<A> protocol, A message) throws CodecException {
    return cross(protocol, message, protocol);
  }

  @SuppressWarnings("unchecked")
  static <M> Handle<M> handle(String label) {
    return (Handle<M>)
        Proxy.newProxyInstance(
            Wires.class.getClassLoader(), new Class<?>[] {Handle.class}, (p, m, a) -> label);
  }

  @Override
  public byte[] writeHandle(Handle<?> handle) {
    return handle.toString().getBytes(UTF_8);
  }

  @Override
  public <M> Handle<M> readHandle(byte[] bytes, Class<M> protocol) {
    return handle(new String(bytes, UTF_8) + " as " + protocol.getSimpleName());
  }

  @Override
  public <R> byte[] writeReply(Reply<R> reply, WireType<R> answer) {
    return new byte[0];
  }

  @Override
  public <R> Reply<R> readReply(byte[] bytes, WireType<R> answer) {
    return new Answering<>(answer);
  }

  @Override
  public <T> byte[] writeStream(Flow.Publisher<T> stream, WireType<T> items) {
    throw new UnsupportedOperationException("Streams are tested on real nodes");
  }

  @Override
  public <T> Flow.Publisher<T> readStream(byte[] bytes, WireType<T> items) {
    throw new UnsupportedOperationException("Streams are tested on real nodes");
  }
}
