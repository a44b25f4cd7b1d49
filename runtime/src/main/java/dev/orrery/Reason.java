package dev.orrery;

/** Why a message was not handled, or a call failed. Later releases may add constants. */
public enum Reason {
  /** Nobody held the name, shard or group in time, or a topic had no subscriber. */
  NO_HOLDER,
  /** The service has stopped, the channel is closed, or the waiting caller was itself stopped. */
  STOPPED,
  /** The mailbox or channel was at its capacity. */
  MAILBOX_FULL,
  /** Too many bytes were waiting for the link to that node. */
  LINK_FULL,
  /** A stash, or the queue for a name, a shard, a topic or a place for an entity, was full. */
  BUFFER_FULL,
  /** The link to that node ended, or the node is not a member. */
  UNREACHABLE,
  /** The message or answer cannot be turned into bytes. */
  UNENCODABLE,
  /** The receiver cannot read the message or answer as its own protocol. */
  UNDECODABLE,
  /** The encoded message or answer is over the size limit. */
  TOO_LARGE,
  /** No answer came in time. */
  TIMEOUT,
  /** The handler threw, or failed the reply. */
  FAILED,
  /** The callee is itself waiting for this caller. */
  CYCLE,
  /** An answer came after its call had ended. */
  LATE_REPLY,
  /** A durable service could not store what the message asked for, or could not be recovered. */
  NOT_STORED,
  /** A durable message was still waiting when its receiver was erased. */
  ERASED
}
