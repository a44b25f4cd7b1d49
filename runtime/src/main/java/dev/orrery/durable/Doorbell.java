package dev.orrery.durable;

import dev.orrery.Group;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.Supervision;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Hint;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.service.Keeper;
import java.util.function.Consumer;

/**
 * Hears from any node that a commit has made work, which spares it the wait for the next poll. It
 * is a member of a group, so a commit that nobody listens for sends nothing. It never blocks.
 */
final class Doorbell implements Service<Doorbell.Ring>, Keeper {
  /** The id is the receiver of a durable message, or empty. */
  record Ring(String id) implements Hint {}

  private final String group;
  private final Consumer<String> listener;

  private Doorbell(String group, Consumer<String> listener) {
    this.group = group;
    this.listener = listener;
  }

  static String forEvents(String type) {
    return "orrery.events/" + type;
  }

  static String forMessages(String type) {
    return "orrery.messages/" + type;
  }

  static Spec<Ring> spec(String group, Consumer<String> listener) {
    return Spec.of(Ring.class, () -> new Doorbell(group, listener))
        .supervised(Supervision.resume());
  }

  static Group<Ring> group(Node node, String name) {
    return node.group(Key.of(name, Ring.class));
  }

  static void ring(Handle<Ring> doorbell, String id) {
    Target.of(doorbell).deliver(new Envelope(new Ring(id)));
  }

  @Override
  public String name() {
    return group;
  }

  @Override
  public void onStart(ServiceContext<Ring> context) {
    var unused = group(context.node(), group).join(context.self());
    listener.accept(""); // For what was committed before it could hear.
  }

  @Override
  public void receive(ServiceContext<Ring> context, Ring ring) {
    listener.accept(ring.id);
  }
}
