package dev.orrery.internal.remote;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.AddressedTarget;
import dev.orrery.internal.message.Call;
import dev.orrery.internal.message.Letter;
import java.util.function.Consumer;

/** The handle of a service on another node. It encodes on the sender's thread. */
final class RemoteTarget<M> extends AddressedTarget<M> {
  private final Remoting remoting;
  private final Address.Fixed to;

  RemoteTarget(Remoting remoting, Address.Fixed to, Class<M> protocol) {
    super(remoting.post, to, protocol);
    this.remoting = remoting;
    this.to = to;
  }

  @Override
  public void deliver(Envelope envelope) {
    forward(envelope, protocol());
  }

  @Override
  public void forward(Envelope envelope, Class<?> sentAs) {
    byte[] body;
    try {
      body =
          envelope instanceof Letter letter && letter.isEncoded()
              ? (byte[]) envelope.message()
              : encode(sentAs, envelope.message());
    } catch (CodecException e) {
      refuse(envelope, Reason.UNENCODABLE, String.valueOf(e.getMessage()));
      return;
    }
    if (body.length > Remoting.MAX_BYTES) {
      refuse(envelope, Reason.TOO_LARGE, Remoting.tooLarge("message", body));
    } else if (envelope instanceof Letter letter) {
      long callId =
          letter.caller() instanceof Call<?> call ? remoting.calls.awaiting(call, to.node()) : 0;
      send(new Message(Kind.LETTER, LetterHead.write(letter, callId), body, envelope));
    } else {
      send(new Message(Kind.MESSAGE, Outgoing.NOTHING, body, envelope));
    }
  }

  @Override
  public Registration watch(Consumer<Reason> watcher) {
    return remoting.watches.watch(to, watcher);
  }

  @SuppressWarnings("unchecked") // The message came through a handle of that protocol.
  private <P> byte[] encode(Class<P> protocol, Object message) throws CodecException {
    return remoting.codecs.of(protocol).encode((P) message);
  }

  private void send(Message parcel) {
    remoting.network.send(to.node(), parcel);
  }

  private final class Message extends Outgoing {
    private final Envelope envelope;

    Message(byte kind, byte[] head, byte[] body, Envelope envelope) {
      super(kind, to.id(), head, body);
      this.envelope = envelope;
    }

    @Override
    public boolean refusable() {
      return !Letter.isPatient(envelope);
    }

    @Override
    public void lost(Reason reason, boolean mayHaveArrived, String detail) {
      post().deadLetters().report(envelope, RemoteTarget.this, reason, mayHaveArrived, detail);
    }
  }
}
