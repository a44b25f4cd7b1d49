package dev.orrery.internal.remote;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.AddressedTarget;
import dev.orrery.internal.message.Call;
import dev.orrery.internal.message.Forwarder;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.network.Capability;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The handle of a service on another node. It encodes on the sender's thread. */
final class RemoteTarget<M> extends AddressedTarget<M> {
  private final Remoting remoting;
  private final Address.Fixed to;
  private final @Nullable Listing listing;

  RemoteTarget(Remoting remoting, Address.Fixed to, Class<M> protocol) {
    this(remoting, to, protocol, null);
  }

  /** The listing, if it was found by one, names it in dead letters. */
  RemoteTarget(Remoting remoting, Address.Fixed to, Class<M> protocol, @Nullable Listing listing) {
    super(remoting.messaging, to, protocol);
    this.remoting = remoting;
    this.to = to;
    this.listing = listing;
  }

  @Override
  public String labelFor(@Nullable String key) {
    return listing == null ? label() : listing.labelFor(key);
  }

  @Override
  public void deliver(Envelope envelope) {
    forward(envelope, protocol());
  }

  @Override
  public void forward(Envelope envelope, Class<?> sentAs) {
    prepare(envelope, sentAs).forward(envelope, sentAs);
  }

  @Override
  public Forwarder prepare(Envelope envelope, Class<?> sentAs) {
    Encoded encoded;
    try {
      encoded =
          envelope instanceof Letter letter && letter.isEncoded()
              ? Encoded.passedOn(letter)
              : encode(sentAs, envelope.message());
    } catch (CodecException e) {
      return refusal(Reason.UNENCODABLE, String.valueOf(e.getMessage()));
    }
    if (encoded.bytes.length > Remoting.MAX_BYTES) {
      encoded.withdrawStreams();
      return refusal(Reason.TOO_LARGE, Remoting.tooLarge("message", encoded.bytes));
    }
    return (ready, protocol) -> send(ready, encoded);
  }

  @Override
  public Registration watch(Consumer<Reason> watcher) {
    return remoting.watches.watch(to, watcher);
  }

  @SuppressWarnings("unchecked") // The message came through a handle of that protocol.
  private <P> Encoded encode(Class<P> protocol, Object message) throws CodecException {
    return Encoded.of(remoting.codecs.of(protocol), (P) message);
  }

  private Forwarder refusal(Reason reason, String detail) {
    return (envelope, protocol) -> refuse(envelope, reason, detail);
  }

  private void send(Envelope envelope, Encoded body) {
    Message parcel;
    Call<?> call = null;
    if (envelope instanceof Letter letter) {
      call = letter.caller() instanceof Call<?> own ? own : null;
      long callId = call == null ? 0 : remoting.calls.awaiting(call, to);
      boolean timed =
          call != null
              && Letter.asker(letter) != null
              && remoting.network.has(to.node(), Capability.DEADLINES);
      byte[] head = LetterHead.write(letter, callId, timed);
      parcel = new Message(Kind.LETTER, head, body, envelope, timed ? call : null);
    } else {
      parcel = new Message(Kind.MESSAGE, Outgoing.NOTHING, body, envelope, null);
    }
    remoting.passOn(body.callers, call, to.node());
    remoting.network.send(to.node(), parcel);
  }

  private final class Message extends Outgoing {
    private final Encoded body;
    private final Envelope envelope;
    private final @Nullable Call<?> timed;

    Message(byte kind, byte[] head, Encoded body, Envelope envelope, @Nullable Call<?> timed) {
      super(kind, to.id(), head, body.bytes);
      this.body = body;
      this.envelope = envelope;
      this.timed = timed;
    }

    /** Only now, since the wait for a busy link is part of the caller's time. */
    @Override
    void finishHead(ByteBuffer out) {
      if (timed != null) {
        out.putLong(out.position() - Long.BYTES, Math.max(0, timed.nanosLeft()));
      }
    }

    @Override
    public boolean refusable() {
      return Letter.sender(envelope) == null;
    }

    @Override
    public @Nullable Capability needs() {
      return body.needs();
    }

    @Override
    public void lost(Reason reason, boolean mayHaveArrived, String detail) {
      if (!mayHaveArrived) {
        body.withdrawStreams();
      }
      remoting.deadLetters.report(envelope, RemoteTarget.this, reason, mayHaveArrived, detail);
    }
  }
}
