package dev.orrery.internal.net;

import static io.netty.handler.codec.http.websocketx.WebSocketCloseStatus.ENDPOINT_UNAVAILABLE;
import static io.netty.handler.codec.http.websocketx.WebSocketCloseStatus.INVALID_PAYLOAD_DATA;
import static io.netty.handler.codec.http.websocketx.WebSocketCloseStatus.MESSAGE_TOO_BIG;
import static io.netty.handler.codec.http.websocketx.WebSocketCloseStatus.POLICY_VIOLATION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketFrame;
import io.vertx.core.internal.http.WebSocketInternal;

/** A WebSocket, whose frames are its whole messages. It fails as RFC 6455 says, with a Close. */
final class WebSocket implements Socket {
  /** Vert.x queues a pong for every ping, without limit, even if the peer reads none. */
  private static final int MAX_UNREAD_PONGS = 1024;

  /** How long a peer that is cut off gets to read why. */
  private static final int LINGER_SECONDS = 2;

  /** The least that a client's frame has besides its content. */
  private static final int HEADER_BYTES = 6;

  private final ServerWebSocket socket;
  private final ChannelHandlerContext netty;
  private final boolean isText;
  private final Limits limits;
  private int unreadPongs;

  /** About how many bytes have come that are not yet part of a whole message. */
  private long partial;

  private int lastRead;
  private boolean closeSent;
  private boolean failed;

  WebSocket(ServerWebSocket socket, boolean isText, Limits limits) {
    this.socket = socket;
    this.netty = ((WebSocketInternal) socket).channelHandlerContext();
    this.isText = isText;
    this.limits = limits;
  }

  @Override
  public Channel channel() {
    return netty.channel();
  }

  @Override
  public Peer peer() {
    return Peer.of(socket.remoteAddress(), socket.sslSession(), socket.uri(), socket.headers());
  }

  @Override
  public void start(Events events) {
    ChannelPipeline pipeline = netty.pipeline();
    pipeline.addBefore(
        pipeline.context(WebSocketFrameDecoder.class).name(), null, new Arrivals(events));
    pipeline.addBefore(netty.name(), null, new WebSocketFrameAggregator(limits.frameBytes()));
    pipeline.addBefore(netty.name(), null, new Rules(events));
    socket.frameHandler(frame -> read(frame, events));
    socket.exceptionHandler(e -> events.failed(Fault.BROKEN, e.toString()));
    socket.closeHandler(unused -> events.closed());
  }

  private void read(WebSocketFrame frame, Events events) {
    partial = Math.max(0, partial - HEADER_BYTES - frame.binaryData().length());
    if (frame.isText() || frame.isBinary()) {
      partial = Math.min(partial, lastRead);
      events.frame(frame.binaryData().getBytes());
      return;
    }
    events.heard();
    unreadPongs = channel().isWritable() ? 0 : unreadPongs + 1;
    if (unreadPongs > MAX_UNREAD_PONGS) {
      events.failed(Fault.BROKEN, "it sends pings and does not read");
    }
  }

  @Override
  public Future<Void> write(byte[] frame) {
    return isText
        ? socket.writeFinalTextFrame(new String(frame, UTF_8))
        : socket.writeFinalBinaryFrame(Buffer.buffer(frame));
  }

  @Override
  public void close() {
    if (!failed) {
      socket.close();
    }
  }

  @Override
  public void cut(Fault fault) {
    switch (fault) {
      case BROKEN -> Socket.abort(channel());
      case IDLE -> fail(ENDPOINT_UNAVAILABLE);
      case SLOW -> fail(POLICY_VIOLATION);
      case TOO_LARGE -> fail(MESSAGE_TOO_BIG);
      case MALFORMED -> fail(WebSocketCloseStatus.PROTOCOL_ERROR);
      case NOT_TEXT -> fail(INVALID_PAYLOAD_DATA);
    }
  }

  /** Goes on reading for a while: to close on unread bytes is a reset, which can lose the Close. */
  private void fail(WebSocketCloseStatus status) {
    if (failed) {
      return;
    }
    failed = true;
    Channel channel = channel();
    netty.writeAndFlush(new CloseWebSocketFrame(status)).addListener(sent -> endOutput());
    var unused = channel.eventLoop().schedule(() -> Socket.abort(channel), LINGER_SECONDS, SECONDS);
  }

  private void endOutput() {
    SslHandler tls = netty.pipeline().get(SslHandler.class);
    var unused = tls != null ? tls.closeOutbound() : ((DuplexChannel) channel()).shutdownOutput();
  }

  /** Sees the bytes before they are decoded. */
  private final class Arrivals extends ChannelInboundHandlerAdapter {
    private final Events events;

    Arrivals(Events events) {
      this.events = events;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      if (failed) {
        ReferenceCountUtil.release(bytes);
        return;
      }
      lastRead = bytes instanceof ByteBuf buffer ? buffer.readableBytes() : 0;
      partial += lastRead;
      events.began();
      context.fireChannelRead(bytes);
      events.buffered(partial);
    }
  }

  /** Stands before Vert.x, which checks no text, and answers a violation by hanging up. */
  private final class Rules extends ChannelDuplexHandler {
    private final Events events;

    Rules(Events events) {
      this.events = events;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
      if (!failed && isMalformedText(frame)) {
        events.failed(Fault.NOT_TEXT, "it sent text that is not UTF-8");
      }
      if (failed) {
        ReferenceCountUtil.release(frame);
      } else {
        context.fireChannelRead(frame);
      }
    }

    private boolean isMalformedText(Object frame) {
      return switch (frame) {
        case TextWebSocketFrame text -> !ByteBufUtil.isText(text.content(), UTF_8);
        case BinaryWebSocketFrame bytes -> isText && !ByteBufUtil.isText(bytes.content(), UTF_8);
        default -> false;
      };
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable e) {
      WebSocketCloseStatus status =
          e instanceof CorruptedWebSocketFrameException corrupted ? corrupted.closeStatus() : null;
      if (e instanceof TooLongFrameException || MESSAGE_TOO_BIG.equals(status)) {
        events.failed(Fault.TOO_LARGE, limits.frameTooLarge());
      } else if (status != null) {
        events.failed(
            INVALID_PAYLOAD_DATA.equals(status) ? Fault.NOT_TEXT : Fault.MALFORMED,
            "it broke the WebSocket protocol: " + e.getMessage());
      } else {
        context.fireExceptionCaught(e);
      }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event == Socket.LISTENER_CLOSES) {
        fail(ENDPOINT_UNAVAILABLE);
      } else {
        context.fireUserEventTriggered(event);
      }
    }

    /** Nothing may follow a Close. */
    @Override
    public void write(ChannelHandlerContext context, Object frame, ChannelPromise promise) {
      if (closeSent) {
        ReferenceCountUtil.release(frame);
        promise.trySuccess();
      } else {
        closeSent = frame instanceof CloseWebSocketFrame;
        var unused = context.write(frame, promise);
      }
    }
  }
}
