package dev.orrery.contract;

import dev.orrery.Handle;
import dev.orrery.Reply;
import java.util.List;

/** The protocol of the service under test. A script is a number, so that it can cross a link. */
sealed interface Job {
  record Note(int number, String padding) implements Job {
    static Note of(int number) {
      return new Note(number, "");
    }
  }

  record NoteAndAnswer(int number, Reply<Integer> reply) implements Job {}

  record Run(int script) implements Job {}

  record Answer(int script, Reply<String> reply) implements Job {}

  record Identify(Reply<Handle<Job>> reply) implements Job {}

  /** Calls along the route, and answers "end" or how its call failed. */
  record Relay(List<Handle<Job>> route, Reply<String> reply) implements Job {}

  /** Holds the id of the thread that last constructed it, which for a copy is its decoder's. */
  record Traced(long threadId) implements Job {
    public Traced {
      threadId = Thread.currentThread().threadId();
    }
  }
}
