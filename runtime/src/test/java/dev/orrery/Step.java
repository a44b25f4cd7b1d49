package dev.orrery;

/** A message that says what its service does with it, so that a test reads from top to bottom. */
@FunctionalInterface
interface Step {
  Spec<Step> SPEC = Spec.of(Step.class, () -> (context, step) -> step.run(context));
  Step NOTHING = context -> {};

  void run(ServiceContext<Step> context) throws Exception;

  static Step throwing(Exception failure) {
    return context -> {
      throw failure;
    };
  }

  static <R> Step answering(Reply<R> reply, R answer) {
    return context -> reply.complete(answer);
  }
}
