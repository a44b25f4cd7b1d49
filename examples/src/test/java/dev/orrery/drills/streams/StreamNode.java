package dev.orrery.drills.streams;

import dev.orrery.CallException;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.StreamReader;
import dev.orrery.WireName;
import dev.orrery.cluster.Cluster;
import dev.orrery.drills.Commands;
import dev.orrery.drills.LiveHeap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;

/** Writes streams of blocks, and reads another node's slowly. */
public final class StreamNode {
  private static final int BLOCK_BYTES = 64 << 10;
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @WireName("Store")
  sealed interface Store {}

  record Ping(Reply<String> reply) implements Store {}

  record Download(int blocks, Reply<Flow.Publisher<byte[]>> reply) implements Store {}

  record Upload(Flow.Publisher<byte[]> blocks, Reply<String> reply) implements Store {}

  private final Cluster cluster = Cluster.join();
  private final Node node = cluster.node();
  private final AtomicInteger writing = new AtomicInteger();
  private volatile int read;
  private volatile String outcome = "reading";

  public static void main(String[] args) throws IOException {
    StreamNode self = new StreamNode();
    self.node.spawn(
        Spec.<Store>of(Store.class, () -> self::serve)
            .named(key(self.node.name()))
            .on(Dispatcher.sequential()));
    Commands.serve(self::handle);
  }

  private Object handle(List<String> words) {
    try {
      return switch (words.getFirst()) {
        case "members" -> cluster.members().size();
        case "read" -> read;
        case "outcome" -> outcome;
        case "writing" -> writing.get();
        case "ping" -> store(words.get(1)).<String>call(Ping::new, PATIENCE);
        case "copy" -> {
          // From the first node to the second, neither of which need be this one.
          int count = Integer.parseInt(words.get(3));
          Flow.Publisher<byte[]> blocks =
              store(words.get(1)).call(reply -> new Download(count, reply), PATIENCE);
          yield store(words.get(2)).<String>call(reply -> new Upload(blocks, reply), PATIENCE);
        }
        case "heap" -> LiveHeap.bytes() >> 20;
        default -> throw new IllegalArgumentException("No such command: " + words);
      };
    } catch (CallException e) {
      return e.getMessage();
    }
  }

  private void serve(ServiceContext<Store> context, Store message) {
    switch (message) {
      case Ping(var reply) -> reply.complete("pong");
      case Download(int blocks, var reply) ->
          reply.complete(
              context.writeStream(
                  out -> {
                    writing.incrementAndGet();
                    try {
                      for (int i = 0; i < blocks; i++) {
                        out.accept(ByteBuffer.allocate(BLOCK_BYTES).putInt(i).array());
                      }
                    } finally {
                      writing.decrementAndGet();
                    }
                  }));
      case Upload(var blocks, var reply) -> {
        read = 0;
        outcome = "reading";
        reply.complete("begun");
        var unused = context.fork(() -> outcome = readSlowly(context, blocks));
      }
    }
  }

  private String readSlowly(ServiceContext<Store> context, Flow.Publisher<byte[]> stream) {
    try (StreamReader<byte[]> blocks = context.readStream(stream)) {
      int count = 0;
      for (byte[] block : blocks) {
        if (block.length != BLOCK_BYTES || ByteBuffer.wrap(block).getInt() != count) {
          return "block " + count + " is wrong";
        }
        read = ++count;
        if (count % 1024 == 0) {
          context.sleep(Duration.ofMillis(500));
        }
      }
      return "whole";
    } catch (CallException e) {
      return e.reason().name();
    }
  }

  private Handle<Store> store(String name) {
    return node.lookup(key(name));
  }

  private static Key<Store> key(String name) {
    return Key.of("store-" + name, Store.class);
  }
}
