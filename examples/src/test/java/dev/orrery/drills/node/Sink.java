package dev.orrery.drills.node;

import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import java.util.ArrayList;
import java.util.List;

/** Writes down the traffic that reaches one node in one round. */
final class Sink implements Service<Traffic> {
  private final List<Reply<Boolean>> held = new ArrayList<>();
  private final Books books;
  private final String round;
  private final String run;

  Sink(Books books, String round, String run) {
    this.books = books;
    this.round = round;
    this.run = run;
  }

  @Override
  public void onStart(ServiceContext<Traffic> context) {
    context.node().topic(Traffic.everyone(round)).subscribe(context.self());
    context.node().group(Traffic.everyone(round)).join(context.self());
  }

  @Override
  public void receive(ServiceContext<Traffic> context, Traffic message) {
    switch (message) {
      case Traffic.Note note -> write(context, note);
      case Traffic.Question question -> {
        write(context, question);
        question.reply().complete(question.number());
      }
      case Traffic.Identify(var reply) -> reply.complete(context.self());
      case Traffic.Hold(var reply) -> held.add(reply);
      case Traffic.RollCall(var roll) -> roll.tell(context.node().name());
    }
  }

  @Override
  public void onStop(ServiceContext<Traffic> context) {
    held.forEach(reply -> reply.complete(true));
  }

  /** A stream's name ends with the run that its handle means, or else with the node's name. */
  private void write(ServiceContext<Traffic> context, Traffic.Numbered message) {
    String stream = message.stream();
    Book book = books.of(stream);
    String addressee = stream.substring(stream.lastIndexOf('.') + 1);
    if (!addressee.equals(run) && !addressee.equals(context.node().name())) {
      book.mark(message.number(), Book.Mark.STRAYED);
    }
    book.handled(message.number());
  }
}
