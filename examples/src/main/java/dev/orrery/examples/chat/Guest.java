package dev.orrery.examples.chat;

import dev.orrery.Dispatcher;
import dev.orrery.Group;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.net.Connection;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One person. A room is a group of connections' handles, on whichever nodes they are. */
final class Guest implements Service<String> {
  private static final String HELP = "Commands: /join ROOM, /name NAME, /who, /quit";
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}_-]{1,32}");

  /** The page has the same limit, so that it can keep what was typed. */
  private static final int MAX_LINE = 2000;

  /** These could forge a line, or drive another person's terminal. */
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  /** Whoever floods is slowed to this pace, since the gate stops reading a backlog. */
  private static final Duration PAUSE = Duration.ofMillis(20);

  private record Seat(String roomName, Group<String> room, Registration membership) {}

  private final Handle<String> screen;
  private String name;
  private @Nullable Seat seat;

  Guest(Connection<String> connection) {
    screen = connection.out();
    name = "guest-" + connection.remoteAddress().getPort();
  }

  @Override
  public Dispatcher dispatcher() {
    return Dispatcher.sequential();
  }

  @Override
  public void onStart(ServiceContext<String> context) {
    screen.tell("* Welcome to node " + context.node().name() + ". " + HELP);
    join(context.node(), "lobby");
  }

  @Override
  public void receive(ServiceContext<String> context, String typed) {
    String line = CONTROL.matcher(typed).replaceAll(" ").strip();
    if (line.length() > MAX_LINE) {
      screen.tell("* Not sent: a line may have " + MAX_LINE + " characters, not " + line.length());
    } else if (line.startsWith("/")) {
      String[] words = line.split(" +", 2);
      command(context, words[0], words.length > 1 ? words[1] : "");
    } else if (!line.isEmpty()) {
      say(name + ": " + line);
    }
    context.sleep(PAUSE);
  }

  @Override
  public void onStop(ServiceContext<String> context) {
    leave();
  }

  private void command(ServiceContext<String> context, String command, String argument) {
    boolean takesName = command.equals("/join") || command.equals("/name");
    if (takesName && !NAME.matcher(argument).matches()) {
      screen.tell("* " + command + " takes 1 to 32 letters, digits, dashes or underscores");
      return;
    }
    switch (command) {
      case "/join" -> join(context.node(), argument);
      case "/name" -> {
        say("* " + name + " is now " + argument);
        name = argument;
      }
      case "/who" -> {
        if (seat != null) {
          screen.tell("* " + seat.room.members().size() + " in " + seat.roomName);
        }
      }
      case "/quit" -> context.stop();
      default -> screen.tell("* " + HELP);
    }
  }

  private void join(Node node, String roomName) {
    leave();
    Group<String> room = node.group(Key.of("room/" + roomName, String.class));
    seat = new Seat(roomName, room, room.join(screen));
    say("* " + name + " joined " + roomName);
  }

  private void leave() {
    if (seat != null) {
      seat.membership.close();
      say("* " + name + " left " + seat.roomName);
      seat = null;
    }
  }

  private void say(String text) {
    if (seat != null && !seat.room.members().isEmpty()) {
      seat.room.broadcast(text);
    }
  }
}
