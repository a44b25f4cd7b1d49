package dev.orrery.cluster.internal.node;

import dev.orrery.Registration;
import dev.orrery.cluster.Member;
import dev.orrery.cluster.MemberEvent;
import dev.orrery.cluster.MemberEvent.Kind;
import dev.orrery.cluster.internal.history.Event;
import dev.orrery.cluster.internal.history.EventLog;
import dev.orrery.cluster.internal.link.LinkListener;
import dev.orrery.cluster.internal.link.Peer;
import dev.orrery.cluster.internal.link.Subsystem;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.limit.LogLimit;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The members as the application sees them. Each side of a new epoch sends an empty note behind its
 * listings, and the member counts as up when that arrives: by then its names are known.
 */
final class MemberList implements LinkListener {
  private static final Logger LOG = LoggerFactory.getLogger(MemberList.class);

  private record View(Profile profile) implements Member {
    @Override
    public String name() {
      return profile.name();
    }

    @Override
    public String address() {
      return profile.address().toString();
    }

    @Override
    public Set<String> roles() {
      return profile.roles();
    }

    @Override
    public String toString() {
      return profile.toString();
    }
  }

  private record Change(Kind kind, Member member) implements MemberEvent {
    @Override
    public String toString() {
      return kind + " " + member;
    }
  }

  private final Profile self;
  private final Machine machine;
  private final LogLimit logLimit;
  private final EventLog events;
  private final Set<Profile> up = new LinkedHashSet<>();
  private final Set<Profile> leaving = new HashSet<>();
  private final List<Subscription> subscriptions = new ArrayList<>();
  private boolean arrived;

  MemberList(Profile self, Machine machine, EventLog events) {
    this.machine = machine;
    this.logLimit = new LogLimit(machine::nanoTime);
    this.events = events;
    this.self = self;
    up.add(self);
  }

  Member self() {
    return new View(self);
  }

  synchronized List<Member> members() {
    return sorted().stream().<Member>map(View::new).toList();
  }

  synchronized boolean isUp(Profile member) {
    return up.contains(member);
  }

  synchronized boolean isLeaving(Profile member) {
    return leaving.contains(member);
  }

  synchronized Registration subscribe(Consumer<? super MemberEvent> listener) {
    Subscription subscription = new Subscription(listener);
    for (Profile member : sorted()) {
      subscription.tell(Kind.UP, member);
      if (leaving.contains(member)) {
        subscription.tell(Kind.LEAVING, member);
      }
    }
    subscriptions.add(subscription);
    return subscription;
  }

  /** This node has joined. The members that it found were there before, which is no event. */
  synchronized void markArrived() {
    arrived = true;
    events.add(Event.Kind.JOINED, self.name(), "it started, at " + self.address());
  }

  synchronized void markLeaving(Profile member) {
    if (up.contains(member) && leaving.add(member)) {
      events.add(Event.Kind.LEAVING, member.name(), "it is draining or stopping");
      publish(Kind.LEAVING, member);
    }
  }

  /** Tells the listeners that this node is down, and nothing after that. */
  synchronized void close() {
    up.clear();
    publish(Kind.DOWN, self);
    subscriptions.clear();
  }

  @Override
  public void up(Peer peer) {
    peer.send(Subsystem.ROSTER, new byte[0]);
  }

  @Override
  public synchronized void receive(Peer peer, ByteBuffer note) {
    if (isUp(self) && up.add(peer.profile())) {
      LOG.info("Node {}: member {} is up", self.name(), peer);
      if (arrived) {
        Profile member = peer.profile();
        events.add(Event.Kind.JOINED, member.name(), "its link came up, at " + member.address());
      }
      publish(Kind.UP, peer.profile());
      if (peer.isLeaving()) {
        leaving(peer);
      }
    }
  }

  @Override
  public void leaving(Peer peer) {
    markLeaving(peer.profile());
  }

  @Override
  public synchronized void down(Peer peer) {
    leaving.remove(peer.profile());
    if (up.remove(peer.profile())) {
      if (peer.isLeaving()) {
        LOG.info("Node {}: member {} has left", self.name(), peer);
      } else {
        logLimit.warn(LOG, "Node {}: member {} is down: {}", self.name(), peer, peer.ending());
      }
      Event.Kind kind = peer.isLeaving() ? Event.Kind.LEFT : Event.Kind.DOWN;
      events.add(kind, peer.profile().name(), peer.ending());
      publish(Kind.DOWN, peer.profile());
    }
  }

  private List<Profile> sorted() {
    return up.stream().sorted(Comparator.comparing(Profile::name)).toList();
  }

  private void publish(Kind kind, Profile member) {
    subscriptions.forEach(subscription -> subscription.tell(kind, member));
  }

  /** One listener, and the events that it has yet to hear. The list's monitor guards them. */
  private final class Subscription implements Registration {
    private final Queue<Change> unheard = new ArrayDeque<>();
    private final Consumer<? super MemberEvent> listener;
    private boolean telling;

    Subscription(Consumer<? super MemberEvent> listener) {
      this.listener = listener;
    }

    void tell(Kind kind, Profile member) {
      unheard.add(new Change(kind, new View(member)));
      if (!telling) {
        telling = true;
        machine.startVirtual("orrery-members", this::tellAll);
      }
    }

    private void tellAll() {
      for (Change event; (event = next()) != null; ) {
        try {
          listener.accept(event);
        } catch (Throwable e) {
          logLimit.error(LOG, "A listener on node {} failed on {}", self.name(), event, e);
        }
      }
    }

    private @Nullable Change next() {
      synchronized (MemberList.this) {
        telling = !unheard.isEmpty();
        return unheard.poll();
      }
    }

    @Override
    public void close() {
      synchronized (MemberList.this) {
        subscriptions.remove(this);
        unheard.clear();
      }
    }
  }
}
