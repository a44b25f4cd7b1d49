package dev.orrery.cluster.internal.admin;

/** A request that is not served, with the HTTP status and the reason to give. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;

  Refusal(int status, String reason) {
    super(reason, null, false, false);
    this.status = status;
  }
}
