package dev.orrery.benchmarks.load;

import dev.orrery.benchmarks.measure.Jvm;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletionStage;

/** A contender's cluster of sharded entities, each of which answers with its process's id. */
public interface Shards {
  int COUNT = 64;

  Duration CALL_TIMEOUT = Duration.ofSeconds(5);

  /** What a member in another process prints once it has joined, and hosts. */
  String UP = "up";

  /** Starts a member in another process, which leaves in good order when it is closed. */
  Jvm startMember() throws IOException;

  /** Starts this process's node, and joins the others if there are any. */
  void join();

  /** Offers this process as a host. */
  void host();

  CompletionStage<Long> ask(int entity);
}
