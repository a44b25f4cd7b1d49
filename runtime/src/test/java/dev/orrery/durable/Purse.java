package dev.orrery.durable;

import dev.orrery.Key;
import dev.orrery.Reply;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A durable list of notes, which other purses can add to with durable messages. */
sealed interface Purse {
  DurableType<Purse, Noted, Notes> TYPE =
      DurableType.of(Key.of("purse", Purse.class), Noted.class, Notes.class);

  record Noted(String text) {}

  record Notes(List<String> all) {}

  record Note(String text) implements Purse {}

  record Run(Script script, Reply<List<String>> reply) implements Purse {}

  interface Script {
    void run(DurableContext<Purse, Noted, Notes> context) throws Exception;
  }

  /** What a purse does with a note. */
  interface Reaction {
    void to(DurableContext<Purse, Noted, Notes> context, String text) throws Exception;
  }

  Reaction STORE = (context, text) -> context.persist(new Noted(text));

  static Function<Reply<List<String>>, Purse> run(Script script) {
    return reply -> new Run(script, reply);
  }

  static Function<Reply<List<String>>, Purse> notes() {
    return run(context -> {});
  }

  static Function<Reply<List<String>>, Purse> send(String to, String... texts) {
    return run(
        context ->
            context.commit(c -> Stream.of(texts).forEach(t -> c.tell(TYPE, to, new Note(t)))));
  }

  record Service(Reaction reaction) implements DurableService<Purse, Noted, Notes> {
    @Override
    public Notes initial() {
      return new Notes(List.of());
    }

    @Override
    public Notes apply(Notes notes, Noted event) {
      return new Notes(Stream.concat(notes.all.stream(), Stream.of(event.text)).toList());
    }

    @Override
    public void receive(DurableContext<Purse, Noted, Notes> context, Purse message)
        throws Exception {
      switch (message) {
        case Note(String text) -> reaction.to(context, text);
        case Run(Script script, Reply<List<String>> reply) -> {
          script.run(context);
          reply.complete(List.copyOf(context.state().all));
        }
      }
    }
  }
}
