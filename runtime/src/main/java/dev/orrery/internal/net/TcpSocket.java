package dev.orrery.internal.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.util.ReferenceCountUtil;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import io.vertx.core.parsetools.RecordParser;

/** TCP, cut into lines or length-prefixed frames by Vert.x's record parser. */
final class TcpSocket implements Socket {
  private static final int MAX_SHORT_FRAME = 0xFFFF;

  private final NetSocketInternal socket;
  private final Framing framing;
  private final Limits limits;
  private final RecordParser parser;

  /** Bytes that have come and are not yet part of a whole frame. */
  private long partial;

  private boolean inBody;

  TcpSocket(NetSocket socket, Framing framing, Limits limits) {
    this.socket = (NetSocketInternal) socket;
    this.framing = framing;
    this.limits = limits;
    parser =
        framing == Framing.LINES
            ? RecordParser.newDelimited("\n")
            : RecordParser.newFixed(framing.prefixBytes);
  }

  @Override
  public Channel channel() {
    return socket.channelHandlerContext().channel();
  }

  @Override
  public Peer peer() {
    return Peer.of(
        socket.remoteAddress(), socket.sslSession(), "", MultiMap.caseInsensitiveMultiMap());
  }

  @Override
  public void start(Events events) {
    // A peer that shuts its output, as `nc -N` does, still gets its answers.
    channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    parser.handler(
        framing == Framing.LINES ? line -> line(line, events) : part -> prefixed(part, events));
    socket.handler(bytes -> read(bytes, events));
    socket.exceptionHandler(e -> events.failed(Fault.BROKEN, e.toString()));
    socket.closeHandler(unused -> events.closed());
    socket.eventHandler(
        event -> {
          if (event instanceof ChannelInputShutdownEvent
              || (event instanceof SslCloseCompletionEvent tls && tls.isSuccess())) {
            events.inputEnded(partial > 0);
          }
          ReferenceCountUtil.release(event);
        });
  }

  private void read(Buffer bytes, Events events) {
    partial += bytes.length();
    parser.handle(bytes);
    events.buffered(partial);
    if (framing == Framing.LINES && partial > limits.frameBytes() + 1) { // One may be a CR.
      refuse(events);
    } else if (partial > 0) {
      events.began();
    }
  }

  private void line(Buffer line, Events events) {
    int length = line.length();
    partial -= length + 1;
    if (length > 0 && line.getByte(length - 1) == '\r') {
      length--;
    }
    if (length > limits.frameBytes()) {
      refuse(events);
    } else {
      events.frame(line.getBytes(0, length));
    }
  }

  private void prefixed(Buffer part, Events events) {
    if (inBody) {
      body(part.getBytes(), events);
      return;
    }
    long length =
        framing == Framing.SHORT_PREFIX ? part.getUnsignedShort(0) : part.getUnsignedInt(0);
    if (length > limits.frameBytes()) {
      refuse(events);
    } else if (length == 0) {
      body(new byte[0], events);
    } else {
      inBody = true;
      parser.fixedSizeMode((int) length);
    }
  }

  private void body(byte[] frame, Events events) {
    inBody = false;
    partial -= framing.prefixBytes + frame.length;
    parser.fixedSizeMode(framing.prefixBytes);
    events.frame(frame);
  }

  private void refuse(Events events) {
    parser.pause();
    events.failed(Fault.TOO_LARGE, limits.frameTooLarge());
  }

  @Override
  public Future<Void> write(byte[] frame) {
    Buffer out = Buffer.buffer(frame.length + Integer.BYTES);
    if (framing == Framing.LINES) {
      for (byte b : frame) {
        if (b == '\n') {
          throw new IllegalArgumentException("A line cannot hold a line break; send each line");
        }
      }
      out.appendBytes(frame).appendByte((byte) '\n');
    } else if (framing == Framing.INT_PREFIX) {
      out.appendInt(frame.length).appendBytes(frame);
    } else if (frame.length <= MAX_SHORT_FRAME) {
      out.appendUnsignedShort(frame.length).appendBytes(frame);
    } else {
      throw new IllegalArgumentException(
          "A 2-byte length cannot say " + frame.length + "; use Gate.lengthPrefixed(4)");
    }
    return socket.write(out);
  }

  @Override
  public void close() {
    socket.close();
  }

  @Override
  public void cut(Fault fault) {
    Socket.abort(channel());
  }
}
